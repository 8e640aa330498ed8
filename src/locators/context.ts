import { fileURLToPath } from 'node:url';
import type { Changes } from '../contract/changes';
import { Progress, sharedAbort } from '../contract/progress';
import { isRefusal, type RefusalCode } from '../contract/refusal';
import type { Secrets } from '../contract/secrets';
import type { Session } from '../driver/session';

/** Where in the user's code a call was made. */
export interface Origin {
  location: { file: string; line: number; column: number } | undefined;
  /** The user's part of the stack. */
  frames: string[];
}

/** Wraps each call of the public API, as a test runner's step does. */
export type Instrument = <T>(title: string, origin: Origin, body: () => Promise<T>) => Promise<T>;

const outOfOrder: unknown[] = [
  'desktop_unavailable',
  'accessibility_unavailable',
  'app_not_responding',
  'outcome_unknown',
  'internal_error',
] satisfies RefusalCode[];

const ownRoot = __dirname.replace(/src.locators$/, '');

/** What the objects of one desktop's API share. */
export class Context {
  readonly changes: Changes;
  readonly secrets: Secrets;
  instrument: Instrument = (_title, _origin, body) => body();
  /** For actions. 0 means none: the test's own timeout ends the wait. */
  actionTimeout = 0;
  /** Holds a test until a person lets it go on. */
  pause = async (): Promise<void> => {};
  /** Runs before each call of the API. */
  onUse = (): void => {};
  /** The test has been told that something is out of order. A refusal that a wait got over does not count. */
  warned = false;
  readonly #running = new Set<Promise<unknown>>();
  #stop = sharedAbort();
  #interrupting: Promise<void> = Promise.resolve();

  constructor(readonly session: Session) {
    this.changes = session.driver.backend.changes;
    this.secrets = session.driver.secrets;
  }

  progress(timeout = this.actionTimeout): Progress {
    return new Progress(timeout === 0 ? Infinity : timeout, this.#stop.signal);
  }

  /** Call with the code of each refusal that the test gets to see. */
  tell(code: unknown): void {
    this.warned ||= outOfOrder.includes(code);
  }

  /** Runs a call of the public API as a step at the caller's line. Its errors point there too, and hold no secret. */
  step<T>(title: string, body: () => Promise<T>): Promise<T> {
    const origin = captureOrigin();
    const { steps } = this.session;
    const step = { title, location: origin.location };
    const inStep = (): Promise<T> => {
      steps.push(step);
      return this.track(body).finally(() => steps.splice(steps.indexOf(step), 1));
    };
    return this.instrument(this.secrets.redact(title), origin, () =>
      inStep().catch((error: unknown) => {
        if (!(error instanceof Error)) throw error;
        if (isRefusal(error)) this.tell(error.code);
        error.message = this.secrets.redact(error.message);
        error.stack = [`${error.name}: ${error.message}`, ...origin.frames].join('\n');
        throw error;
      }),
    );
  }

  /** Runs a call of the public API that the runner makes a step of by itself. */
  async track<T>(body: () => Promise<T>): Promise<T> {
    this.onUse();
    const running = body();
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }

  /** Resolves once calls can be made again after `interrupt`, so that a wait that was cut short can say what it saw. */
  get usable(): Promise<void> {
    return this.#interrupting;
  }

  /** Ends every wait and action under way, as when a test has timed out, and resolves when they have all failed. */
  async interrupt(): Promise<void> {
    const interrupting = this.session.interrupt();
    this.#interrupting = interrupting.catch(() => {});
    this.#stop.abort();
    await Promise.allSettled([interrupting, ...this.#running]);
    this.#stop = sharedAbort();
  }
}

function captureOrigin(): Origin {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 16;
  const lines = new Error().stack!.split('\n').slice(1);
  Error.stackTraceLimit = stackTraceLimit;
  const frames = lines.filter(
    (line) => !line.includes(ownRoot) && /:\d+:\d+\)?$/.test(line) && !line.includes('node:'),
  );
  const [, file, line, column] =
    /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*):(\d+):(\d+)\)?$/.exec(frames[0] ?? '') ?? [];
  const path = file?.startsWith('file://') ? fileURLToPath(file) : file;
  return {
    frames,
    location: path === undefined ? undefined : { file: path, line: Number(line), column: Number(column) },
  };
}

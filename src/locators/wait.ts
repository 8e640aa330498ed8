import type { Progress } from '../contract/progress';
import { isRefusal, type Refusal, type RefusalCode, type Sent } from '../contract/refusal';
import type { Context } from './context';

/** A try that starts just before the deadline must still leave the app time to answer. */
const [leastTryMs, mostTryMs] = [1000, 30_000];
const mostLogLines = 30;

/** States that may pass by themselves. They are tried again only when nothing was sent. */
const passing = new Set<RefusalCode>([
  'app_not_responding',
  'window_not_found',
  'window_not_visible',
  'window_occluded',
  'stale_token',
  'element_changed',
  'element_not_visible',
  'element_disabled',
  'element_not_editable',
  'element_obscured',
  'element_unstable',
  'option_not_found',
  'focus_lost',
]);

/** A locator, window or keyboard call failed. */
export class DesktopError extends Error {
  /** The driver's refusal, where one was the cause. */
  readonly code: RefusalCode | undefined;
  /** Whether any input went out. */
  readonly sent: Sent;

  constructor(message: string, name: 'Error' | 'TimeoutError', refusal: Refusal | undefined) {
    super(message);
    this.name = name;
    this.code = refusal?.code;
    this.sent = refusal?.sent ?? false;
  }
}

/** Ends a wait at once: trying again would not help. */
export class Fatal extends Error {}

export type Ending = { why: 'timeout' | 'interrupted' } | { why: 'fatal'; message: string };

/** One auto-wait: its deadline, its tries, and the log of what they saw. */
export class Wait {
  readonly timeout: number;
  /** The refusal of the latest try, if it ended in one. */
  refusal: Refusal | undefined;
  /** Set when `until` gives up. */
  ending: Ending = { why: 'timeout' };
  readonly #context: Context;
  readonly #progress: Progress;
  readonly #started = performance.now();
  /** Each line, with how often it came in a row of tries. */
  readonly #log = new Map<string, number>();

  constructor(context: Context, timeout = context.actionTimeout) {
    this.#context = context;
    this.timeout = timeout;
    this.#progress = context.progress(timeout);
  }

  get elapsed(): number {
    return performance.now() - this.#started;
  }

  get expired(): boolean {
    return this.#progress.expired;
  }

  /** For the `timeout_ms` of a call made now. */
  get timeout_ms(): number {
    return Math.round(Math.min(mostTryMs, Math.max(leastTryMs, this.#progress.remaining)));
  }

  note(line: string): void {
    this.#log.set(line, (this.#log.get(line) ?? 0) + 1);
    if (this.#log.size > mostLogLines) this.#log.delete([...this.#log.keys()][1]!);
  }

  /** Tries until `attempt` gives something. Gives `undefined` on failure, and `ending` then says why. */
  async until<T>(attempt: () => Promise<T | undefined>): Promise<T | undefined> {
    const result = await this.#keepTrying(attempt);
    if (result === undefined) this.#context.tell(this.refusal?.code);
    return result;
  }

  async #keepTrying<T>(attempt: () => Promise<T | undefined>): Promise<T | undefined> {
    try {
      return await this.#context.changes.until(this.#progress, async () => {
        const before = this.refusal;
        this.refusal = undefined;
        return attempt().catch((error: unknown) => {
          if (!isRefusal(error)) throw error;
          this.refusal = error.code === 'aborted' ? before : error;
          if (error.sent !== false || !passing.has(error.code) || error.details.final) throw error;
          this.note(`${error.code}: ${error.message}`);
          return undefined;
        });
      });
    } catch (error) {
      if (isRefusal(error, 'aborted')) this.ending = { why: 'interrupted' };
      else if (isRefusal(error)) this.ending = { why: 'fatal', message: `${error.code}: ${error.message}` };
      else if (error instanceof Fatal) this.ending = { why: 'fatal', message: error.message };
      else throw error;
      return undefined;
    }
  }

  get callLog(): string {
    const lines = [...this.#log].map(([line, times]) => `  - ${times > 1 ? `${times} × ` : ''}${line.split('\n')[0]}`);
    return lines.length === 0 ? '' : `\n\nCall log:\n${lines.join('\n')}`;
  }

  /** The error for a wait that gave up. `api` is the method, and `more` what is known beyond the log. */
  failure(api: string, more = ''): DesktopError {
    const { ending, refusal } = this;
    const cause = refusal ? `\n${refusal.code}: ${refusal.message}` : '';
    const head =
      ending.why === 'fatal'
        ? ending.message
        : ending.why === 'timeout'
          ? `Timeout ${this.timeout}ms exceeded.${cause}`
          : `Test ended.${cause}`;
    return new DesktopError(
      `${api}: ${head}${this.callLog}${more}`,
      ending.why === 'timeout' ? 'TimeoutError' : 'Error',
      refusal,
    );
  }

  /** `until`, but it throws. */
  async require<T>(api: string, attempt: () => Promise<T | undefined>): Promise<T> {
    const result = await this.until(attempt);
    if (result === undefined) throw this.failure(api);
    return result;
  }
}

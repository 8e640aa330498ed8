import { setMaxListeners } from 'node:events';
import { awakeTime } from './awake-time';
import { Refusal } from './refusal';

const longestTimerMs = 2 ** 31 - 1;

/** The deadline and abort signal of one call. Every wait in the product goes through one of these. */
export class Progress {
  readonly #deadline: number;
  readonly signal: AbortSignal | undefined;

  constructor(timeoutMs: number, signal?: AbortSignal) {
    this.#deadline = awakeTime() + timeoutMs;
    this.signal = signal;
  }

  get remaining(): number {
    return Math.max(0, this.#deadline - awakeTime());
  }

  get expired(): boolean {
    return this.remaining === 0;
  }

  /** The same call, with a deadline no later than `ms` from now. */
  within(ms: number): Progress {
    return new Progress(Math.min(ms, this.remaining), this.signal);
  }

  /** The same call, with a new deadline `ms` from now: for seeing through what has been begun. */
  renewed(ms: number): Progress {
    return new Progress(ms, this.signal);
  }

  throwIfAborted(): void {
    if (this.signal?.aborted) throw aborted();
  }

  /** Settles as `work` does, or as `late` does once the deadline has passed. */
  race<T, Late = never>(work: Promise<T>, late: () => Late): Promise<T | Late> {
    return new Promise((resolve, reject) => {
      const stop = (): void => {
        clearTimeout(timer);
        this.signal?.removeEventListener('abort', abort);
      };
      const abort = (): void => {
        stop();
        reject(aborted());
      };
      const expire = (): void => {
        stop();
        Promise.resolve().then(late).then(resolve, reject);
      };
      const look = (): void => {
        // An answer that arrived while this process was busy is read in one turn of the loop, and settled by the next.
        if (this.expired) setImmediate(() => setImmediate(expire));
        else timer = arm();
      };
      const arm = (): NodeJS.Timeout => setTimeout(look, Math.min(Math.ceil(this.remaining), longestTimerMs));
      let timer = arm();
      work.finally(stop).then(resolve, reject);
      if (this.signal?.aborted) abort();
      else this.signal?.addEventListener('abort', abort);
    });
  }

  /** For gestures that need time to pass. Runs its whole length whatever the deadline; only an abort cuts it short. */
  async pause(ms: number): Promise<void> {
    const until = this.renewed(ms);
    if (!until.expired) await until.race(new Promise<never>(() => {}), () => {});
  }
}

/** A controller for the many waits of one client, which would otherwise trip Node's warning of a listener leak. */
export function sharedAbort(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

function aborted(): Refusal {
  return new Refusal('aborted', 'The call was cut short because it was cancelled, or its test or session has ended.');
}

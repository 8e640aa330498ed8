import type { Stamp } from '../contract/evidence';
import type { CallRecord } from '../contract/listener';

/** The one clock of a test's evidence: ISO times, and offsets from one start, which is also that of the video. */
export class Clock {
  readonly #start = performance.now();
  readonly #startDate = Date.now();

  get started(): string {
    return new Date(this.#startDate).toISOString();
  }

  /** `moment` is a value of `performance.now()`. */
  offsetOf(moment: number): number {
    return Math.round((moment - this.#start) * 10) / 10;
  }

  /** The same for a time that another process took, in milliseconds since 1970. */
  ofEpoch(ms: number): Pick<Stamp, 'time' | 'offset_ms'> {
    return { time: new Date(ms).toISOString(), offset_ms: this.offsetOf(ms - this.#startDate + this.#start) };
  }

  stamp({ id, started, ended }: CallRecord): Stamp {
    const duration_ms = Math.round((ended - started) * 10) / 10;
    return { id, ...this.ofEpoch(this.#startDate + started - this.#start), duration_ms };
  }
}

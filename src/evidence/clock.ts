/** The one clock of a test's evidence: ISO times, and offsets from one start. */
export class Clock {
  readonly #start = performance.now();
  readonly #startDate = Date.now();

  /** `moment` is a value of `performance.now()`. */
  offsetOf(moment: number): number {
    return Math.round((moment - this.#start) * 10) / 10;
  }

  timeOf(moment: number): string {
    return new Date(this.#startDate + moment - this.#start).toISOString();
  }
}

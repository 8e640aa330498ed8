/** Tells for how long a series of looks has shown the same thing. */
export class Steadiness<Seen> {
  readonly #same: (earlier: Seen, later: Seen) => boolean;
  #run: { first: Seen; since: number; until: number } | undefined;
  /** What was seen before the latest change. */
  previous: Seen | undefined;

  constructor(same: (earlier: Seen, later: Seen) => boolean) {
    this.#same = same;
  }

  /** From the end of the first of the equal looks to the start of the last, so that a slow look proves nothing. */
  get ms(): number {
    return this.#run ? this.#run.until - this.#run.since : -1;
  }

  /** Takes a look. One that fails, or gives nothing, ends the series. */
  async watch<Found extends Seen | undefined>(look: () => Promise<Found>): Promise<Found> {
    const [run, started] = [this.#run, performance.now()];
    this.#run = undefined;
    const seen = await look();
    if (seen === undefined) return seen;
    const now = performance.now();
    const same = run && this.#same(run.first, seen);
    if (run && !same) this.previous = run.first;
    this.#run = same ? { ...run, until: started } : { first: seen, since: now, until: now };
    return seen;
  }
}

/** Temporary changes, undone newest first. Every one is tried, whichever of them fails. */
export class Undo {
  readonly #steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  /** Rejects with the first failure. */
  async run(): Promise<void> {
    const failures: unknown[] = [];
    for (let step = this.#steps.pop(); step; step = this.#steps.pop()) {
      try {
        await step();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  /** Runs `setUp`, and undoes what it did if it fails half-way. */
  async unlessFails<T>(setUp: () => Promise<T>): Promise<T> {
    try {
      return await setUp();
    } catch (error) {
      // The failure of the set-up is the cause; one in the undoing would only hide it.
      await this.run().catch(() => {});
      throw error;
    }
  }
}

/** Lets both finish before it fails, so that neither opens something after the clean-up has run. */
export async function allOrFirstFailure<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}

import type { Progress } from './progress';

/** Not every change comes with an event, so waits also look again this often, and less often the longer they last. */
const [slowPollMs, slowestPollMs] = [200, 1000];

/** Tells waiters that something may have changed. It carries no data: a waiter always reads afresh. */
export class Changes {
  #count = 0;
  readonly #listeners = new Set<() => void>();

  /** Grows with each change. */
  get count(): number {
    return this.#count;
  }

  readonly notify = (): void => {
    this.#count++;
    for (const listener of this.#listeners) listener();
  };

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves at the first change after `count` was read, or at the deadline. */
  async after(count: number, progress: Progress): Promise<void> {
    progress.throwIfAborted();
    if (this.#count !== count) return;
    const changed = Promise.withResolvers<void>();
    await progress.race(changed.promise, () => {}).finally(this.subscribe(changed.resolve));
  }

  /** `until`, for what no event tells of and is due at any moment. */
  poll<T>(progress: Progress, attempt: () => Promise<T | undefined> | T | undefined): Promise<T | undefined> {
    const looking = setInterval(this.notify, 2);
    return this.until(progress, attempt).finally(() => clearInterval(looking));
  }

  /**
   * The one retry loop: calls `attempt` now and after each change, until it gives something other than `undefined`.
   * Gives `undefined` if the deadline comes first.
   */
  async until<T>(progress: Progress, attempt: () => Promise<T | undefined> | T | undefined): Promise<T | undefined> {
    const begun = performance.now();
    for (let tries = 0; ; tries++) {
      const seen = this.#count;
      const started = performance.now();
      const result = await attempt();
      if (result !== undefined || progress.expired) return result;
      // Under a storm of events, leave the app as much time as our reading takes from it.
      if (tries >= 3) await progress.pause(Math.min(performance.now() - started + 1, slowPollMs, progress.remaining));
      const quietMs = Math.min(Math.max(slowPollMs, (started - begun) / 4), slowestPollMs);
      await this.after(seen, progress.within(Math.min(10 * 2 ** tries, quietMs)));
    }
  }
}

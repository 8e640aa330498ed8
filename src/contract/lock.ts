import type { Progress } from './progress';

/** Runs jobs one at a time, in the order in which they were asked for. */
export class Lock {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }

  /** The same, but a job whose turn has not come by the deadline is dropped, and `late` is called instead. */
  async runWithin<T>(progress: Progress, late: () => never, job: () => Promise<T>): Promise<T> {
    const turn = this.#last;
    const { promise: finished, resolve: done } = Promise.withResolvers<void>();
    this.#last = turn.then(() => finished);
    try {
      await progress.race(turn, late);
      return await job();
    } finally {
      done();
    }
  }
}

import { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';

const answerMs = 10_000;

/** The answers that one connection is waiting for. They all fail once the peer has gone, or one is overdue. */
export class Answers {
  readonly #waiting = new Set<(failure: Refusal) => void>();
  #failure: Refusal | undefined;

  constructor(readonly peer: string) {}

  assertOpen(): void {
    if (this.#failure) throw this.#failure;
  }

  /** `ask` gets the function to call with the answer. */
  await<T>(ask: (answer: (value: T) => void) => void, ms = answerMs): Promise<T> {
    let fail: (failure: Refusal) => void;
    const answer = new Promise<T>((resolve, reject) => {
      this.assertOpen();
      this.#waiting.add((fail = reject));
      ask(resolve);
    });
    const overdue = (): never => {
      throw this.fail('does not answer');
    };
    return new Progress(ms).race(answer, overdue).finally(() => this.#waiting.delete(fail));
  }

  fail(what: string): Refusal {
    this.#failure ??= new Refusal('desktop_unavailable', `${this.peer} ${what}. See desktop.log in the test's output.`);
    for (const fail of this.#waiting) fail(this.#failure);
    return this.#failure;
  }
}

// Apps put no times in their output and journals, so the times at which those files grew stand in for them.
import { statSync } from 'node:fs';
import type { Timing } from '../contract/evidence';
import { readFrom } from '../contract/files';
import type { CallListener, CallStart } from '../contract/listener';
import type { Clock } from './clock';

const lookMs = 50;
const mostMarks = 20_000;
const mostBytes = 8 * 2 ** 20;

export class Growth implements CallListener {
  readonly #clock: Clock;
  readonly #files: () => string[];
  readonly #marks = new Map<string, [offsetMs: number, size: number][]>();
  readonly #timer = setInterval(() => this.#look(), lookMs).unref();

  constructor(clock: Clock, files: () => string[]) {
    this.#clock = clock;
    this.#files = files;
  }

  /** What is there by now is no effect of this action, so it is placed before it. */
  async beforeAction({ started }: CallStart): Promise<void> {
    this.#look(started - 0.5);
  }

  afterCall(): void {}

  stop(): void {
    clearInterval(this.#timer);
    this.#look();
  }

  /** For a copy of the file from byte `start` on. With `entries`, blank lines are not in the copy. */
  timingOf(file: string, start: number, entries: boolean): Timing['files'][string] {
    const marks = this.#marks.get(file) ?? [];
    const bytes = marks.length > 0 ? readFrom(file, start, mostBytes) : Buffer.alloc(0);
    let [lines, at] = [0, 0];
    return marks.map(([offsetMs, size]) => {
      for (let end; (end = bytes.indexOf('\n', at)) >= 0 && end < size - start; at = end + 1)
        if (!entries || bytes.toString('latin1', at, end).trim() !== '') lines++;
      return [offsetMs, lines];
    });
  }

  #look(time = performance.now()): void {
    for (const file of this.#files()) {
      const marks = this.#marks.get(file) ?? [];
      const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
      if (size <= (marks.at(-1)?.[1] ?? 0) || marks.length >= mostMarks) continue;
      marks.push([Math.max(this.#clock.offsetOf(time), marks.at(-1)?.[0] ?? 0), size]);
      this.#marks.set(file, marks);
    }
  }
}

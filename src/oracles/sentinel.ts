import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Violation } from '../contract/desktop';
import type { Launch } from '../contract/processes';
import { Progress } from '../contract/progress';
import { messageOf, Refusal } from '../contract/refusal';
import { Undo } from '../contract/undo';
import { assertPresent, sentinelRuntime, systemPython } from '../desktop/requirements';
import type { Driver } from '../driver/driver';
import { Journal, type JournalEvent } from './journal';
import { OracleViolation } from './violation';

const script = join(__dirname, '../../../fixtures/sentinel/sentinel.py');
const readyMs = 20_000;
const answerMs = 3000;
/** It beats every 50 ms. A busy machine delays a beat, but not by this much. */
const longestSilenceMs = 2000;

/** What one guard saw. */
export interface Watch {
  violations: Violation[];
  events: JournalEvent[];
  observation: string[];
}

/** Stands in for a person who is working in another window. */
export class Sentinel {
  /** @internal */
  readonly watches: Watch[] = [];
  readonly #driver: Driver;
  #launch: Launch | undefined;

  /** @internal */
  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** The process of the covering window, while `guard` runs. */
  get pid(): number | undefined {
    return this.#launch?.pid;
  }

  /**
   * Covers the screen with a focused window of another process, and runs `body`. Fails, naming the oracle, if that
   * window lost the focus, got any input or stopped beating, or if the active window, the stacking order or the user's
   * pointer changed even for a moment. Meanwhile `auto` delivery goes in the background.
   */
  async guard<T>(body: () => Promise<T>): Promise<T> {
    if (this.#launch) throw new Error('sentinel.guard is running already. Guards cannot be nested.');
    const { shared, settings } = this.#driver.host;
    if (shared && !settings.desktopDisposable)
      throw new Refusal(
        'unsupported',
        'The sentinel would take the screen and the focus of this native desktop. If nobody is at it, set the option desktopDisposable.',
      );
    const undo = new Undo();
    try {
      const report = await this.#start(undo).catch((error: unknown) => {
        throw new OracleViolation(
          [{ oracle: 'availability', detail: `the sentinel could not be had: ${messageOf(error)}` }],
          undefined,
        );
      });
      const [outcome] = await Promise.allSettled([Promise.resolve().then(body)]);
      const watch = await report();
      this.watches.push(watch);
      if (watch.violations.length > 0)
        throw new OracleViolation(watch.violations, outcome.status === 'rejected' ? outcome.reason : undefined);
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    } finally {
      await undo.run();
    }
  }

  /** Gives the function that ends the watch. */
  async #start(undo: Undo): Promise<() => Promise<Watch>> {
    const driver = this.#driver;
    const { host } = driver;
    const progress = new Progress(readyMs);
    await driver.rest();
    const observer = await host.observe();
    undo.add(() => observer.close());
    const launch = await host.launcher
      .launch({ command: systemPython, args: ['-I', script], env: {}, cwd: '/', oracle: true })
      .catch(explain);
    this.#launch = launch;
    undo.add(() => (this.#launch = undefined));
    undo.add(() => launch.end());

    const journal = new Journal(launch.files.journal);
    const ready = await journal.until(
      progress,
      () => journal.events().find(({ event }) => event === 'ready') ?? (launch.exit && null),
    );
    if (!ready) explain(new Error(`it did not start. ${readFileSync(launch.files.stderr, 'utf8').slice(-1000)}`));
    await observer.watch(ready.window_id as number, progress);
    const cover = (await driver.scene()).require(ready.window_id as number);
    await host.backend.windows.acknowledge(cover, progress);
    const since = Date.now();
    const before = journal.events().length;
    driver.guards++;
    undo.add(() => driver.guards--);

    return async () => {
      // Whatever the driver still has to undo, it undoes under watch.
      await driver.rest();
      const ended = Date.now();
      const { violations, log } = await observer.report(new Progress(answerMs));
      const beatSince = ({ event, time }: JournalEvent): boolean => event === 'heartbeat' && Number(time) >= ended;
      await journal.until(new Progress(answerMs), () => journal.events().find(beatSince) ?? launch.exit);
      const events = journal.events();
      return {
        violations: [...violations, ...violationsIn(events.slice(before), since, ended)],
        events,
        observation: log,
      };
    };
  }
}

function explain(error: unknown): never {
  assertPresent([sentinelRuntime]);
  throw error;
}

/** What the sentinel's own journal says of the time between `since` and `until`. */
export function violationsIn(events: JournalEvent[], since: number, until: number): Violation[] {
  const violations: Violation[] = [];
  const input = events.filter(({ event }) => /^(key|button|wheel|motion)$/.test(String(event)));
  if (input.length > 0) {
    const kinds = [...new Set(input.map(({ event }) => String(event)))].join(', ');
    violations.push({ oracle: 'input', detail: `${input.length} input events leaked to the sentinel (${kinds})` });
  }
  // A warp makes no event that the observer could see.
  if (events.some(({ event }) => event === 'motion'))
    violations.push({ oracle: 'pointer', detail: 'a pointer moved over the sentinel' });
  if (events.some(({ event }) => event === 'focus_out'))
    violations.push({ oracle: 'focus', detail: 'the sentinel says that it lost the focus' });
  const beats = [since, ...events.filter(({ event }) => event === 'heartbeat').map(({ time }) => Number(time))];
  const silence = Math.max(0, ...beats.slice(1).map((time, index) => time - beats[index]!));
  if (beats.length === 1 || beats.at(-1)! < until)
    violations.push({ oracle: 'heartbeat', detail: 'the sentinel stopped beating' });
  else if (silence > longestSilenceMs)
    violations.push({ oracle: 'heartbeat', detail: `the sentinel was silent for ${Math.round(silence)} ms` });
  return violations;
}

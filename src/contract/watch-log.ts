import type { Violation } from './desktop';

/** What an observer has seen. */
export class WatchLog {
  readonly violations: Violation[] = [];
  readonly log: string[] = [];

  violate(oracle: Violation['oracle'], detail: string): void {
    if (this.violations.some((known) => known.detail === detail)) return;
    this.violations.push({ oracle, detail });
    this.note(`${oracle}: ${detail}`);
  }

  note(line: string): void {
    this.log.push(`${new Date().toISOString()} ${line}`);
  }
}

// A driver in another process learns of a desktop from a file that the desktop's owner keeps up to date.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { descendsFrom, isAlive, statusOf } from '../../native/linux/procfs';
import type { DesktopHost, DesktopSettings } from '../contract/desktop';
import type { Exit, Launch, LaunchState } from '../contract/processes';
import { Refusal } from '../contract/refusal';

/** Names that file, in the environment of a driver that a test starts. */
export const desktopVariable = 'DESKWRIGHT_DESKTOP';

interface State {
  settings: DesktopSettings;
  launches: LaunchState[];
  /** How many sentinels stand guard. */
  guards: number;
}

export class SharedDesktop {
  readonly folder: string;
  readonly #launches: MirroredLaunch[] = [];
  #written = '';

  /** The desktop that this process was started to drive, if there is one. */
  static inherited(): SharedDesktop | undefined {
    const file = process.env[desktopVariable];
    return file ? new SharedDesktop(file) : undefined;
  }

  static of({ folder }: DesktopHost): SharedDesktop {
    return new SharedDesktop(join(folder, 'desktop.json'));
  }

  private constructor(readonly file: string) {
    this.folder = dirname(file);
  }

  write({ settings, launcher }: DesktopHost, guards: number): void {
    const state: State = { settings, guards, launches: launcher.launches.map((launch) => launch.state()) };
    const text = JSON.stringify(state);
    if (text === this.#written) return;
    writeFileSync(`${this.file}.new`, text, { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    this.#written = text;
  }

  read(): State {
    return JSON.parse(readFileSync(this.file, 'utf8')) as State;
  }

  /** The owner's launches. Each stays the same object. */
  launches(): Launch[] {
    return this.read().launches.map(
      (first, index) => (this.#launches[index] ??= new MirroredLaunch(first, () => this.read().launches[index]!)),
    );
  }
}

class MirroredLaunch implements Launch {
  readonly command: string;
  readonly oracle: boolean;
  readonly pid: number;
  readonly files: Launch['files'];

  constructor(
    first: LaunchState,
    readonly state: () => LaunchState,
  ) {
    ({ command: this.command, oracle: this.oracle, pid: this.pid, files: this.files } = first);
  }

  get exit(): Exit | undefined {
    return this.state().exit;
  }

  get ending(): boolean {
    return this.state().ending;
  }

  exitOf(pid: number): Exit | undefined {
    return this.state().exits[pid];
  }

  owns(pid: number): boolean {
    const { exit, guardian, processes } = this.state();
    const known = processes.find((each) => each.pid === pid);
    // It may have exited before this process first heard of it.
    return known && (isAlive(known) || !statusOf(pid)) ? true : !exit && descendsFrom(pid, guardian);
  }

  async end(): Promise<void> {
    throw new Refusal('unsupported', `The test launched ${this.command}, so only it can end that. Use app.close().`);
  }
}

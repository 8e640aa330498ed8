import type { AxNode } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import type { DesktopHost } from '../contract/desktop';
import { readFrom } from '../contract/files';
import { Lock } from '../contract/lock';
import { describeExit, type Exit, type Launch } from '../contract/processes';
import type { Progress } from '../contract/progress';
import { Refusal } from '../contract/refusal';

const exitReportMs = 2000;

/** A launch, or a process that is on the desktop without one, such as a service that the bus started. */
export class App {
  /** Calls for one app run in order. */
  readonly lock = new Lock();
  /** The window that got input which the app may not have read yet. */
  unread: WindowInfo | undefined;
  /** How many events that input had. The launch counts as one, so that the app is listened to before any input. */
  unreadEvents = 1;
  /** A field that was filled in the background, where keys are to go once the app gets some. */
  owedFocus: AxNode | undefined;
  walked = false;
  hasShownWindow = false;
  /** The process that showed the first window; until then, the one that was started. */
  pid: number;
  #key: string | undefined;
  readonly #host: DesktopHost;

  constructor(
    host: DesktopHost,
    pid: number,
    readonly launch: Launch | undefined,
  ) {
    this.#host = host;
    this.pid = pid;
    this.#key = host.launcher.keyOf(pid);
  }

  get name(): string {
    return this.launch?.command ?? (this.pid === 0 ? 'another app' : `process ${this.pid}`);
  }

  get running(): boolean {
    const alive = this.#key !== undefined && this.#host.launcher.keyOf(this.pid) === this.#key;
    // A launcher may exit before the app that it started shows a window.
    return alive || (!this.hasShownWindow && this.launch !== undefined && !this.launch.exit);
  }

  /** How it ended, once that is known. A wrapper script is taken to pass on its app's exit. */
  get exit(): Exit | undefined {
    const { launch } = this;
    return !launch || this.running ? undefined : (launch.exitOf(this.pid) ?? launch.exitOf(launch.pid) ?? launch.exit);
  }

  showsWindow({ pid }: WindowInfo): void {
    if (this.hasShownWindow && (pid === this.pid || this.running)) return;
    this.hasShownWindow = true;
    this.pid = pid;
    this.#key = this.#host.launcher.keyOf(pid);
  }

  /** For when its windows are gone: refuses if that is because it crashed. Gives whether it has exited at all. */
  async exitedCleanly(progress: Progress): Promise<boolean> {
    if (this.running) return false;
    const exit =
      this.launch && (await this.#host.backend.changes.until(progress.within(exitReportMs), () => this.exit));
    if (exit?.code === 0 || this.launch?.ending) return true;
    throw this.exitRefusal();
  }

  exitRefusal(): Refusal {
    const { exit } = this;
    const how = this.launch?.ending
      ? 'was closed'
      : exit
        ? describeExit(exit)
        : 'has exited, with a status that is not known';
    return new Refusal('app_exited', `${this.name} ${how}.${this.outputTail()}`, { exit });
  }

  outputTail(): string {
    const tails = (['stdout', 'stderr'] as const).map((stream) => {
      const lines = this.launch ? readFrom(this.launch.files[stream], -4000).toString().trimEnd().split('\n') : [''];
      return lines.join('') === '' ? '' : `\n\nIts ${stream}:\n${lines.slice(-20).join('\n')}`;
    });
    return tails.join('');
  }
}

/** Finds the app that a pid belongs to. */
export class Apps {
  readonly #host: DesktopHost;
  readonly #all: App[] = [];
  /** Stands for all that are not the test's. It is in no list. */
  #strangers: App | undefined;
  /** The app of each pid that was asked about, with the process that had the pid then. */
  readonly #known = new Map<number, { key: string | undefined; app: App }>();

  constructor(host: DesktopHost) {
    this.#host = host;
  }

  get all(): readonly App[] {
    return this.#all;
  }

  add(launch: Launch): App {
    return this.#remember(
      launch.pid,
      this.#all.find((app) => app.launch === launch) ?? this.#create(launch.pid, launch),
    );
  }

  /** A pid whose process has exited still means its app, unless another process has the pid now. */
  find(pid: number): App | undefined {
    const key = this.#host.launcher.keyOf(pid);
    const known = this.#known.get(pid);
    if (known && (key === undefined || key === known.key)) return known.app;
    const launch = this.#host.launcher.launches.find((candidate) => candidate.owns(pid));
    return launch && this.#remember(pid, this.add(launch));
  }

  require(pid: number): App {
    const app = this.find(pid);
    if (app) return app;
    throw new Refusal('app_not_found', `No app on this desktop has the pid ${pid}. list_apps gives those that do.`);
  }

  ofWindow(window: WindowInfo): App {
    if (window.foreign) return (this.#strangers ??= new App(this.#host, 0, undefined));
    const app = this.find(window.pid) ?? this.#remember(window.pid, this.#create(window.pid, undefined));
    if (window.kind === 'normal' || window.kind === 'dialog') app.showsWindow(window);
    return app;
  }

  #create(pid: number, launch: Launch | undefined): App {
    this.#all.push(new App(this.#host, pid, launch));
    return this.#all.at(-1)!;
  }

  #remember(pid: number, app: App): App {
    this.#known.set(pid, { key: this.#host.launcher.keyOf(pid), app });
    return app;
  }
}

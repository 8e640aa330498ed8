import { readFileSync } from 'node:fs';
import { statusOf } from '../../native/linux/procfs';
import type { Changes } from '../contract/changes';
import { describeExit, type ProcessIdentity } from '../contract/processes';
import { Progress } from '../contract/progress';
import { Refusal } from '../contract/refusal';
import { ProcessScope } from '../process/scope';
import type { Folders } from './folders';

const readyMs = 30_000;

type Probe<T> = () => Promise<T | undefined> | T | undefined;

/** The programs that make up a desktop, and whatever they start. */
export class Services {
  readonly logFile: string;
  readonly #changes: Changes;
  readonly #root: string;
  #scope: ProcessScope | undefined;
  readonly #lasting = new Map<number, string>();

  constructor(folders: Folders, changes: Changes) {
    this.#root = folders.root;
    this.logFile = folders.path('desktop.log');
    this.#changes = changes;
  }

  /** Takes a guardian, which from now on sees to the removal of the desktop's folder. */
  open(): ProcessScope {
    if (this.#scope) return this.#scope;
    this.#scope = new ProcessScope([this.#root]);
    this.#scope.changes.subscribe(this.#changes.notify);
    return this.#scope;
  }

  get scope(): ProcessScope {
    return this.open();
  }

  get processes(): ProcessIdentity[] {
    return this.#scope?.processes ?? [];
  }

  async end(graceMs: number): Promise<void> {
    await this.#scope?.end(graceMs, { withFiles: true });
  }

  /** Which lasting program has ended, if one has. */
  get fault(): string | undefined {
    if (this.#scope?.lost) return 'its guardian process has died';
    for (const [pid, command] of this.#lasting) {
      const exit = this.scope.exitOf(pid);
      if (exit) return `${command} ${describeExit(exit)}`;
    }
    return undefined;
  }

  /** The same, and also which part is frozen, or has ended of those that were started for us. */
  examine(): string | undefined {
    if (this.fault) return this.fault;
    for (const [pid, name] of this.#lasting) {
      const status = statusOf(pid);
      if (!status || status.exiting) return `${name} has ended`;
      if (status.stopped) return `${name} is frozen`;
    }
    return undefined;
  }

  /** Counts as a lasting program one that another of them has started. */
  adopt(pid: number | undefined, name: string): void {
    if (pid !== undefined && this.scope.owns(pid)) this.#lasting.set(pid, name);
  }

  /** Starts a program that lasts as long as the desktop. */
  async start(
    command: string,
    args: string[],
    env: Record<string, string>,
    { announces = false, name = command } = {},
  ): Promise<number> {
    const pid = await this.#spawn(command, args, env, announces);
    this.#lasting.set(pid, name);
    return pid;
  }

  /** The same for one that writes a line to descriptor 3 when it is ready. Gives that line. */
  async startAndListen(command: string, args: string[], env: Record<string, string>, name = command): Promise<string> {
    const pid = await this.start(command, args, env, { announces: true, name });
    return this.ready(name, () => this.scope.announcementOf(pid));
  }

  /** Runs a program to its end, and gives whether it succeeded. */
  async run(command: string, args: string[], env: Record<string, string>): Promise<boolean> {
    const pid = await this.#spawn(command, args, env, false);
    return (await this.ready(command, () => this.scope.exitOf(pid))).code === 0;
  }

  /** Waits until `probe` gives something, and fails at once if a part of the desktop dies meanwhile. */
  async ready<T>(what: string, probe: Probe<T>, wait: 'until' | 'poll' = 'until'): Promise<T> {
    const result = await this.#changes[wait](new Progress(readyMs), () => {
      if (this.fault) throw this.#failure(this.fault);
      return probe();
    });
    if (result === undefined) throw this.#failure(`${what} was not ready within ${readyMs / 1000} s`);
    return result;
  }

  /** The same for what no event tells of. */
  poll<T>(what: string, probe: Probe<T>): Promise<T> {
    return this.ready(what, probe, 'poll');
  }

  #spawn(command: string, args: string[], env: Record<string, string>, announces: boolean): Promise<number> {
    return this.scope.start({ command, args, env, announces, cwd: '/', stdout: this.logFile, stderr: this.logFile });
  }

  #failure(cause: string): Refusal {
    const log = readFileSync(this.logFile, 'utf8').trim().split('\n').slice(-15).join('\n');
    return new Refusal(
      'desktop_unavailable',
      `The desktop did not start: ${cause}. Run "npx deskwright doctor".\n\n${log}`,
    );
  }
}

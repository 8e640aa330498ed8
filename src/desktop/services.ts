import { readFileSync } from 'node:fs';
import type { Changes } from '../contract/changes';
import { describeExit } from '../contract/processes';
import { Progress } from '../contract/progress';
import { Refusal } from '../contract/refusal';
import { ProcessScope } from '../process/scope';
import type { Folders } from './folders';

const readyMs = 30_000;

/** The programs that make up a desktop, and whatever they start. */
export class Services {
  readonly scope: ProcessScope;
  readonly logFile: string;
  readonly #changes: Changes;
  readonly #lasting = new Map<number, string>();

  /** `otherFiles` are those that the programs make outside the desktop's folder. */
  constructor(folders: Folders, changes: Changes, otherFiles: string[]) {
    this.scope = new ProcessScope([folders.root, ...otherFiles]);
    this.logFile = folders.path('desktop.log');
    this.#changes = changes;
    this.scope.changes.subscribe(changes.notify);
  }

  /** Which lasting program has ended, if one has. */
  get fault(): string | undefined {
    if (this.scope.lost) return 'its guardian process has died';
    for (const [pid, command] of this.#lasting) {
      const exit = this.scope.exitOf(pid);
      if (exit) return `${command} ${describeExit(exit)}`;
    }
    return undefined;
  }

  /** Starts a program that lasts as long as the desktop. */
  async start(command: string, args: string[], env: Record<string, string>, announces = false): Promise<number> {
    const pid = await this.#spawn(command, args, env, announces);
    this.#lasting.set(pid, command);
    return pid;
  }

  /** The same for one that writes a line to descriptor 3 when it is ready. Gives that line. */
  async startAndListen(command: string, args: string[], env: Record<string, string>): Promise<string> {
    const pid = await this.start(command, args, env, true);
    return this.ready(command, () => this.scope.announcementOf(pid));
  }

  /** Runs a program to its end, and gives whether it succeeded. */
  async run(command: string, args: string[], env: Record<string, string>): Promise<boolean> {
    const pid = await this.#spawn(command, args, env, false);
    return (await this.ready(command, () => this.scope.exitOf(pid))).code === 0;
  }

  /** Waits until `probe` gives something, and fails at once if a part of the desktop dies meanwhile. */
  async ready<T>(what: string, probe: () => Promise<T | undefined> | T | undefined): Promise<T> {
    const result = await this.#changes.until(new Progress(readyMs), () => {
      if (this.fault) throw this.#failure(this.fault);
      return probe();
    });
    if (result === undefined) throw this.#failure(`${what} was not ready within ${readyMs / 1000} s`);
    return result;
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

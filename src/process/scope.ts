import { descendantsOf, descendsFrom, identify, isAlive, signalProcess, writersOf } from '../../native/linux/procfs';
import { Changes } from '../contract/changes';
import type { Exit, LaunchState, ProcessIdentity } from '../contract/processes';
import { Progress } from '../contract/progress';
import { Refusal } from '../contract/refusal';
import { Guardian } from './guardian';
import type { Command, Report } from './guardian-protocol';
import { type Leftover, removeFiles } from './remove-files';

const guardianAnswerMs = 20_000;

/** A set of owned processes: those started here and all their descendants. None outlives the scope, or its owner. */
export class ProcessScope {
  /** Fires when a process starts, announces itself or exits. */
  readonly changes = new Changes();
  readonly #guardian = Guardian.take();
  readonly #answers = new Map<number, Extract<Report, { id: number }>>();
  readonly #announcements = new Map<number, string>();
  readonly #exits = new Map<number, Exit>();
  readonly #known = new Map<number, ProcessIdentity>();
  readonly #files: Leftover[];
  readonly #outputs = new Set<string>();
  #nextId = 0;
  #state: 'running' | 'empty' | 'ended' | 'lost' = 'empty';
  #ending: Promise<void> | undefined;

  /** `files`, which may be folders, are removed if the owner dies while the scope is open. */
  constructor(files: string[]) {
    this.#files = files;
    this.#guardian.onReport = (report) => this.#take(report);
    this.#guardian.onGone = () => {
      // Nothing would end these processes if the owner died too, so they end now.
      this.#killWithoutGuardian();
      this.changes.notify();
    };
    this.#guardian.send({ type: 'guard', files });
  }

  /** Adds a file to those that are removed. */
  guard(file: Leftover): void {
    this.#files.push(file);
    this.#guardian.send({ type: 'guard', files: this.#files });
  }

  /** What another process needs to tell which processes are the scope's, and how they ended. */
  get state(): Pick<LaunchState, 'guardian' | 'processes' | 'exits'> {
    return { guardian: this.#guardian.pid, processes: this.processes, exits: Object.fromEntries(this.#exits) };
  }

  /** Whether no process is left. */
  get empty(): boolean {
    return this.#state === 'lost' ? !this.processes.some(isAlive) : this.#state !== 'running';
  }

  /** Whether its guardian has died. */
  get lost(): boolean {
    return this.#state === 'lost';
  }

  /** Every process that the scope is known to have held. */
  get processes(): ProcessIdentity[] {
    return [...this.#known.values()];
  }

  /** Gives the new pid. Rejects with the system's error (`ENOENT`, `EACCES`) if the program cannot be run. */
  async start(command: Command): Promise<number> {
    if (this.#ending) throw new Refusal('aborted', `${command.command} was not started: its desktop has stopped.`);
    const id = this.#nextId++;
    this.#outputs.add(command.stdout).add(command.stderr);
    this.#guardian.send({ type: 'start', id, ...command });
    const answer = await this.#fromGuardian(() => this.#answers.get(id));
    if (!answer) throw new Refusal('desktop_unavailable', `The guardian process did not start ${command.command}.`);
    if (answer.type === 'failed') throw Object.assign(new Error(answer.message), { code: answer.code });
    return answer.identity.pid;
  }

  announcementOf(pid: number): string | undefined {
    return this.#announcements.get(pid);
  }

  exitOf(pid: number): Exit | undefined {
    return this.#exits.get(pid);
  }

  owns(pid: number): boolean {
    const known = this.#known.get(pid);
    if (known && isAlive(known)) return true;
    const identity = this.#state === 'running' && descendsFrom(pid, this.#guardian.pid) && identify(pid);
    if (identity) this.#known.set(pid, identity);
    return Boolean(identity);
  }

  /** Asks every process to end, kills what is left after `graceMs`, and resolves when all are gone. */
  end(graceMs: number, { withFiles = false } = {}): Promise<void> {
    return (this.#ending ??= this.#end(graceMs, withFiles));
  }

  async #end(graceMs: number, remove: boolean): Promise<void> {
    this.#guardian.send({ type: 'end', graceMs, removeFiles: remove });
    if (await this.#fromGuardian(() => this.#state === 'ended' || undefined)) {
      this.#guardian.release();
    } else {
      await this.changes.until(new Progress(guardianAnswerMs), () => {
        this.#killWithoutGuardian();
        return this.empty || undefined;
      });
      if (remove) removeFiles(this.#files);
    }
  }

  /** An orphan no longer descends from anything of ours, but it still writes to the output that it inherited. */
  #killWithoutGuardian(): void {
    this.#state = 'lost';
    const roots = [...this.processes.filter(isAlive), ...writersOf([...this.#outputs])];
    for (const { pid } of roots.flatMap((root) => [root, ...descendantsOf(root.pid)])) {
      const identity = identify(pid);
      if (identity) this.#known.set(pid, identity);
    }
    for (const { pid, start_time } of this.processes) signalProcess({ pid, startTime: start_time }, 'SIGKILL');
  }

  async #fromGuardian<T>(answer: () => T | undefined): Promise<T | undefined> {
    await this.changes.until(new Progress(guardianAnswerMs), () => answer() ?? (this.#state === 'lost' || undefined));
    return answer();
  }

  #take(report: Report): void {
    switch (report.type) {
      case 'started':
        this.#state = 'running';
        this.#known.set(report.identity.pid, report.identity);
        this.#answers.set(report.id, report);
        break;
      case 'failed':
        this.#answers.set(report.id, report);
        break;
      case 'announced':
        this.#announcements.set(report.pid, report.line);
        break;
      case 'exited':
        this.#exits.set(report.pid, report.exit);
        break;
      case 'empty':
        if (this.#state === 'running') this.#state = 'empty';
        break;
      case 'ended':
        for (const identity of report.processes) this.#known.set(identity.pid, identity);
        this.#state = 'ended';
    }
    this.changes.notify();
  }
}

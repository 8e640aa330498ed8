import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { statusOf } from '../../native/linux/procfs';
import { Changes } from '../contract/changes';
import type { Exit, Launch, Launcher, LaunchRequest, LaunchState, ProcessIdentity } from '../contract/processes';
import { messageOf, Refusal } from '../contract/refusal';
import { ProcessScope } from '../process/scope';
import type { Folders } from './folders';
import { javaEnvironment } from './java';
import { switchesFor } from './launch-switches';
import { findProgram } from './requirements';

const graceMs = 1000;

/** Each launch has a scope of its own, so a process is known to be its own even if it detaches from its launcher. */
export class ScopedLauncher implements Launcher {
  readonly #launches: Launch[] = [];
  readonly #others: () => Launch[];
  readonly #own = new Changes();
  readonly #scopes: ProcessScope[] = [];
  readonly #folders: Folders;
  readonly #env: Record<string, string>;
  #stopped = false;

  /** `others` gives the launches that another process has made on the same desktop. */
  constructor(folders: Folders, env: Record<string, string>, changes: Changes, others = (): Launch[] => []) {
    this.#folders = folders;
    this.#env = env;
    this.#others = others;
    this.#own.subscribe(changes.notify);
  }

  get launches(): Launch[] {
    return [...this.#others(), ...this.#launches];
  }

  onChange(listener: () => void): () => void {
    return this.#own.subscribe(listener);
  }

  get processes(): ProcessIdentity[] {
    return this.#scopes.flatMap((scope) => scope.processes);
  }

  async launch({ command, args, env: extra, cwd = '.', oracle = false, socket }: LaunchRequest): Promise<Launch> {
    if (this.#stopped) throw new Refusal('aborted', `${command} was not started: its desktop has stopped.`);
    const folder = `launch-${this.#scopes.length + 1}`;
    const file = (name: string): string => this.#folders.write(`${folder}/${name}`, '');
    const files = { stdout: file('stdout'), stderr: file('stderr'), journal: file('journal') };
    const env: Record<string, string> = { ...this.#env, DESKWRIGHT_JOURNAL: files.journal, ...extra };
    files.journal = resolve(cwd, env.DESKWRIGHT_JOURNAL!);
    const program = locate(command, env.PATH, cwd);

    const scope = new ProcessScope([this.#folders.root]);
    this.#scopes.push(scope);
    scope.changes.subscribe(this.#own.notify);
    // Switches come last, since an Electron app takes its own arguments by position; but after "--" they are not read.
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    const pid = await scope
      .start({
        command: program,
        args: args.toSpliced(end, 0, ...switchesFor(program, args)),
        env: { ...env, ...javaEnvironment(program, env) },
        cwd: resolve(cwd),
        socket,
        ...files,
      })
      .catch((error: unknown) => {
        throw new Refusal(
          'launch_failed',
          `Cannot run ${program}: ${messageOf(error)}. If it is a script, check its #! line.`,
        );
      });
    const launch = new ScopedLaunch(command, oracle, pid, files, scope);
    this.#launches.push(launch);
    this.#own.notify();
    return launch;
  }

  keyOf(pid: number): string | undefined {
    const status = statusOf(pid);
    return status && !status.exiting ? `${pid}@${status.startTime}` : undefined;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([
      ...this.#launches.map((launch) => launch.end()),
      ...this.#scopes.map((scope) => scope.end(graceMs)),
    ]);
  }
}

function locate(command: string, path: string | undefined, cwd: string): string {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal('launch_failed', `Cannot run ${command} in ${resolve(cwd)}, which is not a folder. Check cwd.`);
  }
  const program = findProgram(command, path, cwd);
  if (program) return program;
  const file = resolve(cwd, command);
  const cause = !command.includes('/')
    ? 'it was not found on the PATH (ENOENT). Install it, or give its full path'
    : statSync(file, { throwIfNoEntry: false })
      ? `${file} is not an executable file (EACCES). Make it one with chmod +x`
      : `${file} was not found (ENOENT). Check the path`;
  const hint = /\s/.test(command) ? ' Arguments go in "args", not in the command.' : '';
  throw new Refusal('launch_failed', `Cannot run ${JSON.stringify(command)}: ${cause}.${hint}`);
}

class ScopedLaunch implements Launch {
  ending = false;
  readonly #scope: ProcessScope;

  constructor(
    readonly command: string,
    readonly oracle: boolean,
    readonly pid: number,
    readonly files: Launch['files'],
    scope: ProcessScope,
  ) {
    this.#scope = scope;
  }

  get exit(): Exit | undefined {
    return this.#scope.empty ? (this.exitOf(this.pid) ?? { code: null, signal: 'SIGKILL' }) : undefined;
  }

  exitOf(pid: number): Exit | undefined {
    return this.#scope.exitOf(pid);
  }

  owns(pid: number): boolean {
    return this.#scope.owns(pid);
  }

  state(): LaunchState {
    const { command, oracle, pid, files, exit, ending } = this;
    return { command, oracle, pid, files, exit, ending, ...this.#scope.state };
  }

  end(): Promise<void> {
    this.ending ||= !this.#scope.empty;
    return this.#scope.end(graceMs);
  }
}

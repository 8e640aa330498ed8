import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import type { ProcessIdentity } from '../../src/contract/processes';

export interface ProcessStatus {
  pid: number;
  parent: number;
  startTime: number;
  /** It has begun to exit. Its sockets close, and so its windows vanish, only after this is set. */
  exiting: boolean;
  /** It has exited, and only waits for its parent to collect it. */
  defunct: boolean;
  /** By a signal such as SIGSTOP. */
  stopped: boolean;
}

const PF_EXITING = 4;

/** A process can vanish between any two reads of /proc. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export function statusOf(pid: number): ProcessStatus | undefined {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  if (!stat) return undefined;
  // The second field is the program's name in parentheses, and may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    pid,
    parent: Number(fields[1]),
    startTime: Number(fields[19]),
    exiting: (Number(fields[6]) & PF_EXITING) !== 0,
    defunct: fields[0] === 'Z',
    stopped: fields[0] === 'T',
  };
}

/** The machine, boot and pid namespace in which this process's pids mean something. */
export function pidSpace(): Pick<ProcessIdentity, 'boot_id' | 'pid_namespace'> {
  return {
    boot_id: readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim(),
    pid_namespace: readlinkSync('/proc/self/ns/pid'),
  };
}

export function identify(pid: number): ProcessIdentity | undefined {
  const status = statusOf(pid);
  const uid = unlessGone(() => statSync(`/proc/${pid}`).uid);
  return status && uid !== undefined ? { ...pidSpace(), uid, pid, start_time: status.startTime } : undefined;
}

export function isAlive({ pid, start_time }: Pick<ProcessIdentity, 'pid' | 'start_time'>): boolean {
  const status = statusOf(pid);
  return status?.startTime === start_time && !status.defunct;
}

export function descendsFrom(pid: number, ancestor: number): boolean {
  for (let status = statusOf(pid); status && status.parent > 0; status = statusOf(status.parent)) {
    if (status.parent === ancestor) return true;
  }
  return false;
}

function allProcesses(): ProcessStatus[] {
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && statusOf(Number(name))) || []);
}

/** The processes whose standard output or error is one of these files. */
export function writersOf(files: string[]): ProcessStatus[] {
  const inodeOf = (file: string): string | undefined => {
    const status = unlessGone(() => statSync(file));
    return status?.isFile() ? `${status.dev}:${status.ino}` : undefined;
  };
  const wanted = new Set<string | undefined>(files.flatMap((file) => inodeOf(file) ?? []));
  return allProcesses().filter(({ pid }) => [1, 2].some((fd) => wanted.has(inodeOf(`/proc/${pid}/fd/${fd}`))));
}

/** Parents come before their children. */
export function descendantsOf(ancestor: number): ProcessStatus[] {
  const all = allProcesses();
  const found = all.filter(({ parent }) => parent === ancestor);
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
  return found;
}

/** Signals a process only if its pid still means that process. */
export function signalProcess(
  { pid, startTime }: Pick<ProcessStatus, 'pid' | 'startTime'>,
  signal: NodeJS.Signals,
): void {
  if (statusOf(pid)?.startTime === startTime) unlessGone(() => process.kill(pid, signal));
}

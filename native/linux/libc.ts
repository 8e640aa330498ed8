import { constants } from 'node:os';
import koffi from 'koffi';
import type { Exit } from '../../src/contract/processes';
import { bind } from '../x11/libraries';

const libc = 'libc.so.6';
const prctl = bind<number>(libc, 'int prctl(int, unsigned long, unsigned long, unsigned long, unsigned long)');
const waitid = bind<number>(libc, 'int waitid(int, int, void *, int)');
const waitpid = bind<number>(libc, 'int waitpid(int, void *, int)');
const memfdCreate = bind<number>(libc, 'int memfd_create(const char *, unsigned int)');

const pipe = bind<number>(libc, 'int pipe2(void *, int)');

const O_CLOEXEC = 0o2000000;
const PR_SET_CHILD_SUBREAPER = 36;
const P_ALL = 0;
const WNOHANG = 1;
const WEXITED = 4;
const WNOWAIT = 0x01000000;
const MFD_CLOEXEC = 1;

/** Makes this process the parent of any descendant whose own parent exits, so that none can slip away. */
export function becomeSubreaper(): void {
  if (prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) !== 0) throw new Error(`prctl failed with errno ${koffi.errno()}`);
}

/** The pid of a child that has exited, without collecting it; 0 if all still run, `undefined` if there are none. */
export function peekExitedChild(): number | undefined {
  const siginfo = new Int32Array(32);
  const pidField = koffi.sizeof('void *') === 8 ? 4 : 3;
  return waitid(P_ALL, 0, siginfo, WEXITED | WNOHANG | WNOWAIT) === 0 ? siginfo[pidField] : undefined;
}

export function collectChild(pid: number): Exit {
  const word = new Int32Array(1);
  waitpid(pid, word, WNOHANG);
  const status = word[0]!;
  const signal = Object.entries(constants.signals).find(([, number]) => number === (status & 0x7f));
  return status & 0x7f ? { code: null, signal: signal?.[0] ?? 'a signal' } : { code: status >> 8, signal: null };
}

/** A file in memory with no name: nothing is left behind however this process ends, and /dev/shm may be small. */
export function createMemoryFile(): number {
  const fd = memfdCreate('deskwright', MFD_CLOEXEC);
  if (fd < 0) throw new Error(`memfd_create failed with errno ${koffi.errno()}`);
  return fd;
}

export function createPipe(): [read: number, write: number] {
  const ends = new Int32Array(2);
  if (pipe(ends, O_CLOEXEC) !== 0) throw new Error(`pipe2 failed with errno ${koffi.errno()}`);
  return [ends[0]!, ends[1]!];
}

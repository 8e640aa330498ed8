// The guardian is a process of its own. It starts programs for its owner, adopts their orphans, and ends them all when
// told to or when the channel to its owner closes, which the kernel sees to however the owner dies.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { becomeSubreaper, collectChild, peekExitedChild } from '../../native/linux/libc';
import { descendantsOf, identify, signalProcess } from '../../native/linux/procfs';
import { Changes } from '../contract/changes';
import type { ProcessIdentity } from '../contract/processes';
import { Progress } from '../contract/progress';
import type { Command, Order, Report } from './guardian-protocol';
import { type Leftover, removeFiles } from './remove-files';

const orphanedGraceMs = 500;
const killWaitMs = 10_000;

const started = new Set<number>();
const exits = new Changes();
let files: Leftover[] = [];

function report(message: Report): void {
  // A failed send means that the owner is gone, and 'disconnect' deals with that.
  if (process.connected) process.send?.(message, undefined, undefined, () => {});
}

async function start(
  id: number,
  { command, args, env, cwd, stdout, stderr, announces, socket }: Command,
): Promise<void> {
  const failed = ({ code, message }: NodeJS.ErrnoException): void => report({ type: 'failed', id, code, message });
  const output: number[] = [];
  const link = socket === undefined ? undefined : connect(socket).pause();
  try {
    if (link) await once(link, 'connect');
    for (const file of [stdout, stderr]) output.push(openSync(file, 'a', 0o600));
    const stdio = [link ?? ('ignore' as const), link ?? output[0], output[1], ...(announces ? ['pipe' as const] : [])];
    // In a session of its own, a program that signals its whole process group cannot hit the guardian.
    const child = spawn(command, args, { env, cwd, stdio, detached: true }).on('error', failed);
    const { pid } = child;
    if (pid === undefined) return;
    started.add(pid);
    report({ type: 'started', id, identity: identify(pid)! });
    if (announces) {
      createInterface(child.stdio[3] as Readable).once('line', (line) => report({ type: 'announced', pid, line }));
    }
    child.on('exit', (code, signal) => {
      started.delete(pid);
      report({ type: 'exited', pid, exit: { code, signal } });
      collectOrphans();
    });
  } catch (error) {
    failed(error as NodeJS.ErrnoException);
  } finally {
    link?.destroy();
    output.forEach((fd) => closeSync(fd));
  }
}

/** Node collects only the children that it started; adopted ones are ours to collect. */
function collectOrphans(): void {
  let pid: number | undefined;
  while ((pid = peekExitedChild()) && !started.has(pid)) report({ type: 'exited', pid, exit: collectChild(pid) });
  if (pid === undefined && started.size === 0) report({ type: 'empty' });
  exits.notify();
}

async function endAll(graceMs: number): Promise<ProcessIdentity[]> {
  const ended = new Map<number, ProcessIdentity>();
  const signalAll = (...signals: NodeJS.Signals[]): void => {
    for (const descendant of descendantsOf(process.pid)) {
      const identity = identify(descendant.pid);
      if (identity) ended.set(identity.pid, identity);
      for (const signal of signals) signalProcess(descendant, signal);
    }
  };
  const noneLeft = (): true | undefined => (peekExitedChild() === undefined && started.size === 0) || undefined;

  // A stopped process acts on SIGTERM only once it runs again.
  if (!noneLeft()) signalAll('SIGTERM', 'SIGCONT');
  await exits.until(new Progress(graceMs), noneLeft);
  await exits.until(new Progress(killWaitMs), () => noneLeft() ?? void signalAll('SIGKILL'));
  return [...ended.values()];
}

async function outliveOwner(): Promise<void> {
  await endAll(orphanedGraceMs);
  // The owner's other guardians remove the desktop's folder too, each after its own processes have stopped writing there.
  removeFiles(files);
  process.exit();
}

async function obey(order: Order): Promise<void> {
  if (order.type === 'start') await start(order.id, order);
  else if (order.type === 'guard') files = order.files;
  else {
    const processes = await endAll(order.graceMs);
    if (order.removeFiles) removeFiles(files);
    files = [];
    report({ type: 'ended', processes });
  }
}

becomeSubreaper();
process.on('SIGCHLD', collectOrphans);
process.on('message', (order: Order) => void obey(order));
if (!process.connected) void outliveOwner();
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => void outliveOwner());

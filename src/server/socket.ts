// A Unix socket that only its user can reach, at a path of any length.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
} from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { isRefusal, messageOf, Refusal } from '../contract/refusal';
import type { Undo } from '../contract/undo';
import { temporaryBase } from '../desktop/folders';
import { ProcessScope } from '../process/scope';

const [writableByAll, sticky] = [0o002, 0o1000];

const isOurs = ({ uid }: Stats): boolean => uid === process.getuid!();
const entryAt = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });
const newFolder = (): string => mkdtempSync(join(temporaryBase(), 'deskwright-'));

/** Listens at `wanted`, or in a new private folder, and gives the path. The socket goes with this process, however that ends. */
export async function listenPrivately(server: Server, wanted: string | undefined, closing: Undo): Promise<string> {
  const path = wanted === undefined ? join(newFolder(), 'driver.sock') : resolve(wanted);
  const folder = dirname(path);
  try {
    if (wanted === undefined) {
      const guard = new ProcessScope([folder]);
      closing.add(() => guard.end(0, { withFiles: true }));
    } else {
      prepareFolder(folder);
      await removeIfDead(path);
    }
    const { ino } = await bind(server, path, closing);
    if (wanted !== undefined) {
      const guard = new ProcessScope([path]);
      closing.add(() => guard.end(0));
    }
    closing.add(() => entryAt(path)?.ino === ino && rmSync(path));
    return path;
  } catch (error) {
    const why = isRefusal(error) ? error.message : `${messageOf(error)}.`;
    throw new Refusal('invalid_arguments', `Cannot listen at ${path}: ${why} Give another --socket, or none.`);
  }
}

/** Connects only to a socket of this user's own: another's daemon would be told all that is typed. */
export async function connectPrivately(path: string): Promise<Socket> {
  try {
    const entry = statSync(path);
    if (!entry.isSocket()) throw new Error('it is not a socket');
    if (!isOurs(entry)) throw new Error('it belongs to another user');
    return await dial(resolve(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const why = code === 'ENOENT' || code === 'ECONNREFUSED' ? 'nothing listens there' : messageOf(error);
    const remedy = 'Run "deskwright serve", and give the path that it prints.';
    throw new Refusal('desktop_unavailable', `Cannot reach a daemon at ${path}: ${why}. ${remedy}`);
  }
}

function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const entry = statSync(folder);
  if (!(isOurs(entry) || entry.uid === 0) || (entry.mode & (writableByAll | sticky)) === writableByAll)
    throw new Error('another user could replace what is in its folder');
}

async function removeIfDead(path: string): Promise<void> {
  const entry = entryAt(path);
  if (!entry) return;
  if (!entry.isSocket()) throw new Error('something is there that is not a socket');
  if (!isOurs(entry)) throw new Error("another user's socket is there");
  const live = await dial(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ECONNREFUSED') throw error;
  });
  live?.destroy();
  if (live) throw new Error('a daemon is listening there already');
  if (entryAt(path)?.ino === entry.ino) rmSync(path);
}

/** The socket is made in a folder that nobody else can enter, and linked into place once it is private. A link replaces nothing. */
async function bind(server: Server, path: string, closing: Undo): Promise<Stats> {
  const nursery = join(dirname(path), `.deskwright-${randomBytes(6).toString('hex')}`);
  mkdirSync(nursery, { mode: 0o700 });
  try {
    await byShortPath(nursery, (short) => once(server.listen(join(short, 'socket')), 'listening'));
    closing.add(() => server.close());
    chmodSync(join(nursery, 'socket'), 0o600);
    linkSync(join(nursery, 'socket'), path);
    return lstatSync(path);
  } finally {
    rmSync(nursery, { recursive: true });
  }
}

function dial(path: string): Promise<Socket> {
  return byShortPath(path, async (short) => {
    const socket = connect(short);
    await once(socket, 'connect');
    return socket;
  });
}

/** A socket's address holds about 100 bytes, and a longer one is cut off without a word. */
async function byShortPath<T>(target: string, use: (short: string) => Promise<T>): Promise<T> {
  const folder = newFolder();
  try {
    symlinkSync(target, join(folder, 'link'));
    return await use(join(folder, 'link'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

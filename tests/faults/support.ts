import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// These read /proc themselves, so that a fault in the product's own reading cannot hide a leak.

function read(file) {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

const statOf = (pid) =>
  read(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ');
const allPids = () => readdirSync('/proc').map(Number).filter(Boolean);
const parentOf = (pid) => Number(statOf(pid)[1]);

/** A process that has exited, collected or not, has no command line. */
export const commandOf = (pid) => read(`/proc/${pid}/cmdline`).replaceAll('\0', ' ').trim();

export const isRunning = (pid) => !['', 'Z', 'X'].includes(statOf(pid)[0]);

export function descendantsOf(ancestor) {
  const parents = allPids().map((pid) => [pid, parentOf(pid)]);
  const found = [ancestor];
  for (const known of found) found.push(...parents.filter(([, parent]) => parent === known).map(([pid]) => pid));
  return found.slice(1);
}

export const guardiansOf = (owner) => descendantsOf(owner).filter((pid) => commandOf(pid).includes('guardian-main'));

/** The processes that have this text in their command line or their environment. */
export const processesWith = (text) =>
  allPids().filter((pid) => `${read(`/proc/${pid}/cmdline`)}${read(`/proc/${pid}/environ`)}`.includes(text));

/** A word to know one test's processes by. */
export const newMark = () => `mark-${randomUUID()}`;

/** Whatever is left of a desktop, given its environment and the processes that it was seen to have. */
export function remainsOf({ DISPLAY, HOME }, pids = []) {
  const [number, root] = [DISPLAY.slice(1), join(HOME, '..')];
  const processes = new Set([...pids.filter(isRunning), ...processesWith(root)]);
  const sockets = read('/proc/net/unix')
    .split('\n')
    .filter((line) => new RegExp(`(/X|deskwright-display-)${number}@*$`).test(line));
  return [
    ...[...processes].map((pid) => `process ${pid}: ${commandOf(pid)}`),
    ...[root, `/tmp/.X11-unix/X${number}`, `/tmp/.X${number}-lock`].filter((file) => existsSync(file)),
    ...sockets,
  ];
}

export const tkApp = ['/usr/bin/python3', join(__dirname, '../../fixtures/tk/app.py')];

/**
 * The arguments of `sh` for an app that does its best to stay: it has a child that ignores SIGTERM, and one that has
 * also left its session, its parent and its environment.
 */
export const stubbornApp = (mark) => [
  '-c',
  `stay="trap '' TERM HUP INT; while :; do sleep 1; done"
   sh -c "$stay" "$0" &
   (setsid env -i /bin/sh -c "$stay" "$0" &)
   exec "$@"`,
  mark,
  ...tkApp,
];

/** A folder for PATH that holds these programs of the machine, and no others. */
export function pathWithOnly(folder, programs) {
  mkdirSync(folder, { recursive: true });
  for (const name of programs) {
    const file = process.env.PATH.split(delimiter)
      .map((place) => join(place, name))
      .find((candidate) => existsSync(candidate));
    symlinkSync(file, join(folder, name));
  }
  return folder;
}

// To wake this process for an answer costs the app nearly as much as to work it out. So many are gathered, and read at once.
import { getDefaultHighWaterMark, type Readable, setDefaultHighWaterMark } from 'node:stream';
import { createConnection, type DBusConnection } from 'dbus-native';

/** An app takes longer than `gatherMs` over more answers than this. */
const mostAwaitedSingly = 40;
const gatherMs = 1;

/** A paused stream reads on until its buffer is full, and the library takes no option for that buffer's size. */
export function connectUnbuffered(busAddress: string): DBusConnection {
  const usual = getDefaultHighWaterMark(false);
  setDefaultHighWaterMark(false, 1);
  try {
    return createConnection({ busAddress });
  } finally {
    setDefaultHighWaterMark(false, usual);
  }
}

export function gatherIfMany(stream: Readable, awaited: number): void {
  if (awaited <= mostAwaitedSingly || stream.isPaused()) return;
  stream.pause();
  setTimeout(() => stream.resume(), gatherMs);
}

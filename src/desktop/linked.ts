import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Launch, Launcher, LaunchRequest } from '../contract/processes';

export function newSocketPath(folder: string): string {
  return join(folder, `${randomBytes(4).toString('hex')}.sock`);
}

/** `undefined` while nothing listens. A socket's file is there a moment before its server does. */
export function tryToConnect(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** Starts a helper of ours, and gives its standard input and output. `folder` is the desktop's. */
export async function launchLinked(
  launcher: Launcher,
  folder: string,
  request: LaunchRequest,
): Promise<{ launch: Launch; stream: Socket }> {
  const [socket, listener] = [newSocketPath(folder), createServer()];
  try {
    await once(listener.listen(socket), 'listening');
    const accepted = once(listener, 'connection') as Promise<[Socket]>;
    const launch = await launcher.launch({ ...request, socket, oracle: true });
    return { launch, stream: (await accepted)[0] };
  } finally {
    listener.close();
  }
}

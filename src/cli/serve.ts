import { startDaemon } from '../server/daemon';
import { desktopOf, runServer, type ServingFlags } from './serving';

/** Prints the socket's path once calls can be made, and serves until a signal comes. */
export function serve({ socket, transcript, ...flags }: ServingFlags): Promise<void> {
  return runServer('mcp-socket', transcript, async ({ serving, closing, signalled }) => {
    console.log(await startDaemon(desktopOf(flags, serving), socket, closing));
    await signalled;
  });
}

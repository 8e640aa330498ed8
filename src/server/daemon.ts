import { createServer } from 'node:net';
import { messageOf } from '../contract/refusal';
import type { Undo } from '../contract/undo';
import { McpConnection } from './mcp-connection';
import type { ServedDesktop } from './served-desktop';
import { listenPrivately } from './socket';

/** Serves a desktop over MCP to each client of a private socket. Gives the socket's path once the desktop is ready. */
export async function startDaemon(desktop: ServedDesktop, socket: string | undefined, closing: Undo): Promise<string> {
  const connections = new Set<McpConnection>();
  // One client's trouble is no reason to stop serving the others.
  const dismiss = (connection: McpConnection): Promise<unknown> =>
    connection
      .close()
      .catch((error: unknown) => process.emitWarning(`Ending a client's sessions: ${messageOf(error)}`))
      .finally(() => connections.delete(connection));
  const server = createServer((stream) => {
    const connection = new McpConnection(desktop.open(), stream, stream, desktop.serving);
    connections.add(connection);
    void connection.gone.then(() => dismiss(connection));
  });
  closing.add(() => desktop.stop());
  closing.add(() => Promise.all([...connections].map(dismiss)));
  const path = await listenPrivately(server, socket, closing);
  await desktop.start();
  return path;
}

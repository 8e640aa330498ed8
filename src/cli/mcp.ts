import { Refusal } from '../contract/refusal';
import { McpClient } from '../server/mcp-client';
import { McpConnection } from '../server/mcp-connection';
import { desktopOf, runServer, type ServingFlags } from './serving';

/** A client that has closed its end may still be reading. The official one sends SIGTERM after 2 s. */
const lastCallsMs = 1500;

/** Serves one MCP client on stdio, until it leaves or a signal comes. */
export async function mcp({ socket, transcript, ...flags }: ServingFlags): Promise<void> {
  const [misplaced] = socket === undefined ? [] : Object.keys(flags);
  if (misplaced) {
    const flag = `--${misplaced.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    throw new Refusal(
      'invalid_arguments',
      `With --socket the desktop is the daemon's. Give ${flag} to "deskwright serve".`,
    );
  }
  await runServer('mcp', transcript, async ({ serving, closing, signalled }) => {
    const desktop = socket === undefined ? desktopOf(flags, serving) : undefined;
    closing.add(() => desktop?.stop());
    const door = desktop?.open() ?? (await McpClient.connect(socket!, serving));
    const connection = new McpConnection(door, process.stdin, process.stdout, serving);
    closing.add(() => connection.close());
    const left = new Promise((done) => process.stdin.once('end', () => setImmediate(done)))
      .then(() => desktop?.started())
      .then(() => connection.drain(lastCallsMs));
    await Promise.race([signalled, connection.gone, left]);
  });
}

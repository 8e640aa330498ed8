// Workers take turns at a desktop that they share.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** This process's turn at each display. A worker's own desktops share it. */
const turns = new Map<string, { users: number; end: Promise<() => void> }>();

/** Resolves, when it is this process's turn, with the function that ends it. */
export async function takeTurn(display: string): Promise<() => void> {
  const name = `\0deskwright-turn-${process.getuid!()}-${display.replace(/^unix:/, ':').replace(/\.\d+$/, '')}`;
  const turn = turns.get(name) ?? { users: 0, end: waitFor(name) };
  turns.set(name, turn);
  turn.users++;
  const end = await turn.end;
  return () => {
    if (--turn.users > 0) return;
    turns.delete(name);
    end();
  };
}

/** A name in the abstract namespace is a lock that goes with its holder, and those who wait are connected to it. */
async function waitFor(path: string): Promise<() => void> {
  for (;;) {
    const waiting: Socket[] = [];
    const lock = createServer((other) => waiting.push(other.on('error', () => {}).unref())).unref();
    try {
      await once(lock.listen({ path, exclusive: true }), 'listening');
      return () => {
        lock.close();
        for (const other of waiting) other.destroy();
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      await new Promise((freed) =>
        connect(path)
          .on('error', () => {})
          .on('close', freed)
          .resume(),
      );
    }
  }
}

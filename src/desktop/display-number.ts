import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { messageOf, Refusal } from '../contract/refusal';
import type { Undo } from '../contract/undo';

const [lowest, highest] = [1000, 50_000];
const mostTries = 20;

export const socketOfDisplay = (number: number): string => `/tmp/.X11-unix/X${number}`;

/**
 * A display number that is ours until `closing` runs or this process dies. Left to choose, Xvfb takes the lowest that
 * it can, whoever holds its lock, and replaces the socket of a server in another network namespace: in a container
 * that shares /tmp/.X11-unix, that is the person's own desktop.
 */
export async function reserveDisplayNumber(closing: Undo): Promise<number> {
  let cause = 'each had a socket or a lock in /tmp';
  for (let tries = 0; tries < mostTries; tries++) {
    const number = randomInt(lowest, highest);
    if (existsSync(socketOfDisplay(number)) || existsSync(`/tmp/.X${number}-lock`)) continue;
    // A name in the abstract namespace is a lock that leaves no file.
    const lock = createServer((connection) => connection.destroy()).unref();
    try {
      await once(lock.listen({ path: `\0deskwright-display-${number}`, exclusive: true }), 'listening');
      closing.add(() => lock.close());
      return number;
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new Refusal('desktop_unavailable', `None of ${mostTries} display numbers could be reserved: ${cause}.`);
}

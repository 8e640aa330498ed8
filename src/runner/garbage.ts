import { Session } from 'node:inspector/promises';

const mostGrowth = 48 * 2 ** 20;
let floor = Infinity;

/** Call between tests. On a machine with much memory, V8 would let each worker keep 100 MB of old desktops. */
export async function collectGarbageIfGrown(): Promise<void> {
  const size = process.memoryUsage.rss();
  if (size < (floor = Math.min(floor, size)) + mostGrowth) return;
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage').finally(() => session.disconnect());
  floor = process.memoryUsage.rss();
}

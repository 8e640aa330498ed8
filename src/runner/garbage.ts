import { Session } from 'node:inspector/promises';
import { setFlagsFromString } from 'node:v8';

const mostGrowth = 48 * 2 ** 20;
let floor = Infinity;

/** On a machine with much memory, V8 would let the heap grow to four times what is alive, mostly with old trees. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=40');
}

/** Call between tests. On a machine with much memory, V8 would let each worker keep 100 MB of old desktops. */
export async function collectGarbageIfGrown(): Promise<void> {
  const size = process.memoryUsage.rss();
  if (size < (floor = Math.min(floor, size)) + mostGrowth) return;
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage').finally(() => session.disconnect());
  floor = process.memoryUsage.rss();
}

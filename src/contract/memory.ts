// For a picture, new memory costs more than the work that is done in it.
const mostIdle = 2;
const idle: Buffer[] = [];

/** A buffer with memory of its own, which may hold anything. */
export function takeMemory(bytes: number): Buffer {
  const index = idle.findIndex(({ length }) => length === bytes);
  return index < 0 ? Buffer.allocUnsafeSlow(bytes) : idle.splice(index, 1)[0]!;
}

/** Lets `takeMemory` give out again what it gave. Nothing may use it any more. */
export function returnMemory(buffer: Buffer): void {
  if (idle.push(buffer) > mostIdle) idle.shift();
}

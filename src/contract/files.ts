import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** The bytes of a file from `start` on; a negative `start` counts from the end. */
export function readFrom(file: string, start: number, most = Infinity): Buffer {
  const fd = openSync(file, 'r');
  try {
    const { size } = fstatSync(fd);
    const from = start < 0 ? Math.max(0, size + start) : start;
    const data = Buffer.allocUnsafe(Math.max(0, Math.min(most, size - from)));
    return data.subarray(0, readSync(fd, data, 0, data.length, from));
  } finally {
    closeSync(fd);
  }
}

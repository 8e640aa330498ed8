import { statSync } from 'node:fs';
import { readFrom } from '../contract/files';

/** Of longer output, the first and the last half of this are kept. */
const mostBytes = 16 * 1024 * 1024;

/** What a program has written to `file` from byte `start` on, as text of a bounded length. */
export function readOutput(file: string, start = 0): string {
  const length = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) - start;
  if (length <= 0) return '';
  if (length <= mostBytes) return readFrom(file, start, length).toString();
  // Cut at line ends, so that no part of a secret is left where redaction would not know it.
  const head = readFrom(file, start, mostBytes / 2).toString();
  const tail = readFrom(file, -mostBytes / 2).toString();
  return `${head.slice(0, head.lastIndexOf('\n') + 1)}[about ${length - mostBytes} bytes left out]\n${tail.slice(tail.indexOf('\n') + 1)}`;
}

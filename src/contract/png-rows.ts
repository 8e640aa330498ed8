// Windows are mostly flat, so each row of our PNGs is stored as its difference from the one above.
import type { Frame } from './backend';
import type { Bitmap } from './bitmap';
import { wordsOf } from './frames';
import type { Size } from './geometry';

const upFilter = 2;
const opaque = 0xff << 24;
const adlerModulus = 65_521;

/** The two halves of the Adler-32 of some bytes, had both started at 0. */
export interface Checksum {
  length: number;
  low: number;
  high: number;
}

export function strideOf({ width }: Size): number {
  return width * 3 + 1;
}

/** Fills `rows` with the frame's rows from `top` on, as PNG stores them. */
export function filterRows(frame: Frame, top: number, rows: Buffer): Checksum {
  const { width, pixels } = frame;
  const [stride, words, bytes] = [strideOf(frame), wordsOf(frame), width * 4];
  const checksum = { length: 0, low: 0, high: 0 };
  const rowAt = (y: number): Int32Array => (y < 0 ? new Int32Array(width) : words.subarray(y * width, (y + 1) * width));
  rows.fill(0);
  for (let y = top, start = 0; start < rows.length; y++, start += stride) {
    rows[start] = upFilter;
    append(checksum, { length: stride, low: upFilter, high: upFilter * stride });
    if (y === 0 || pixels.compare(pixels, (y - 1) * bytes, y * bytes, y * bytes, (y + 1) * bytes) !== 0)
      subtract(rowAt(y), rowAt(y - 1), rows, start + 1, checksum);
  }
  return checksum;
}

/** Writes over the zeros that `checksum` ends with. Zeros add nothing to it, so only what differs is summed. */
function subtract(row: Int32Array, above: Int32Array, rows: Buffer, start: number, checksum: Checksum): void {
  let [low, high] = [0, 0];
  for (let x = 0; x < row.length; x++) {
    const pixel = row[x]!;
    const other = above[x]!;
    if (pixel === other) continue;
    const place = start + x * 3;
    const red = (rows[place] = ((pixel >> 16) - (other >> 16)) & 0xff);
    const green = (rows[place + 1] = ((pixel >> 8) - (other >> 8)) & 0xff);
    const blue = (rows[place + 2] = (pixel - other) & 0xff);
    low += red + green + blue;
    high += (red + green + blue) * 3 * (row.length - x) - green - 2 * blue;
  }
  append(checksum, { length: 0, low, high });
}

function append(checksum: Checksum, next: Checksum): void {
  checksum.high = (checksum.high + next.high + next.length * checksum.low) % adlerModulus;
  checksum.low = (checksum.low + next.low) % adlerModulus;
  checksum.length += next.length;
}

/** The Adler-32 of all the parts, one after the other, as zlib stores it. */
export function joinChecksums(parts: Checksum[]): Buffer {
  const whole = { length: 0, low: 1, high: 0 };
  for (const part of parts) append(whole, part);
  return Buffer.of(whole.high >> 8, whole.high, whole.low >> 8, whole.low);
}

export function unfilterRows({ width, height }: Size, rows: Buffer): Bitmap {
  const stride = strideOf({ width, height });
  const words = new Int32Array(width * height).fill(opaque, 0, width);
  const zeros = Buffer.alloc(stride - 1);
  for (let y = 0; y < height; y++) {
    if (y > 0) words.copyWithin(y * width, (y - 1) * width, y * width);
    if (zeros.compare(rows, y * stride + 1, (y + 1) * stride) !== 0)
      add(words.subarray(y * width, (y + 1) * width), rows, y * stride + 1);
  }
  return { width, height, data: Buffer.from(words.buffer) };
}

function add(row: Int32Array, rows: Buffer, start: number): void {
  for (let x = 0, place = start; x < row.length; x++, place += 3) {
    const change = rows[place]! | (rows[place + 1]! << 8) | (rows[place + 2]! << 16);
    if (change === 0) continue;
    // Red and blue are added apart from green, so that no carry reaches a neighbour.
    const outer = ((row[x]! & 0xff00ff) + (change & 0xff00ff)) & 0xff00ff;
    row[x] = opaque | outer | (((row[x]! & 0xff00) + (change & 0xff00)) & 0xff00);
  }
}

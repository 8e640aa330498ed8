import { promisify } from 'node:util';
import { constants, crc32, deflate, inflateSync } from 'node:zlib';
import type { Frame } from './backend';
import type { Bitmap } from './bitmap';
import type { Size } from './geometry';

const compress = promisify(deflate);
const signature = Buffer.from('89504e470d0a1a0a', 'hex');
const [trueColor, upFilter] = [2, 2];

/**
 * Windows are mostly flat, so each row is stored as its difference from the one above. The fastest level of
 * compression then does nearly as well as any.
 */
export const fastest = { level: constants.Z_BEST_SPEED };

/** New memory costs more than the work that is done in it. */
let spare: Buffer | undefined;

/** Encodes a frame, compressing off the event loop. */
export async function encodePng(frame: Frame): Promise<Buffer> {
  const length = strideOf(frame) * frame.height;
  const memory = spare && spare.length >= length ? spare.fill(0, 0, length) : Buffer.alloc(length);
  spare = undefined;
  filterRows(frame, 0, frame.height, memory);
  const data = await compress(memory.subarray(0, length), { ...fastest, chunkSize: 256 * 1024 });
  spare = memory;
  return assemblePng(frame, dataChunk(data));
}

/** Decodes what `encodePng` gave, and nothing else, in a fraction of the time that a decoder of every PNG takes. */
export function decodeOwnPng(png: Buffer): Bitmap {
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const stride = strideOf({ width, height });
  const rows = inflateSync(png.subarray(41, 41 + png.readUInt32BE(33)), { chunkSize: stride * height + 64 });
  const words = new Int32Array(width * height);
  const opaque = 0xff << 24;
  for (let y = 0, at = 0; y < height; y++) {
    for (let place = y * stride + 1; place < (y + 1) * stride; place += 3, at++) {
      const above = y === 0 ? 0 : words[at - width]!;
      const red = (above + rows[place]!) & 0xff;
      const green = ((above >> 8) + rows[place + 1]!) & 0xff;
      const blue = ((above >> 16) + rows[place + 2]!) & 0xff;
      words[at] = opaque | (blue << 16) | (green << 8) | red;
    }
  }
  return { width, height, data: Buffer.from(words.buffer) };
}

export function strideOf({ width }: Size): number {
  return width * 3 + 1;
}

/** Writes rows `from` up to `to` as PNG stores them into `rows`, which must hold zeros. */
export function filterRows(frame: Frame, from: number, to: number, rows: Buffer): void {
  const { width, height, pixels } = frame;
  const stride = strideOf(frame);
  const words = new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
  for (let y = from, start = 0; y < to; y++, start += stride) {
    rows[start] = upFilter;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const pixel = words[at]!;
      const above = y === 0 ? 0 : words[at - width]!;
      if (pixel === above) continue;
      const place = start + 1 + x * 3;
      rows[place] = (pixel >> 16) - (above >> 16);
      rows[place + 1] = (pixel >> 8) - (above >> 8);
      rows[place + 2] = pixel - above;
    }
  }
}

/** A piece of the compressed rows. */
export function dataChunk(data: Buffer): Buffer[] {
  return chunk('IDAT', data);
}

export function assemblePng({ width, height }: Size, data: Buffer[]): Buffer {
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, trueColor, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([signature, ...chunk('IHDR', header), ...data, ...chunk('IEND', Buffer.alloc(0))]);
}

function chunk(type: string, data: Buffer): Buffer[] {
  const head = Buffer.from(`\0\0\0\0${type}`, 'latin1');
  head.writeUInt32BE(data.length);
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(data.length > 0 ? crc32(data, crc32(type)) : crc32(type));
  return [head, data, checksum];
}

import { promisify } from 'node:util';
import { constants, crc32, deflate, deflateSync, inflateSync } from 'node:zlib';
import type { Frame } from './backend';
import type { Bitmap } from './bitmap';
import type { Size } from './geometry';
import { returnMemory, takeMemory } from './memory';
import { type Checksum, filterRows, joinChecksums, strideOf, unfilterRows } from './png-rows';

const compress = promisify(deflate);
const signature = Buffer.from('89504e470d0a1a0a', 'hex');
const trueColor = 2;
const zlibHeader = Buffer.of(0x78, 0x01);
const lastBlock = Buffer.of(0x03, 0x00);

/**
 * On filtered rows, the fastest level does nearly as well as any. A flush leaves the stream open, and ends on a whole
 * byte: such pieces can be joined.
 */
const joinable = { level: constants.Z_BEST_SPEED, finishFlush: constants.Z_SYNC_FLUSH };
/** Fewer bytes than this are not worth a thread of their own. */
const [leastPerPiece, mostPieces] = [300_000, 4];

/** Some rows of a picture, compressed by themselves. */
export interface Piece {
  chunk: Buffer[];
  checksum: Checksum;
}

/** Encodes a frame. Each piece is compressed off the event loop while the next is filtered. */
export async function encodePng(frame: Frame): Promise<Buffer> {
  const [stride, { height }] = [strideOf(frame), frame];
  const memory = takeMemory(stride * height);
  const step = Math.ceil(Math.max(leastPerPiece / stride, height / mostPieces));
  const pieces = await Promise.all(
    Array.from({ length: Math.ceil(height / step) }, async (_, index) => {
      const rows = memory.subarray(index * step * stride, Math.min(height, (index + 1) * step) * stride);
      const checksum = filterRows(frame, index * step, rows);
      return pieceOf(await compress(rows, { ...joinable, chunkSize: 128 * 1024 }), checksum);
    }),
  );
  returnMemory(memory);
  return assemblePng(frame, pieces);
}

/** Encodes as many rows, from `top` on, as fit into `memory`, which should be a few. */
export function encodeRows(frame: Frame, top: number, memory: Buffer): Piece {
  const checksum = filterRows(frame, top, memory);
  return pieceOf(deflateSync(memory, { ...joinable, memLevel: 5, chunkSize: 2048 }), checksum);
}

export function assemblePng({ width, height }: Size, pieces: Piece[]): Buffer {
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, trueColor, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    signature,
    ...chunkOf('IHDR', header),
    ...chunkOf('IDAT', zlibHeader),
    ...pieces.flatMap(({ chunk }) => chunk),
    ...chunkOf('IDAT', Buffer.concat([lastBlock, joinChecksums(pieces.map(({ checksum }) => checksum))])),
    ...chunkOf('IEND', Buffer.alloc(0)),
  ]);
}

/** Decodes what `assemblePng` gave, and nothing else, in a fraction of the time that a decoder of every PNG takes. */
export function decodeOwnPng(png: Buffer): Bitmap {
  const size = { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
  const data: Buffer[] = [];
  // After the header, only the last chunk is not data, and it is empty.
  for (let at = 33; at < png.length; at += data.at(-1)!.length + 12)
    data.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  return unfilterRows(size, inflateSync(Buffer.concat(data), { chunkSize: strideOf(size) * size.height + 64 }));
}

function pieceOf(stream: Buffer, checksum: Checksum): Piece {
  return { chunk: chunkOf('IDAT', stream.subarray(zlibHeader.length)), checksum };
}

function chunkOf(type: string, data: Buffer): Buffer[] {
  const head = Buffer.from(`\0\0\0\0${type}`, 'latin1');
  head.writeUInt32BE(data.length);
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(data.length > 0 ? crc32(data, crc32(type)) : crc32(type));
  return [head, data, checksum];
}

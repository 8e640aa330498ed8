import { promisify } from 'node:util';
import { constants, crc32, deflate } from 'node:zlib';
import type { Frame } from './backend';

const compress = promisify(deflate);
const signature = Buffer.from('89504e470d0a1a0a', 'hex');
const [trueColor, upFilter] = [2, 2];

/**
 * Encodes a frame, compressing off the event loop. Windows are mostly flat, so each row is stored as its difference
 * from the one above and the result as runs: several times faster than a general encoder, and about as small.
 */
export async function encodePng({ width, height, pixels }: Frame): Promise<Buffer> {
  const stride = width * 3 + 1;
  const rows = Buffer.alloc(stride * height);
  const words = new Uint32Array(pixels.buffer, pixels.byteOffset, width * height);
  for (let y = 0; y < height; y++) {
    rows[y * stride] = upFilter;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const pixel = words[at]!;
      const above = y === 0 ? 0 : words[at - width]!;
      if (pixel === above) continue;
      const to = y * stride + 1 + x * 3;
      rows[to] = (pixel >> 16) - (above >> 16);
      rows[to + 1] = (pixel >> 8) - (above >> 8);
      rows[to + 2] = pixel - above;
    }
  }
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, trueColor, 0, 0, 0);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const data = await compress(rows, { level: 1, strategy: constants.Z_RLE, chunkSize: 256 * 1024 });
  return Buffer.concat([
    signature,
    ...chunk('IHDR', header),
    ...chunk('IDAT', data),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer[] {
  const head = Buffer.from(`\0\0\0\0${type}`, 'latin1');
  head.writeUInt32BE(data.length);
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(data.length > 0 ? crc32(data, crc32(type)) : crc32(type));
  return [head, data, checksum];
}

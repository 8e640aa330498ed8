import { PNG } from 'pngjs';
import type { Size } from './geometry';
import { messageOf, Refusal } from './refusal';

/** More than an 8K screen has. */
const mostPixels = 36_000_000;
const start = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
const end = Buffer.from('\0\0\0\0IEND\xae\x42\x60\x82', 'latin1');

/** Four bytes for each pixel, in the order red, green, blue, alpha. */
export interface Bitmap extends Size {
  data: Buffer;
}

/** Decodes a user's PNG of any kind. `what` names it in a refusal. */
export function decodePng(png: Buffer, what: string): Bitmap {
  const refusal = (why: string): Refusal => new Refusal('invalid_arguments', `${what} ${why}.`);
  if (png.length < start.length + 8 || !png.subarray(0, start.length).equals(start))
    throw refusal('is not a PNG. Save it as one');
  const [width, height] = [png.readUInt32BE(start.length), png.readUInt32BE(start.length + 4)];
  if (width * height > mostPixels)
    throw refusal(`is ${width}×${height}, and the limit is ${mostPixels / 1e6} million pixels. Cut it smaller`);
  const last = png.lastIndexOf(end);
  if (last < 0) throw refusal('is a PNG that has been cut short. Save it again');
  try {
    // Some editors leave bytes after the end, which viewers ignore.
    return PNG.sync.read(png.subarray(0, last + end.length));
  } catch (error) {
    throw refusal(`is a damaged PNG (${messageOf(error)}). Save it again`);
  }
}

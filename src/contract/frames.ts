import type { Frame } from './backend';
import { intersect, type Rect } from './geometry';

/** A frame's pixels as 0x??RRGGBB, in the same memory. */
export function wordsOf({ width, height, pixels }: Frame): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
}

/** A copy of as much of `wanted` as is in the frame. */
export function crop(frame: Frame, wanted: Rect): Frame {
  const { x = 0, y = 0, width = 0, height = 0 } = intersect({ ...frame, x: 0, y: 0 }, wanted) ?? {};
  const pixels = Buffer.allocUnsafeSlow(width * height * 4);
  for (let row = 0; row < height; row++) {
    const from = ((y + row) * frame.width + x) * 4;
    frame.pixels.copy(pixels, row * width * 4, from, from + width * 4);
  }
  return { width, height, pixels };
}

import type { Frame } from '../../contract/backend';
import type { Size } from '../../contract/geometry';
import type { Canvas } from './canvas';

/** A picture as H.264 wants it: BT.601 in three planes, the two for colour at half the size, with even sides. */
export class YuvImage implements Size {
  readonly width: number;
  readonly height: number;
  readonly data: Buffer;

  constructor({ width, height, allocate }: Canvas) {
    this.width = width + (width % 2);
    this.height = height + (height % 2);
    this.data = allocate(this.width * this.height * 1.5);
  }

  /** Converts the rows from `top`, which is even, up to `bottom`. An odd side gets its last pixels twice. */
  convert(frame: Frame, top: number, bottom: number): void {
    const { width, height, data } = this;
    const words = new Uint32Array(frame.pixels.buffer, frame.pixels.byteOffset, frame.width * frame.height);
    const quarter = (width * height) / 4;
    let [flat, flatLuma, u, v] = [-1, 0, 0, 0];
    for (let y = top; y < bottom; y += 2) {
      const upper = y * frame.width;
      const lower = Math.min(y + 1, frame.height - 1) * frame.width;
      for (let x = 0, at = y * width, color = 4 * quarter + at / 4; x < width; x += 2, at += 2, color++) {
        const right = x + 1 < frame.width ? x + 1 : x;
        const a = words[upper + x]! & 0xffffff;
        const b = words[upper + right]! & 0xffffff;
        const c = words[lower + x]! & 0xffffff;
        const d = words[lower + right]! & 0xffffff;
        // Most of a window is runs of one colour.
        if (a === flat && b === flat && c === flat && d === flat) {
          data[at] = data[at + 1] = data[at + width] = data[at + width + 1] = flatLuma;
        } else {
          data[at] = flatLuma = lumaOf(a);
          data[at + 1] = lumaOf(b);
          data[at + width] = lumaOf(c);
          data[at + width + 1] = lumaOf(d);
          const mean = meanOf(meanOf(a, b), meanOf(c, d));
          u = blueOf(mean);
          v = redOf(mean);
          flat = a === b && a === c && a === d ? a : -1;
        }
        data[color] = u;
        data[color + quarter] = v;
      }
    }
  }

  /** `color` is 0xRRGGBB. */
  plot(x: number, y: number, color: number): void {
    const { width, height, data } = this;
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    const at = width * height + (y >> 1) * (width >> 1) + (x >> 1);
    data[y * width + x] = lumaOf(color);
    data[at] = blueOf(color);
    data[at + (width * height) / 4] = redOf(color);
  }
}

function meanOf(a: number, b: number): number {
  return (a & b) + (((a ^ b) & 0xfefefe) >> 1);
}

function lumaOf(color: number): number {
  return ((66 * (color >> 16) + 129 * ((color >> 8) & 255) + 25 * (color & 255) + 128) >> 8) + 16;
}

function blueOf(color: number): number {
  return ((112 * (color & 255) - 38 * (color >> 16) - 74 * ((color >> 8) & 255) + 128) >> 8) + 128;
}

function redOf(color: number): number {
  return ((112 * (color >> 16) - 94 * ((color >> 8) & 255) - 18 * (color & 255) + 128) >> 8) + 128;
}

import type { Frame, Patch } from '../../contract/backend';
import { intersect, type Size } from '../../contract/geometry';

/** Pictures and video are made anew only in the bands of rows that have changed. */
const bandHeight = 16;

export interface Band {
  top: number;
  bottom: number;
  /** Grows when a row of the band changes, or the row just above it. */
  revision: number;
}

/** A copy of the screen. */
export class Canvas implements Frame {
  readonly width: number;
  readonly height: number;
  readonly pixels: Buffer;
  readonly bands: Band[];

  /** `allocate` gives zeroed memory, for this and for whatever is made from it. */
  constructor(
    { width, height }: Size,
    readonly allocate = (bytes: number): Buffer => Buffer.alloc(bytes),
  ) {
    this.width = width;
    this.height = height;
    this.pixels = allocate(width * height * 4);
    this.bands = Array.from({ length: Math.ceil(height / bandHeight) }, (_, index) => ({
      top: index * bandHeight,
      bottom: Math.min((index + 1) * bandHeight, height),
      revision: 0,
    }));
  }

  paint(patch: Patch): void {
    const area = intersect({ x: 0, y: 0, width: this.width, height: this.height }, patch);
    if (!area) return;
    // A Buffer arrives from another thread as a plain Uint8Array.
    const source = Buffer.from(patch.pixels.buffer, patch.pixels.byteOffset, patch.pixels.byteLength);
    const length = area.width * 4;
    for (let y = area.y; y < area.y + area.height; y++) {
      const from = ((y - patch.y) * patch.width + area.x - patch.x) * 4;
      const to = (y * this.width + area.x) * 4;
      if (source.compare(this.pixels, to, to + length, from, from + length) === 0) continue;
      source.copy(this.pixels, to, from, from + length);
      this.bands[Math.floor(y / bandHeight)]!.revision++;
      if (y + 1 < this.height) this.bands[Math.floor((y + 1) / bandHeight)]!.revision++;
    }
  }
}

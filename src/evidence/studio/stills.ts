import { assemblePng, encodeRows, type Piece } from '../../contract/png';
import { strideOf } from '../../contract/png-rows';
import type { Band, Canvas } from './canvas';

/** PNGs of a canvas. Each band is compressed by itself and kept, so that a picture costs only what has changed. */
export class Stills {
  readonly #canvas: Canvas;
  readonly #rows: Buffer;
  readonly #pieces = new Map<Band, Piece & { revision: number }>();
  #latest: Buffer | undefined;

  constructor(canvas: Canvas) {
    this.#canvas = canvas;
    this.#rows = Buffer.alloc(strideOf(canvas) * canvas.bands[0]!.bottom);
  }

  png(): Buffer {
    const canvas = this.#canvas;
    const changed = canvas.bands.filter((band) => this.#pieces.get(band)?.revision !== band.revision);
    if (this.#latest && changed.length === 0) return this.#latest;
    for (const band of changed) {
      const rows = this.#rows.subarray(0, strideOf(canvas) * (band.bottom - band.top));
      this.#pieces.set(band, { ...encodeRows(canvas, band.top, rows), revision: band.revision });
    }
    return (this.#latest = assemblePng(canvas, [...this.#pieces.values()]));
  }
}

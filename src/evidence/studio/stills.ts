import { constants, deflateSync } from 'node:zlib';
import { assemblePng, fastest, dataChunk, filterRows, strideOf } from '../../contract/png';
import type { Band, Canvas } from './canvas';

const adlerModulus = 65_521;
const zlibHeader = Buffer.of(0x78, 0x01);
const lastBlock = Buffer.of(0x03, 0x00);

interface Piece {
  revision: number;
  chunk: Buffer[];
  /** The length and the two halves of the Adler-32 of what was compressed. */
  length: number;
  low: number;
  high: number;
}

/** PNGs of a canvas. Each band is compressed by itself and kept, so that a picture costs only what has changed. */
export class Stills {
  readonly #canvas: Canvas;
  readonly #rows: Buffer;
  readonly #pieces = new Map<Band, Piece>();
  #latest: Buffer | undefined;

  constructor(canvas: Canvas) {
    this.#canvas = canvas;
    this.#rows = Buffer.alloc(strideOf(canvas) * canvas.bands[0]!.bottom);
  }

  png(): Buffer {
    const changed = this.#canvas.bands.filter((band) => this.#pieces.get(band)?.revision !== band.revision);
    if (this.#latest && changed.length === 0) return this.#latest;
    for (const band of changed) this.#pieces.set(band, this.#compress(band));
    const pieces = [...this.#pieces.values()];
    return (this.#latest = assemblePng(this.#canvas, [
      ...dataChunk(zlibHeader),
      ...pieces.flatMap(({ chunk }) => chunk),
      ...dataChunk(Buffer.concat([lastBlock, checksumOf(pieces)])),
    ]));
  }

  #compress({ top, bottom, revision }: Band): Piece {
    const rows = this.#rows.subarray(0, strideOf(this.#canvas) * (bottom - top)).fill(0);
    filterRows(this.#canvas, top, bottom, rows);
    // A flush leaves the stream open, and ends on a whole byte: such pieces can be joined.
    const stream = deflateSync(rows, { ...fastest, memLevel: 5, chunkSize: 2048, finishFlush: constants.Z_SYNC_FLUSH });
    let [low, high] = [1, 0];
    for (let at = 0; at < rows.length;) {
      // The longest run in which the sums stay small integers.
      for (const end = Math.min(at + 2048, rows.length); at < end; at++) high += low += rows[at]!;
      low %= adlerModulus;
      high %= adlerModulus;
    }
    return { revision, chunk: dataChunk(stream.subarray(zlibHeader.length)), length: rows.length, low, high };
  }
}

/** The Adler-32 of all the pieces, one after the other. */
function checksumOf(pieces: Piece[]): Buffer {
  let [low, high] = [1, 0];
  for (const piece of pieces) {
    high = (high + piece.high + piece.length * (low + adlerModulus - 1)) % adlerModulus;
    low = (low + piece.low + adlerModulus - 1) % adlerModulus;
  }
  return Buffer.of(high >> 8, high, low >> 8, low);
}

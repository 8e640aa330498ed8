// Turns lines of a screen into what Tesseract was trained on: large, dark letters on white paper.
import type { Frame } from '../../contract/backend';
import { wordsOf } from '../../contract/frames';
import { intersect, type Rect, type Size } from '../../contract/geometry';

/** A letter or two give Tesseract no context, and are misread at one size or another, so they are shown at several. */
const lineHeights = { long: [40], short: [28, 34, 40] };
const margin = 12;

export interface Page extends Size {
  grey: Buffer;
  /** Where a box of the page is in the line that it was made from. */
  inLine(box: Rect): Rect | undefined;
}

export function pagesOf(line: Frame): Page[] {
  const ink = inkOf(line);
  eraseCaret(ink, line);
  return lineHeights[line.width < 2 * line.height ? 'short' : 'long'].map((height) => pageOf(line, ink, height));
}

function pageOf(line: Size, ink: Uint8Array, lineHeight: number): Page {
  const scale = Math.min(4, lineHeight / line.height);
  const [width, height] = [line.width, line.height].map((size) => Math.ceil(size * scale) + 2 * margin) as [
    number,
    number,
  ];
  const inkAt = (x: number, y: number): number =>
    x >= 0 && y >= 0 && x < line.width && y < line.height ? ink[y * line.width + x]! : 0;
  const grey = Buffer.alloc(width * height);
  for (let row = 0; row < height; row++) {
    const exactY = (row - margin + 0.5) / scale - 0.5;
    const y = Math.floor(exactY);
    for (let column = 0; column < width; column++) {
      const exactX = (column - margin + 0.5) / scale - 0.5;
      const x = Math.floor(exactX);
      const upper = inkAt(x, y) + (inkAt(x + 1, y) - inkAt(x, y)) * (exactX - x);
      const lower = inkAt(x, y + 1) + (inkAt(x + 1, y + 1) - inkAt(x, y + 1)) * (exactX - x);
      grey[row * width + column] = 255 - upper - (lower - upper) * (exactY - y);
    }
  }
  const inLine = (box: Rect): Rect | undefined =>
    intersect(
      { x: 0, y: 0, width: line.width, height: line.height },
      {
        x: Math.floor((box.x - margin) / scale),
        y: Math.floor((box.y - margin) / scale),
        width: Math.ceil(box.width / scale),
        height: Math.ceil(box.height / scale),
      },
    );
  return { width, height, grey, inLine };
}

/** How far each pixel is from the background, which is the commonest colour around the line, from 0 to 255. */
function inkOf(line: Frame): Uint8Array {
  const { width, height, pixels } = line;
  const counts = new Map<number, number>();
  for (const [at, word] of wordsOf(line).entries()) {
    const onRim = at < width || at >= width * (height - 1) || (at + 1) % width < 2;
    if (onRim) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const [background] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const distances = Uint16Array.from({ length: width * height }, (_, at) => {
    const off = (channel: number): number =>
      Math.abs(pixels[at * 4 + channel]! - ((background >> (channel * 8)) & 255));
    return off(0) + off(1) + off(2);
  });
  const farthest = distances.reduce((a, b) => Math.max(a, b), 1);
  return Uint8Array.from(distances, (distance) => (distance * 255) / farthest);
}

/** A caret spoils the letter that it touches. It is a thin bar that reaches both above and below all the rest. */
function eraseCaret(ink: Uint8Array, { width, height }: Size): void {
  const columns = Array.from({ length: width }, (_, x) => {
    const rows = Array.from({ length: height }, (__, y) => y).filter((y) => ink[y * width + x]! > 96);
    return { x, top: rows[0] ?? height, bottom: rows.at(-1) ?? 0, inked: rows.length };
  });
  const top = Math.min(...columns.map((column) => column.top));
  const bottom = Math.max(...columns.map((column) => column.bottom));
  const tallest = columns.filter((column) => column.top === top || column.bottom === bottom);
  const alone = columns.every((column) => column.inked === 0 || tallest.includes(column));
  if (alone || tallest.length > 2 || tallest.some(({ inked }) => inked <= bottom - top)) return;
  for (const { x } of tallest) for (let y = 0; y < height; y++) ink[y * width + x] = 0;
}

/** An uncompressed TIFF, the one format with many pages that Tesseract reads from a pipe. */
export function tiffOf(pages: Page[]): Buffer {
  const parts: Buffer[] = [Buffer.from('II*\0\x08\0\0\0', 'latin1')];
  let offset = 8;
  for (const [index, { width, height, grey }] of pages.entries()) {
    const directory = Buffer.alloc(2 + 8 * 12 + 4);
    const [start, padding] = [offset + directory.length, grey.length % 2];
    // Width, height, bits for a pixel, no compression, zero is black, and the place, rows and size of the one strip.
    const tags = { 256: width, 257: height, 258: 8, 259: 1, 262: 1, 273: start, 278: height, 279: grey.length };
    let at = directory.writeUInt16LE(8);
    for (const [tag, value] of Object.entries(tags)) {
      const [long, count] = [4, 1];
      at = directory.writeUInt16LE(long, directory.writeUInt16LE(Number(tag), at));
      at = directory.writeUInt32LE(value, directory.writeUInt32LE(count, at));
    }
    offset = start + grey.length + padding;
    directory.writeUInt32LE(index < pages.length - 1 ? offset : 0, at);
    parts.push(directory, grey, Buffer.alloc(padding));
  }
  return Buffer.concat(parts);
}

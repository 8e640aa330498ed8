import type { Point } from '../../contract/geometry';
import type { PointerMark } from './protocol';
import type { YuvImage } from './yuv';

/** How long a click stays marked. */
const markMs = 500;
const markColor = 0xff2020;
const arrowColors: Record<string, number> = { '#': 0x000000, o: 0xffffff };
const arrow = [
  '#',
  '##',
  '#o#',
  '#oo#',
  '#ooo#',
  '#oooo#',
  '#ooooo#',
  '#oooooo#',
  '#ooooooo#',
  '#oooooooo#',
  '#ooooooooo#',
  '#oooooo#####',
  '#ooo#oo#',
  '#oo##oo#',
  '#o#  #oo#',
  '##   #oo#',
  '#     #oo#',
  '      #oo#',
  '       ##',
];

/** Draws the pointer, a ring where it was pressed, and dots along a drag. */
export class PointerOverlay {
  #at: Point | undefined;
  #marks: (PointerMark & { ring: boolean })[] = [];

  /** Gives whether it looks different now. */
  advance(offsetMs: number, steps: PointerMark[]): boolean {
    const before = this.#marks.length;
    this.#marks = this.#marks.filter((mark) => offsetMs - mark.offsetMs < markMs);
    for (const step of steps) {
      if (step.pressed) this.#marks.push({ ...step, ring: step.x === this.#at?.x && step.y === this.#at.y });
      this.#at = step;
    }
    return steps.length > 0 || this.#marks.length !== before;
  }

  draw(image: YuvImage): void {
    for (const mark of this.#marks) drawRing(image, mark, mark.ring ? 11 : 0, mark.ring ? 15 : 3);
    const at = this.#at;
    if (!at) return;
    for (const [y, row] of arrow.entries()) {
      for (let x = 0; x < row.length; x++) if (row[x] !== ' ') image.plot(at.x + x, at.y + y, arrowColors[row[x]!]!);
    }
  }
}

function drawRing(image: YuvImage, at: Point, inner: number, outer: number): void {
  for (let y = -outer; y <= outer; y++) {
    for (let x = -outer; x <= outer; x++) {
      const distance = Math.hypot(x, y);
      if (distance >= inner && distance <= outer) image.plot(at.x + x, at.y + y, markColor);
    }
  }
}

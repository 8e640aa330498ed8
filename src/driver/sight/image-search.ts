import type { Frame } from '../../contract/backend';
import { wordsOf } from '../../contract/frames';
import { type Point, type Rect, translate } from '../../contract/geometry';
import { Refusal } from '../../contract/refusal';
import { anything, type Template } from './template';

const mostMatches = 100_000;
/** About a second's work, during which nothing else in this process runs. */
const mostComparisons = 300_000_000;
const mostWitnesses = 8;
const onward = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

function differ(a: number, b: number, tolerance: number): boolean {
  return (
    Math.abs((a & 255) - (b & 255)) > tolerance ||
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) > tolerance ||
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)) > tolerance
  );
}

/** The last pixel of the template that disagrees with the frame when its corner is at `corner`, or -1. */
function lastMismatch(words: Int32Array, stride: number, corner: number, template: Template): number {
  const { width, height, colors, tolerance } = template;
  for (let row = height - 1, index = colors.length - 1; row >= 0; row--) {
    const start = corner + row * stride;
    for (let at = start + width - 1; at >= start; at--, index--) {
      const color = colors[index]!;
      if (color !== (words[at]! & 0xffffff) && color !== anything && differ(color, words[at]!, tolerance)) return index;
    }
  }
  return -1;
}

function isInside(frame: Frame, { width, height }: Template, { x, y }: Point): boolean {
  return x >= 0 && x + width <= frame.width && y + height <= frame.height;
}

export function fitsAt(frame: Frame, template: Template, at: Point): boolean {
  return (
    isInside(frame, template, at) && lastMismatch(wordsOf(frame), frame.width, at.y * frame.width + at.x, template) < 0
  );
}

/**
 * Every place where the template is, in reading order, none overlapping another.
 *
 * One disagreeing pixel rules a place out, so the work is in guessing that pixel. On a repetitive screen it is the same
 * pixel of the template again and again; on a flat one it is the same pixel of the screen that ruled out a neighbour.
 * Both are tried before a place is compared in full.
 */
export function findTemplate(frame: Frame, template: Template): Rect[] {
  const { width, height, colors, rarest, tolerance } = template;
  const [words, stride] = [wordsOf(frame), frame.width];
  const [across, down] = [frame.width - width + 1, frame.height - height + 1];
  if (across < 1 || down < 1) return [];
  const offsetOf = (index: number): number => Math.floor(index / width) * stride + (index % width);
  // Pixels of the template that have ruled a place out, the latest first.
  const offsets = new Int32Array(mostWitnesses).fill(offsetOf(rarest));
  const wanted = new Int32Array(mostWitnesses).fill(colors[rarest]!);
  let witnesses = 1;
  // For each column: the pixel of the screen that last ruled out a place in it, and the first row free of matches.
  const [blameX, blameY] = [new Int32Array(across).fill(-1), new Int32Array(across)];
  const freeFrom = new Int32Array(across);
  const rulesOut = (blameColumn: number, x: number, y: number): boolean => {
    const column = blameX[blameColumn]! - x;
    const row = blameY[blameColumn]! - y;
    if (column < 0 || column >= width || row < 0) return false;
    const color = colors[row * width + column]!;
    return color !== anything && differ(color, words[(y + row) * stride + x + column]!, tolerance);
  };

  const found: Rect[] = [];
  let comparisons = 0;
  for (let y = 0; y < down; y++) {
    places: for (let x = 0, corner = y * stride; x < across; x++, corner++) {
      if (differ(wanted[0]!, words[corner + offsets[0]!]!, tolerance) || freeFrom[x]! > y) continue;
      if (rulesOut(x, x, y)) continue;
      if (x > 0 && rulesOut(x - 1, x, y)) {
        blameX[x] = blameX[x - 1]!;
        blameY[x] = blameY[x - 1]!;
        continue;
      }
      for (let witness = 1; witness < witnesses; witness++) {
        if (differ(wanted[witness]!, words[corner + offsets[witness]!]!, tolerance)) continue places;
      }

      const index = lastMismatch(words, stride, corner, template);
      comparisons += colors.length - index;
      if (comparisons > mostComparisons || found.length > mostMatches) throw tooPlain();
      if (index >= 0) {
        witnesses = Math.min(witnesses + 1, mostWitnesses);
        offsets.copyWithin(1, 0)[0] = offsetOf(index);
        wanted.copyWithin(1, 0)[0] = colors[index]!;
        blameX[x] = x + (index % width);
        blameY[x] = y + Math.floor(index / width);
        continue;
      }
      const best = bestNear(frame, template, { x, y });
      found.push({ ...best, width, height });
      for (let column = Math.max(0, x - width + 1); column < Math.min(across, best.x + width); column++)
        freeFrom[column] = Math.max(freeFrom[column]!, best.y + height);
    }
  }
  return found;
}

/** A soft picture also fits a little before its true place, so a match moves on for as long as a step improves it. */
function bestNear(frame: Frame, template: Template, first: Point): Point {
  let [best, least] = [first, template.plain ? 0 : errorAt(frame, template, first, Infinity)];
  for (let from; from !== best && least > 0;) {
    from = best;
    for (const step of onward) {
      const place = translate(from, step);
      const near = place.x - first.x < template.width && place.y - first.y < template.height;
      const error = near && isInside(frame, template, place) ? errorAt(frame, template, place, least) : least;
      if (error < least && fitsAt(frame, template, place)) [best, least] = [place, error];
    }
  }
  return best;
}

/** The sum of all differences, counted until it reaches `enough`. */
function errorAt(
  { pixels, width: stride }: Frame,
  { width, height, colors }: Template,
  at: Point,
  enough: number,
): number {
  let sum = 0;
  for (let row = 0, index = 0; row < height && sum < enough; row++) {
    for (let byte = ((at.y + row) * stride + at.x) * 4, end = index + width; index < end; index++, byte += 4) {
      const color = colors[index]!;
      if (color === anything) continue;
      sum +=
        Math.abs((color & 255) - pixels[byte]!) +
        Math.abs(((color >> 8) & 255) - pixels[byte + 1]!) +
        Math.abs((color >> 16) - pixels[byte + 2]!);
    }
  }
  return sum;
}

function tooPlain(): Refusal {
  return new Refusal(
    'invalid_arguments',
    'The image is, or nearly is, in too many places to tell them apart. Cut it so that it holds some detail.',
  );
}

// Finds where a picture may hold text. It goes by edges, so light text on dark is found as dark text on light is.
import type { Frame } from '../../contract/backend';
import { type Rect, union } from '../../contract/geometry';
import { leastLineHeight, Marks, mostLineHeight, rightOf, sharedHeight } from './marks';

/** The widest space within a line, in heights of that line. */
const widestSpace = 1.15;

/** The boxes of the lines of text, and of whatever looks like one, in reading order. */
export function findLines(frame: Frame): Rect[] {
  const marks = new Marks(frame);
  const lines: Rect[] = [];
  let open: Rect[] = [];
  for (const mark of marks.letters.sort((a, b) => a.x - b.x)) {
    open = open.filter((line) => mark.x - rightOf(line) <= 3 * line.height + 8);
    const line = open.find((candidate) => continues(candidate, mark) && !marks.isWallBetween(candidate, mark));
    if (line) Object.assign(line, union([line, mark]));
    else for (const list of [lines, open]) list.push(mark);
  }
  const whole = new Set(lines);
  for (const accent of lines.filter(({ height }) => height <= mostLineHeight / 4)) {
    const line = lines.find((candidate) => whole.has(candidate) && wears(candidate, accent));
    if (line && whole.delete(accent)) Object.assign(line, union([line, accent]));
  }
  return inReadingOrder([...whole].filter(({ width, height }) => height >= leastLineHeight && width > 2));
}

function continues(line: Rect, mark: Rect): boolean {
  // Its first letter or two say little about how tall a line is.
  const height =
    line.width <= 2 * Math.min(mark.height, line.height + 8) ? Math.max(line.height, mark.height) : line.height;
  const punctuation = mark.height <= leastLineHeight;
  return (
    sharedHeight(line, mark) >= Math.min(line.height, mark.height) / 3 &&
    mark.height <= Math.min(2 * height, 3 * Math.max(line.height, leastLineHeight)) &&
    (punctuation || mark.height >= line.height / 3) &&
    mark.x - rightOf(line) <= widestSpace * height
  );
}

/** Dots and accents over small letters, and the holes in large ones, start a line of their own. */
function wears(line: Rect, accent: Rect): boolean {
  return (
    accent.height <= line.height / 2 &&
    accent.width <= 3 * accent.height &&
    accent.x >= line.x - 2 &&
    rightOf(accent) <= rightOf(line) + 2 &&
    sharedHeight(line, accent) >= (accent.y < line.y && accent.width <= line.height ? -line.height / 4 : 1)
  );
}

function inReadingOrder(lines: Rect[]): Rect[] {
  const rows: Rect[][] = [];
  for (const line of lines.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && sharedHeight(row[0]!, line) > Math.max(row[0]!.height, line.height) / 3) row.push(line);
    else rows.push([line]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}

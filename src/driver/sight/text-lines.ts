// Finds where a picture may hold text. It goes by edges, so light text on dark is found as dark text on light is.
import type { Frame } from '../../contract/backend';
import { type Rect, union } from '../../contract/geometry';

/** The step in a colour channel, from one pixel to the next, that counts as an edge. */
const leastStep = 36;
const [leastLineHeight, mostLineHeight] = [6, 200];
/** A straight edge of this length is a rule or a border, and would tie together all the letters that touch it. */
const ruleLength = 160;
/** The widest space within a line, in heights of that line. */
const widestSpace = 1.15;

/** The boxes of the lines of text, and of whatever looks like one, in reading order. */
export function findLines(frame: Frame): Rect[] {
  const marks = marksOf(edgesOf(frame), frame.width).sort((a, b) => a.x - b.x);
  const lines: Rect[] = [];
  let open: Rect[] = [];
  for (const mark of marks) {
    open = open.filter((line) => mark.x - rightOf(line) <= 3 * line.height + 8);
    const line = open.find((candidate) => continues(candidate, mark));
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

const rightOf = ({ x, width }: Rect): number => x + width;
const bottomOf = ({ y, height }: Rect): number => y + height;
const sharedHeight = (a: Rect, b: Rect): number => Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);

function continues(line: Rect, mark: Rect): boolean {
  return (
    sharedHeight(line, mark) >= Math.min(line.height, mark.height) / 3 &&
    (mark.height <= 2 * line.height || line.width <= 2 * mark.height) &&
    mark.x - rightOf(line) <= widestSpace * Math.max(line.height, mark.height)
  );
}

/** Dots and accents over small letters start a line of their own. */
function wears(line: Rect, accent: Rect): boolean {
  return (
    accent.height <= line.height / 2 &&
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

/** Marks each pixel that differs from the one to its right or below it, but for those of rules. */
function edgesOf({ width, height, pixels }: Frame): Uint8Array {
  const edges = new Uint8Array(width * height);
  const steps = (a: number, b: number): boolean =>
    Math.abs(pixels[a]! - pixels[b]!) >= leastStep ||
    Math.abs(pixels[a + 1]! - pixels[b + 1]!) >= leastStep ||
    Math.abs(pixels[a + 2]! - pixels[b + 2]!) >= leastStep;
  const markAlong = (start: number, count: number, along: number, across: number): void => {
    for (let index = 0, run = 0, at = start; index <= count; index++, at += along) {
      if (index < count && steps(at * 4, (at + across) * 4)) run++;
      else if (run >= ruleLength) run = 0;
      else for (; run > 0; run--) edges[at - run * along] = 1;
    }
  };
  for (let y = 0; y < height - 1; y++) markAlong(y * width, width, 1, width);
  for (let x = 0; x < width - 1; x++) markAlong(x, height, width, 1);
  return edges;
}

/** The boxes of the connected edges that could be letters. It uses up `edges`. */
function marksOf(edges: Uint8Array, stride: number): Rect[] {
  const shapes: Shape[] = [];
  for (let start = edges.indexOf(1); start >= 0; start = edges.indexOf(1, start)) {
    const members = [start];
    edges[start] = 0;
    let [left, right, top, bottom] = [stride, 0, Math.floor(start / stride), 0];
    for (const at of members) {
      const x = at % stride;
      [left, right, bottom] = [Math.min(left, x), Math.max(right, x), Math.max(bottom, (at - x) / stride)];
      for (let row = at - stride; row <= at + stride; row += stride) {
        for (let next = x > 0 ? row - 1 : row; next <= (x < stride - 1 ? row + 1 : row); next++) {
          if (!edges[next]) continue;
          edges[next] = 0;
          members.push(next);
        }
      }
    }
    const box = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    if (box.height <= mostLineHeight) shapes.push({ box, members });
  }
  return shapes.filter((shape) => !isBorder(shape, shapes, stride)).map(({ box }) => box);
}

interface Shape {
  box: Rect;
  members: number[];
}

/** Whether a shape is the outline of a button or a field, or a piece of one. */
function isBorder({ box, members }: Shape, all: Shape[], stride: number): boolean {
  const { x, y, width, height } = box;
  if (height < 14) return false;
  if (width <= height / 5) return height > 20 && !all.some(({ box: other }) => isLetterBeside(box, other));
  const sides = { top: new Set(), bottom: new Set(), left: new Set(), right: new Set() };
  for (const at of members) {
    const [column, row] = [(at % stride) - x, Math.floor(at / stride) - y];
    if (Math.abs(column - width / 2) < width / 4 && Math.abs(row - height / 2) < height / 4) return false;
    if (row < 2 || row >= height - 2) sides[row < 2 ? 'top' : 'bottom'].add(column);
    if (column < 2 || column >= width - 2) sides[column < 2 ? 'left' : 'right'].add(row);
  }
  const straight = Math.min(sides.top.size, sides.bottom.size) / width;
  const upright = Math.min(sides.left.size, sides.right.size) / height;
  if (width > 1.4 * height || (width > 0.8 * height && Math.min(straight, upright) > 0.6)) return true;
  // What is inside a round button is much smaller than the hole in a letter.
  return all.some(
    ({ box: inner }) =>
      inner.height >= leastLineHeight &&
      inner.y - y > height / 5 &&
      bottomOf(box) - bottomOf(inner) > height / 5 &&
      inner.x > x + 2 &&
      rightOf(inner) < rightOf(box) - 2 &&
      inner.height < height / 2,
  );
}

/** A tall stroke is a letter only among letters of its size. */
function isLetterBeside(stroke: Rect, other: Rect): boolean {
  const gap = Math.max(other.x - rightOf(stroke), stroke.x - rightOf(other));
  return other.width > other.height / 5 && gap < stroke.height && sharedHeight(stroke, other) > 0.6 * stroke.height;
}

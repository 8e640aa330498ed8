import type { Frame } from '../../contract/backend';
import { center, type Rect } from '../../contract/geometry';

/** The step in a colour channel, from one pixel to the next, that counts as an edge. */
const leastStep = 36;
export const [leastLineHeight, mostLineHeight] = [6, 120];
/** A straight edge of this length is a rule anywhere; in a border or a grid, one of the shorter length is too. */
const [ruleLength, sideLength] = [90, 18];
const [blank, edge, wall] = [0, 1, 2];

export const rightOf = ({ x, width }: Rect): number => x + width;
const bottomOf = ({ y, height }: Rect): number => y + height;
export const sharedHeight = (a: Rect, b: Rect): number => Math.min(bottomOf(a), bottomOf(b)) - Math.max(a.y, b.y);

/** Connected edges. */
interface Shape {
  box: Rect;
  members: number[];
}

/** The edges of a picture, sorted into what could be letters and the walls between them: rules, borders and grids. */
export class Marks {
  readonly letters: Rect[] = [];
  readonly #map: Uint8Array;
  readonly #pixels: Buffer;
  readonly #stride: number;

  constructor(frame: Frame) {
    this.#map = edgesOf(frame);
    this.#pixels = frame.pixels;
    this.#stride = frame.width;
    const shapes = this.#takeShapes();
    for (const shape of shapes) {
      const kind = this.#kindOf(shape, shapes);
      if (kind === 'letter') this.letters.push(shape.box);
      else if (kind === 'wall') for (const at of shape.members) this.#map[at] = wall;
      else this.#freeLetters(shape);
    }
    // What is left of a round corner is small, and of a picture large.
    const freed = this.#takeShapes().map(({ box }) => box);
    this.letters.push(...freed.filter(({ width, height }) => width > 2 && height > 7 && height < 2 * sideLength));
  }

  isWallBetween(left: Rect, right: Rect): boolean {
    const row = center(right).y * this.#stride;
    return this.#map.subarray(row + rightOf(left), row + right.x).includes(wall);
  }

  #takeShapes(): Shape[] {
    const [map, stride] = [this.#map, this.#stride];
    const shapes: Shape[] = [];
    for (let start = map.indexOf(edge); start >= 0; start = map.indexOf(edge, start)) {
      const [members, top] = [[start], Math.floor(start / stride)];
      map[start] = blank;
      let [left, right, bottom] = [stride, 0, 0];
      for (const at of members) {
        const x = at % stride;
        [left, right, bottom] = [Math.min(left, x), Math.max(right, x), Math.max(bottom, (at - x) / stride)];
        for (let row = at - stride; row <= at + stride; row += stride) {
          for (let next = x > 0 ? row - 1 : row; next <= (x < stride - 1 ? row + 1 : row); next++) {
            if (map[next] !== edge) continue;
            map[next] = blank;
            members.push(next);
          }
        }
      }
      shapes.push({ box: { x: left, y: top, width: right - left + 1, height: bottom - top + 1 }, members });
    }
    return shapes;
  }

  /** A `box` is a wall that letters may be touching. */
  #kindOf({ box, members }: Shape, all: Shape[]): 'letter' | 'wall' | 'box' {
    const { x, y, width, height } = box;
    if (width < 0.7 * height && height < 3 * sideLength && this.#isWalledIn({ box, members })) return 'wall';
    if (height < 14) return 'letter';
    if (height > mostLineHeight) return 'box';
    if (width <= height / 4 && this.#partsBackgrounds(box)) return 'wall';
    if (width <= height / 4)
      return height <= 20 || all.some((other) => isLetterBeside(box, other.box)) ? 'letter' : 'box';
    const sides = { top: new Set(), bottom: new Set(), left: new Set(), right: new Set() };
    let hollow = true;
    for (const at of members) {
      const [column, row] = [(at % this.#stride) - x, Math.floor(at / this.#stride) - y];
      hollow &&= Math.abs(column - width / 2) >= width / 4 || Math.abs(row - height / 2) >= height / 4;
      if (row < 2 || row >= height - 2) sides[row < 2 ? 'top' : 'bottom'].add(column);
      if (column < 2 || column >= width - 2) sides[column < 2 ? 'left' : 'right'].add(row);
    }
    const across = Math.min(sides.top.size, sides.bottom.size) / width;
    const squareness =
      width > 0.8 * height ? Math.min(across, Math.min(sides.left.size, sides.right.size) / height) : 0;
    if (!hollow) return squareness > 0.9 && height > sideLength ? 'box' : 'letter';
    return width > 1.4 * height || squareness > 0.6 || all.some((other) => isLabelIn(box, other.box))
      ? 'wall'
      : 'letter';
  }

  /** A letter has the same colour on both sides. */
  #partsBackgrounds(box: Rect): boolean {
    const left = center(box).y * this.#stride + box.x;
    return isStep(this.#pixels, left, left + box.width);
  }

  /** The end of a wide field is left over between its top and its bottom, which are rules. */
  #isWalledIn({ box, members }: Shape): boolean {
    const touchesWallIn = (row: number): boolean =>
      members.some(
        (at) =>
          Math.abs(Math.floor(at / this.#stride) - row) <= 1 &&
          [-1, 1, -this.#stride, this.#stride].some((step) => this.#map[at + step] === wall),
      );
    return box.height > 10 && touchesWallIn(box.y) && touchesWallIn(bottomOf(box) - 1);
  }

  /** Makes walls of a shape's straight lines, and puts back the rest. */
  #freeLetters({ members }: Shape): void {
    const map = this.#map;
    for (const at of members) map[at] = edge;
    for (const step of [1, this.#stride]) {
      for (const start of members.filter((at) => !map[at - step])) {
        let end = start;
        while (map[end]) end += step;
        if ((end - start) / step >= sideLength) for (let at = start; at < end; at += step) map[at] = wall;
      }
    }
  }
}

function isStep(pixels: Buffer, a: number, b: number): boolean {
  return (
    Math.abs(pixels[a * 4]! - pixels[b * 4]!) >= leastStep ||
    Math.abs(pixels[a * 4 + 1]! - pixels[b * 4 + 1]!) >= leastStep ||
    Math.abs(pixels[a * 4 + 2]! - pixels[b * 4 + 2]!) >= leastStep
  );
}

/** Marks each pixel that differs from the one to its right or below it. */
function edgesOf({ width, height, pixels }: Frame): Uint8Array {
  const map = new Uint8Array(width * height);
  const markAlong = (start: number, count: number, along: number, across: number): void => {
    for (let index = 0, run = 0, at = start; index <= count; index++, at += along) {
      if (index < count && isStep(pixels, at, at + across)) run++;
      else for (const kind = run >= ruleLength ? wall : edge; run > 0; run--) map[at - run * along] ||= kind;
    }
  };
  for (let y = 0; y < height - 1; y++) markAlong(y * width, width, 1, width);
  for (let x = 0; x < width - 1; x++) markAlong(x, height, width, 1);
  return map;
}

/** A tall stroke is a letter only among letters of its size. */
function isLetterBeside(stroke: Rect, other: Rect): boolean {
  const gap = Math.max(other.x - rightOf(stroke), stroke.x - rightOf(other));
  const alike = other.height < 2 * stroke.height && sharedHeight(stroke, other) > 0.6 * stroke.height;
  return alike && other.width > other.height / 4 && gap < stroke.height;
}

/** The label of a round button is much smaller than the hole in a letter. */
function isLabelIn(ring: Rect, inner: Rect): boolean {
  const clearance = Math.min(inner.y - ring.y, bottomOf(ring) - bottomOf(inner));
  const small = inner.height >= leastLineHeight && inner.height < ring.height / 2;
  return small && clearance > ring.height / 5 && inner.x > ring.x + 2 && rightOf(inner) < rightOf(ring) - 2;
}

import { center, contains, type Point, type Rect } from '../contract/geometry';

// The widest of the toolkits' limits for counting presses as one series. GTK 3 looks back two presses, and twice as long.
const seriesMs = 520;

/** Keeps separate clicks from merging into a double click. */
export class ClickHistory {
  #recent: (Point & { time: number })[] = [];

  constructor(readonly seriesPixels: number) {}

  add(point: Point): void {
    this.#recent = [{ ...point, time: performance.now() }, ...this.#recent].slice(0, 2);
  }

  /** How long a series of `count` presses at `point` must wait. */
  delayAt({ x, y }: Point, count = 1): number {
    // After a press elsewhere on the same widget, GTK 4 counts a series as 1, 1, 2.
    const seriesEnds = count > 1 && this.#recent[0] ? this.#recent[0].time + seriesMs - performance.now() : 0;
    const delays = this.#recent.map((press, index) =>
      Math.max(Math.abs(press.x - x), Math.abs(press.y - y)) > this.seriesPixels
        ? 0
        : press.time + seriesMs * (index + 1) - performance.now(),
    );
    return Math.max(0, seriesEnds, ...delays);
  }

  /** The point nearest to `wanted` in the middle part of `area` where a press need not wait; else `wanted` itself. */
  placeIn(area: Rect, wanted = center(area)): Point {
    const step = this.seriesPixels + 1;
    const margin = 2;
    const inner = {
      x: area.x + margin,
      y: area.y + margin,
      width: area.width - 2 * margin,
      height: area.height - 2 * margin,
    };
    const offsets = [
      [0, 0],
      [-step, 0],
      [step, 0],
      [0, -step],
      [0, step],
    ] as const;
    const points = offsets.map(([dx, dy]) => ({ x: wanted.x + dx, y: wanted.y + dy }));
    return points.find((point) => contains(inner, point) && this.delayAt(point) === 0) ?? wanted;
  }
}

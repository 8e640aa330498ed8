import { intersect, type Rect } from './geometry';

const remembered = 64;

/** Remembers where each window last drew. */
export class Paints {
  readonly #recent = new Map<number, { area: Rect; time: number }[]>();
  readonly #awaited = new Set<number>();

  constructor(readonly wake: () => void) {}

  /** `area` is relative to the window. */
  note(window: number, area: Rect): void {
    const paints = this.#recent.get(window) ?? [];
    this.#recent.set(window, paints);
    if (paints.push({ area, time: performance.now() }) > remembered) paints.shift();
    if (this.#awaited.delete(window)) this.wake();
  }

  wakeOnce(window: number): void {
    this.#awaited.add(window);
  }

  forget(window: number): void {
    this.#awaited.delete(window);
    this.#recent.delete(window);
  }

  /** Milliseconds since a window at `bounds` drew in `area`. Both are in screen pixels. */
  since({ id, bounds }: { id: number; bounds: Rect }, area: Rect): number {
    const inWindow = { ...area, x: area.x - bounds.x, y: area.y - bounds.y };
    const last = this.#recent.get(id)?.findLast((paint) => intersect(paint.area, inWindow));
    return last ? performance.now() - last.time : Infinity;
  }
}

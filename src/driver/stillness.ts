import { type Rect, sameRect } from '../contract/geometry';

/** Two frames at 60 Hz: whatever moves has moved by then. */
const framesMs = 34;
const remembered = 256;

/**
 * Two reads within one frame agree even on an element that moves. One that moves is also being painted, so only an
 * element under fresh paint, and not seen in the same place before, has to be watched across frames.
 */
export class Stillness {
  readonly #places = new Map<string, { bounds: Rect; since: number }>();

  /** How long to wait before a second read of these bounds, which were read at `readAt`, can prove them still. */
  doubtMs(ref: string, bounds: Rect, readAt: number, sincePaintedMs: number): number {
    let place = this.#places.get(ref);
    const moved = place !== undefined && !sameRect(place.bounds, bounds);
    if (!place || moved) this.#places.set(ref, (place = { bounds, since: readAt }));
    if (this.#places.size > remembered) this.#places.delete(this.#places.keys().next().value!);
    return sincePaintedMs > 2 * framesMs ? 0 : Math.max(0, framesMs - (performance.now() - place.since));
  }
}

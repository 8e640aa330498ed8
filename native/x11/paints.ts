import { intersect, type Rect } from '../../src/contract/geometry';
import type { XConnection } from './connection';
import { typeOf } from './protocol';
import { createDamage, damageVersion } from './requests';

const rawRectangles = 0;
const remembered = 64;

/** Remembers where each window last drew. */
export class Paints {
  readonly #x: XConnection;
  readonly #recent = new Map<number, { area: Rect; time: number }[]>();

  constructor(x: XConnection) {
    this.#x = x;
    x.onEvent((event) => {
      if (typeOf(event) !== x.firstEvent.DAMAGE) return;
      const paints = this.#recent.get(event.readUInt32LE(4));
      const area = {
        x: event.readInt16LE(16),
        y: event.readInt16LE(18),
        width: event.readUInt16LE(20),
        height: event.readUInt16LE(22),
      };
      if (paints && paints.push({ area, time: performance.now() }) > remembered) paints.shift();
    });
  }

  /** The server takes no Damage request before this one. */
  async start(): Promise<void> {
    await this.#x.ask(damageVersion, 1, 1);
  }

  watch(window: number): void {
    this.#recent.set(window, []);
    this.#x.send(createDamage, this.#x.newId(), window, rawRectangles);
  }

  forget(window: number): void {
    this.#recent.delete(window);
  }

  /** Milliseconds since the window drew in `area`, which is relative to it. */
  since(window: number, area: Rect): number {
    const last = this.#recent.get(window)?.findLast((paint) => intersect(paint.area, area));
    return last ? performance.now() - last.time : Infinity;
  }
}

import { intersect, type Rect, union } from '../../src/contract/geometry';
import type { XConnection } from './connection';
import { typeOf } from './protocol';
import { createDamage, damageVersion, destroyDamage, subtractDamage } from './requests';

const [rawRectangles, boundingBox] = [0, 2];

/** Calls `listener` whenever a window that is watched has drawn. */
export function onPaint(x: XConnection, listener: (window: number, area: Rect) => void): void {
  x.onEvent((event) => {
    if (typeOf(event) === x.firstEvent.DAMAGE) listener(event.readUInt32LE(4), areaOf(event));
  });
}

/** The server takes no Damage request before this one. */
export async function startDamage(x: XConnection): Promise<void> {
  await x.ask(damageVersion, 1, 1);
}

export function watchPaints(x: XConnection, window: number): void {
  x.send(createDamage, x.newId(), window, rawRectangles);
}

/** The box around all that has been drawn on the screen since it was last taken. It costs an event only as it grows. */
export class ScreenDamage {
  readonly #x: XConnection;
  readonly #id: number;
  readonly #screen: Rect;
  readonly #stopListening: () => void;
  #box: Rect | undefined;

  constructor(x: XConnection) {
    this.#x = x;
    this.#id = x.newId();
    this.#box = this.#screen = { x: 0, y: 0, ...x.screen };
    this.#stopListening = x.onEvent((event) => {
      if (typeOf(event) === x.firstEvent.DAMAGE && event.readUInt32LE(8) === this.#id)
        this.#box = union([areaOf(event), ...(this.#box ? [this.#box] : [])]);
    });
    x.send(createDamage, this.#id, x.root, boundingBox);
  }

  /** Read the box after this: what is drawn in between is then in the picture, and is reported again too. */
  take(): Rect | undefined {
    const box = this.#box;
    this.#box = undefined;
    if (box) this.#x.send(subtractDamage, this.#id, 0, 0);
    return box && intersect(box, this.#screen);
  }

  invalidate(): void {
    this.#box = this.#screen;
  }

  close(): void {
    this.#stopListening();
    this.#x.send(destroyDamage, this.#id);
  }
}

function areaOf(event: Buffer): Rect {
  return {
    x: event.readInt16LE(16),
    y: event.readInt16LE(18),
    width: event.readUInt16LE(20),
    height: event.readUInt16LE(22),
  };
}

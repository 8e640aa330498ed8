import { closeSync } from 'node:fs';
import { type Point, type Rect, type Size, translate } from '../../../src/contract/geometry';
import type { Layer, Shown } from './protocol';

/** An app's shared memory, kept open for as long as anything refers to it. */
export class Pool {
  #holders = 1;

  constructor(readonly fd: number) {}

  hold(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders === 0) closeSync(this.fd);
  }
}

export interface Picture extends Size, Pick<Layer, 'offset' | 'stride' | 'translucent'> {
  pool: Pool;
}

/** A wl_surface, with what its roles add to it. */
export class Surface {
  picture: Picture | undefined;
  /** `null` takes the picture away. */
  attached: Picture | null | undefined;
  damage: Rect | undefined;
  takesInput = true;
  geometry: Rect | undefined;
  nextGeometry: Rect | undefined;
  window: (Pick<Shown, 'id' | 'grabs'> & { popup: boolean; appId: string }) | undefined;
  /** The window that it is a dialog or popup of, or the surface that it is a part of. */
  parent: Surface | undefined;
  position: Point = { x: 0, y: 0 };
  /** Its subsurfaces and itself, bottom first. */
  stack: Surface[] = [this];

  commit(): void {
    this.geometry = this.nextGeometry;
    if (this.attached === undefined) return;
    this.attached?.pool.hold();
    this.picture?.pool.release();
    [this.picture, this.attached] = [this.attached ?? undefined, undefined];
  }

  /** Puts it among its parent's subsurfaces, next to `sibling` or on top; with no parent, takes it out. */
  restack(parent: Surface | undefined, sibling?: Surface, above = true): void {
    if (this.parent) this.parent.stack = this.parent.stack.filter((each) => each !== this);
    this.parent = parent;
    parent?.stack.splice(sibling ? parent.stack.indexOf(sibling) + Number(above) : Infinity, 0, this);
  }

  /** The window that it is drawn in, and where. */
  place(depth = 0): { id: number; at: Point } | undefined {
    if (this.window) return { id: this.window.id, at: { x: 0, y: 0 } };
    const outer = depth < 32 ? this.parent?.place(depth + 1) : undefined;
    return outer && { id: outer.id, at: translate(outer.at, this.position) };
  }

  layers(at: Point = { x: 0, y: 0 }): Layer[] {
    if (!this.picture) return [];
    const { pool, ...picture } = this.picture;
    return this.stack.flatMap((each) =>
      each === this
        ? { ...picture, ...at, file: `/proc/${process.pid}/fd/${pool.fd}` }
        : each.layers(translate(at, each.position)),
    );
  }
}

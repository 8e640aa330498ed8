import { closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import type { Frame, Patch, ScreenFeed } from '../../src/contract/backend';
import { intersect, type Rect, type Size, union } from '../../src/contract/geometry';
import { Lock } from '../../src/contract/lock';
import { takeMemory } from '../../src/contract/memory';
import { createMemoryFile } from '../linux/libc';
import type { WaylandClient } from './client';

/** Of zwlr_screencopy_frame_v1. */
const Request = { copy: 0, destroy: 1, copyWithDamage: 2 } as const;
const Event = { buffer: 0, ready: 2, failed: 3, damage: 4 } as const;

/** Shared memory that the compositor copies the screen into. */
class Target {
  readonly #client: WaylandClient;
  readonly #size: Size;
  readonly #fd = createMemoryFile();
  #buffer: number | undefined;

  constructor(client: WaylandClient, size: Size) {
    this.#client = client;
    this.#size = size;
    ftruncateSync(this.#fd, size.width * size.height * 4);
  }

  /** The compositor names the format, which is always one of our byte order. */
  bufferIn(format: number, shm: number): number {
    if (this.#buffer !== undefined) return this.#buffer;
    const [client, { width, height }] = [this.#client, this.#size];
    const pool = client.create();
    client.sendWith(openSync(`/proc/self/fd/${this.#fd}`, 'r+'), shm, 0, pool, width * height * 4);
    client.send(pool, 0, (this.#buffer = client.create()), 0, width, height, width * 4, format);
    client.send(pool, 1);
    return this.#buffer;
  }

  /** Whole rows, from `y` on. */
  read(y: number, height: number, reserve = takeMemory): Patch {
    const { width } = this.#size;
    const pixels = reserve(width * height * 4);
    readSync(this.#fd, pixels, 0, width * height * 4, y * width * 4);
    return { x: 0, y, width, height, pixels };
  }

  close(): void {
    closeSync(this.#fd);
    if (this.#buffer !== undefined) this.#client.destroy(this.#buffer, 0);
  }
}

/** Pictures of the screen through wlr-screencopy. */
export class Screencopy {
  readonly #client: WaylandClient;
  readonly #size: Size;
  readonly #ids: { shm: number; output: number; manager: number };
  readonly #lock = new Lock();
  readonly #target: Target;

  constructor(client: WaylandClient, size: Size) {
    this.#client = client;
    this.#size = size;
    this.#ids = { shm: client.bind('wl_shm', 1), output: client.bind('wl_output', 1), manager: this.#newManager() };
    this.#target = new Target(client, size);
  }

  screen(): Promise<Frame> {
    return this.#lock.run(async () => {
      await this.#client.answers.await((done) => this.#copy(this.#ids.manager, this.#target, Request.copy, done));
      return this.#target.read(0, this.#size.height);
    });
  }

  /** One target always waits for the next drawing, while the other holds the last. */
  follow(): ScreenFeed {
    // The compositor keeps count of what was drawn for each manager.
    const manager = this.#newManager();
    const screen = { x: 0, y: 0, ...this.#size };
    let [shown, filling] = [new Target(this.#client, this.#size), new Target(this.#client, this.#size)];
    let drawn: Rect | undefined;
    let cancel: () => void;
    let filled = (): void => {};
    const next = (request: number): void => {
      cancel = this.#copy(manager, filling, request, (damage) => {
        [shown, filling] = [filling, shown];
        drawn = union([damage ?? screen, drawn ?? []].flat());
        filled();
        next(Request.copyWithDamage);
      });
    };
    const first = this.#client.answers.await<void>((done) => (filled = done));
    first.catch(() => {});
    next(Request.copy);
    return {
      take: async (reserve) => {
        await first;
        this.#client.answers.assertOpen();
        const box = drawn && intersect(drawn, screen);
        drawn = undefined;
        return box && shown.read(box.y, box.height, reserve);
      },
      invalidate: () => (drawn = screen),
      close: () => {
        cancel();
        for (const target of [shown, filling]) target.close();
      },
    };
  }

  close(): void {
    this.#target.close();
  }

  #newManager(): number {
    return this.#client.bind('zwlr_screencopy_manager_v1', 2);
  }

  /** Gives the function that calls it off. */
  #copy(manager: number, target: Target, request: number, done: (damage: Rect | undefined) => void): () => void {
    const client = this.#client;
    let damage: Rect | undefined;
    const end = (): void => client.destroy(frame, Request.destroy);
    const frame = client.create((event) => {
      if (event.opcode === Event.buffer) client.send(frame, request, target.bufferIn(event.uint(), this.#ids.shm));
      else if (event.opcode === Event.damage) damage = union([event.rect(), damage ?? []].flat());
      else if (event.opcode === Event.failed) client.answers.fail('could not copy the screen');
      else if (event.opcode === Event.ready) {
        end();
        done(damage);
      }
    });
    const withoutCursor = 0;
    client.send(manager, 0, frame, withoutCursor, this.#ids.output);
    return end;
  }
}

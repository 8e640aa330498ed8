import { closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import type { CaptureBackend, Frame, ScreenFeed, WindowInfo } from '../../src/contract/backend';
import { type Image, withPopups } from '../../src/contract/frames';
import type { Point, Size } from '../../src/contract/geometry';
import { Lock } from '../../src/contract/lock';
import { takeMemory } from '../../src/contract/memory';
import { Refusal } from '../../src/contract/refusal';
import { createMemoryFile } from '../linux/libc';
import { ignoreXError, type XConnection } from './connection';
import { ScreenDamage } from './paints';
import * as request from './requests';
import type { XWindow } from './window-reader';
import type { X11Windows } from './windows';

const zPixmap = 2;
const automatic = 0;

/** Pictures through memory that is shared with the server. */
export class X11Capture implements CaptureBackend {
  readonly #x: XConnection;
  readonly #windows: X11Windows;
  readonly #lock = new Lock();
  #memory: { fd: number; segment: number; size: number } | undefined;

  constructor(x: XConnection, windows: X11Windows, redirectAll = true) {
    this.#x = x;
    this.#windows = windows;
    // Each window then draws to a pixmap of its own. It keeps painting when covered, and its picture stays exact.
    if (redirectAll) x.send(request.redirectSubwindows, x.root, automatic);
  }

  follow(): ScreenFeed {
    const damage = new ScreenDamage(this.#x);
    return {
      take: async (reserve) => {
        const box = damage.take();
        return box && { ...box, pixels: (await this.#grab(this.#x.root, box, box, reserve)).pixels };
      },
      invalidate: () => damage.invalidate(),
      close: () => damage.close(),
    };
  }

  screen(): Promise<Frame> {
    return this.#grab(this.#x.root, { x: 0, y: 0 }, this.#x.screen);
  }

  window(window: WindowInfo, popups: WindowInfo[]): Promise<Frame> {
    return withPopups(window, popups, (each) => this.#ownPixels(each));
  }

  close(): void {
    if (this.#memory) closeSync(this.#memory.fd);
    this.#memory = undefined;
  }

  async #ownPixels(window: WindowInfo): Promise<Image> {
    const image = await this.#readPixmapOf(await this.#windows.find(window)).catch(ignoreXError);
    if (image) return image;
    throw new Refusal(
      'window_not_visible',
      `Window ${window.id} is not shown, or is changing size, so it has no picture.`,
    );
  }

  async #readPixmapOf({ id, top, bounds, topBounds }: XWindow): Promise<Image> {
    const x = this.#x;
    const [attributes, own, frame] = await Promise.all([
      x.ask(request.getWindowAttributes, id),
      x.ask(request.getGeometry, id),
      x.ask(request.getGeometry, top),
    ]);
    const depth = own[1]!;
    if (depth !== 24 && depth !== 32) {
      throw new Refusal('unsupported', `Window ${id} is ${depth} bits deep; only 24 and 32 can be captured.`);
    }
    const pixmap = x.newId();
    x.send(request.nameWindowPixmap, top, pixmap);
    // A window's pixmap includes its border.
    const border = frame.readUInt16LE(20);
    const at = { x: bounds.x - topBounds.x + border, y: bounds.y - topBounds.y + border };
    const image = await this.#grab(pixmap, at, bounds).finally(() => x.send(request.freePixmap, pixmap));
    const colormap = attributes.readUInt32LE(28);
    if (depth === 24 && attributes.readUInt32LE(8) !== x.rootVisual && colormap)
      await applyColormap(x, image, colormap);
    return image;
  }

  #grab(drawable: number, at: Point, { width, height }: Size, reserve = takeMemory): Promise<Image> {
    return this.#lock.run(async () => {
      const size = width * height * 4;
      const { fd, segment } = this.#memoryOf(size);
      const reply = await this.#x.ask(
        request.getImage,
        drawable,
        at.x,
        at.y,
        width,
        height,
        0xffffffff,
        zPixmap,
        segment,
        0,
      );
      const pixels = reserve(size);
      readSync(fd, pixels, 0, size, 0);
      return { width, height, pixels, translucent: reply[1] === 32 };
    });
  }

  #memoryOf(size: number): { fd: number; segment: number } {
    if (this.#memory && this.#memory.size >= size) return this.#memory;
    const segment = this.#x.newId();
    if (this.#memory) this.#x.send(request.detachMemory, this.#memory.segment);
    this.close();
    const fd = createMemoryFile();
    this.#memory = { fd, segment, size };
    ftruncateSync(fd, size);
    // libxcb closes the descriptor that it sends.
    this.#x.send(request.attachMemory, segment, openSync(`/proc/self/fd/${fd}`, 'r+'), 0);
    return this.#memory;
  }
}

/** In a DirectColor window each channel is an index into the colormap, not an intensity. */
async function applyColormap(x: XConnection, { pixels }: Frame, colormap: number): Promise<void> {
  const ramp = Uint32Array.from({ length: 256 }, (_, level) => level * 0x010101);
  const colors = (await x.ask(request.queryColors, colormap, ramp.length, ramp)).subarray(32);
  // GTK takes a TrueColor visual of its own, whose ramp changes nothing.
  if (ramp.every((_, level) => [1, 3, 5].every((byte) => colors[level * 8 + byte] === level))) return;
  for (let at = 0; at < pixels.length; at += 4) {
    for (let channel = 0; channel < 3; channel++)
      pixels[at + channel] = colors[pixels[at + channel]! * 8 + 5 - channel * 2]!;
  }
}

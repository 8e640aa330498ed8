import type { WindowInfo } from '../../src/contract/backend';
import { tolerate } from '../../src/contract/refusal';
import type { Undo } from '../../src/contract/undo';
import { ignoreXError, type XConnection } from './connection';
import { corePointer, encodeEvent, EventType, inputShape } from './protocol';
import * as request from './requests';
import type { Seat } from './seat';
import type { X11Windows } from './windows';

const [setOperation, unsorted] = [0, 0];
const [pointerRoot, nonlinear] = [1, 3];

/** Lets the pointer fall through `covers` until `undo` runs. They look the same, and keep their place and focus. */
export async function openCovers(x: XConnection, windows: X11Windows, covers: WindowInfo[], undo: Undo): Promise<void> {
  await Promise.all(
    covers.map(async (cover) => {
      const window = await windows.find(cover).catch(tolerate('window_not_found'));
      const shape = window && (await x.ask(request.getShape, window.top, inputShape).catch(ignoreXError));
      if (!shape) return;
      const { top, topBounds } = window;
      const setShape = (rectangles: Buffer): void =>
        x.send(request.setShape, setOperation, inputShape, unsorted, top, 0, 0, rectangles.length / 8, rectangles);
      const rectangles = shape.subarray(32);
      const whole =
        rectangles.length === 8 &&
        rectangles.readUInt16LE(4) >= topBounds.width &&
        rectangles.readUInt16LE(6) >= topBounds.height;
      // A window that had no shape must get none back, or the shape would not grow with it.
      undo.add(() =>
        whole ? x.send(request.setShapeMask, setOperation, inputShape, top, 0, 0, 0) : setShape(rectangles),
      );
      setShape(Buffer.alloc(0));
    }),
  );
}

/**
 * Makes apps treat the second seat as theirs: they believe that they have the focus, and their grabs and focus
 * requests fall on the second seat. It outlasts a gesture, because apps open their popups some time after the click.
 */
export class Attention {
  readonly #seat: Seat;
  readonly #windows: X11Windows;
  /** Windows whose clients have the second pointer as their own. */
  readonly #clients = new Set<number>();
  #focused: number | undefined;

  constructor(seat: Seat, windows: X11Windows) {
    this.#seat = seat;
    this.#windows = windows;
  }

  async turnTo(targets: WindowInfo[]): Promise<void> {
    const { x, pointer, keyboard } = this.#seat;
    const [manager, reallyFocused] = await Promise.all([this.#windows.manager(), this.#windows.focused()]);
    const target = targets[0]?.id;
    if (this.#focused !== target) this.#blur(reallyFocused);
    for (const id of [manager, ...targets.map((window) => window.id)]) {
      if (id === undefined || this.#clients.has(id)) continue;
      this.#clients.add(id);
      x.send(request.setClientPointer, id, pointer);
    }
    // Keys follow the second pointer. Giving the window itself the focus would make the window manager activate it.
    x.send(request.setDeviceFocus, pointerRoot, 0, keyboard);
    // Qt and Chromium ask to be activated when they are clicked without having seen a FocusIn.
    if (target !== undefined && target !== reallyFocused && this.#focused !== target) {
      this.#focused = target;
      this.#tell(target, EventType.FocusIn);
    }
  }

  async withdraw(): Promise<void> {
    if (this.#clients.size === 0) return;
    const { x } = this.#seat;
    this.#blur(await this.#windows.focused());
    for (const id of this.#clients) x.send(request.setClientPointer, id, corePointer);
    this.#clients.clear();
    await x.sync();
  }

  #blur(reallyFocused: number | undefined): void {
    if (this.#focused !== undefined && this.#focused !== reallyFocused) this.#tell(this.#focused, EventType.FocusOut);
    this.#focused = undefined;
  }

  /** With no event mask it reaches only the window's own client, not the window manager. */
  #tell(window: number, type: number): void {
    this.#seat.x.send(request.sendEvent, 0, window, 0, encodeEvent(type, nonlinear, [window]));
  }
}

import type { WindowInfo } from '../../src/contract/backend';
import { Lock } from '../../src/contract/lock';
import type { Progress } from '../../src/contract/progress';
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

/** Apps open their popups some time after the input that asks for them, with nothing to say that one is coming. */
const lingerMs = 1000;

/**
 * Makes apps treat the second seat as theirs: they believe that they have the focus, and their grabs and focus requests
 * fall on the second seat. It outlasts a gesture briefly, and for as long as a popup is open or something is held down.
 */
export class Attention {
  readonly #seat: Seat;
  readonly #windows: X11Windows;
  readonly #placeholder: number;
  readonly #lock = new Lock();
  /** Windows whose clients have the second pointer as their own. */
  readonly #clients = new Set<number>();
  #focused: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(seat: Seat, placeholder: number, windows: X11Windows) {
    this.#seat = seat;
    this.#placeholder = placeholder;
    this.#windows = windows;
  }

  /** `undo` ends the gesture's part of it. */
  turnTo(targets: WindowInfo[], undo: Undo, progress: Progress): Promise<void> {
    clearTimeout(this.#timer);
    undo.add(() => this.#linger());
    return this.#lock.run(async () => {
      clearTimeout(this.#timer);
      const { x, pointer, keyboard } = this.#seat;
      const [manager, reallyFocused] = await Promise.all([this.#windows.manager(), this.#windows.focused()]);
      // A dialog that the window manager focuses meanwhile must not take the first keyboard.
      if (manager) x.send(request.setClientPointer, manager, pointer);
      if (manager) undo.add(() => x.send(request.setClientPointer, manager, corePointer));
      for (const { id } of targets) {
        this.#clients.add(id);
        x.send(request.setClientPointer, id, pointer);
      }
      // Keys follow the second pointer. Giving the window itself the focus would make the window manager activate it.
      x.send(request.setDeviceFocus, pointerRoot, 0, keyboard);
      const target = targets[0]?.id;
      if (target !== undefined && target !== reallyFocused && (await this.#popupIsOpen())) await this.#muffle(target);
      if (this.#focused === target) return;
      this.#blur(reallyFocused);
      // Qt and Chromium ask to be activated when they are clicked without having seen a FocusIn.
      if (target === undefined || target === reallyFocused) return;
      this.#tell((this.#focused = target), EventType.FocusIn);
      await x.sync();
      // Qt takes in a change of focus only after the batch of events that held it, and it answers a ping within one.
      for (let pings = 0; pings < 2; pings++) await this.#windows.acknowledge(targets[0]!, progress);
    });
  }

  withdraw(): Promise<void> {
    clearTimeout(this.#timer);
    return this.#lock.run(() => this.#withdraw());
  }

  async #popupIsOpen(): Promise<boolean> {
    return (await this.#windows.list()).some(({ kind }) => kind === 'popup');
  }

  /**
   * As a popup closes, Qt and Tk give their window the second keyboard's focus, and the window manager would take that
   * for an activation. The server reports no FocusIn on a window that another keyboard already has, and the window
   * manager ignores one that comes from a grab. So the placeholder keyboard grabs the window first.
   */
  async #muffle(window: number): Promise<void> {
    const { x } = this.#seat;
    const asynchronous = 1;
    await x
      .ask(request.grabDevice, window, 0, 0, this.#placeholder, asynchronous, asynchronous, 0, 0, null)
      .catch(ignoreXError);
  }

  #linger(): void {
    const check = async (): Promise<void> => {
      const inUse = this.#seat.holdsAnything || (await this.#popupIsOpen());
      if (inUse) this.#linger();
      else await this.#withdraw();
    };
    // It fails only if the display is gone, and then there is nothing left to undo.
    this.#timer = setTimeout(() => void this.#lock.run(check).catch(() => {}), lingerMs).unref();
  }

  async #withdraw(): Promise<void> {
    if (this.#clients.size === 0) return;
    const { x, keyboard } = this.#seat;
    x.send(request.setDeviceFocus, pointerRoot, 0, keyboard);
    x.send(request.ungrabDevice, 0, this.#placeholder);
    const [reallyFocused, open] = await Promise.all([this.#windows.focused(), this.#windows.list()]);
    this.#blur(reallyFocused);
    // A client is named by any window of its own, and the one that was aimed at may have closed.
    const attended = ({ id }: WindowInfo): boolean => [...this.#clients].some((client) => x.isSameClient(client, id));
    for (const { id } of open.filter(attended)) x.send(request.setClientPointer, id, corePointer);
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

import type { Aim, Delivery, Gesture, InputBackend, WindowInfo } from '../../src/contract/backend';
import { contains, intersect, type Point } from '../../src/contract/geometry';
import type { Owns } from '../../src/contract/processes';
import type { Progress } from '../../src/contract/progress';
import { Undo } from '../../src/contract/undo';
import { Attention, openCovers } from './background';
import type { DisplayAddress, XConnection } from './connection';
import { X11Gesture } from './gesture';
import { KeyboardLayout } from './keyboard-layout';
import { createHiddenWindow, readProperty } from './properties';
import { coreKeyboard, corePointer } from './protocol';
import * as request from './requests';
import { type KeyboardState, Seat } from './seat';
import { openSecondSeat } from './second-seat';
import type { XWindow } from './window-reader';
import type { X11Windows } from './windows';

const settleMs = 1000;
const mostHeldBack = 20;
const keycodeWithNoSymbol = 8;

export interface InputHost {
  address: DisplayAddress;
  /** Gives the keyboard with this device id the layout of the first. */
  copyLayoutTo?(device: number): Promise<void>;
  /** Set on a person's desktop, which gets no second seat. Tells our processes from theirs. */
  guestWith?: Owns;
}

interface Background {
  seat: Seat;
  attention: Attention;
  layoutNames?: string;
}

/** Real input through XTEST: on the display's own seat in the foreground, on a second seat in the background. */
export class X11Input implements InputBackend {
  readonly deliveries: Delivery[];
  readonly doubleClickPixels = 6;
  readonly #x: XConnection;
  readonly #windows: X11Windows;
  readonly #host: InputHost;
  readonly #first: Seat;
  readonly #layout: KeyboardLayout;
  readonly #grabProbe: number;
  #second: Background | undefined;

  static async open(x: XConnection, windows: X11Windows, host: InputHost): Promise<X11Input> {
    const first = new Seat(x, corePointer, coreKeyboard);
    await Promise.all([x.ask(request.useKeyboardExtension, 1, 0), first.watchForPerson()]);
    if (!host.guestWith) await wake(first);
    return new X11Input(first, windows, host);
  }

  private constructor(first: Seat, windows: X11Windows, host: InputHost) {
    this.#x = first.x;
    this.#first = first;
    this.#windows = windows;
    this.#host = host;
    this.deliveries = host.guestWith ? ['foreground'] : ['foreground', 'background'];
    this.#layout = new KeyboardLayout(first.x, windows);
    this.#grabProbe = createHiddenWindow(first.x);
  }

  begin(aim: Aim, progress: Progress): Promise<Gesture> {
    const undo = new Undo();
    return undo.unlessFails(() =>
      aim.delivery === 'foreground' ? this.#inForeground(aim, undo, progress) : this.#inBackground(aim, undo, progress),
    );
  }

  async rest(): Promise<void> {
    await this.#second?.attention.withdraw();
  }

  pointer(): Promise<Point> {
    return this.#first.position();
  }

  async grabbed(delivery: Delivery): Promise<boolean> {
    const x = (delivery === 'foreground' ? this.#first : this.#second?.seat)?.x;
    // A grab on a window that is not shown always fails, and its status tells whether another client has the pointer.
    const [asynchronous, alreadyGrabbed] = [1, 1];
    return (
      (await x?.ask(request.grabPointer, 0, this.#grabProbe, 0, asynchronous, asynchronous, 0, 0, 0))?.[1] ===
      alreadyGrabbed
    );
  }

  close(): void {
    this.#second?.seat.x.close();
  }

  async #inForeground({ targets }: Aim, undo: Undo, progress: Progress): Promise<Gesture> {
    const seat = this.#first;
    const state = await seat.keyboardState();
    if (this.#host.guestWith && targets.length > 0) await this.#takeOverKeyboard(state);
    undo.add(() => (seat.mirror = undefined));
    const { presses } = seat;
    // A stock window manager holds each press back until it has seen it, and it goes to what is under the pointer then.
    const letThrough = async (): Promise<void> => {
      for (let left = Math.min(seat.presses - presses, mostHeldBack); left > 0; left--)
        await this.#windows.awaitManager(progress.renewed(settleMs));
    };
    if (this.#host.guestWith) undo.add(letThrough);
    undo.add(() => seat.flush());
    if (state.heldModifiers !== 0) await this.#liftPersonsModifiers(undo);
    const reader = async (): Promise<XWindow | undefined> => {
      const [focused, windows] = await Promise.all([targets[0]?.id ?? this.#windows.focused(), this.#windows.list()]);
      return windows.find(({ id }) => id === focused);
    };
    const second = this.#second;
    // Once there is a second seat, some apps hear only its keyboard. The first must still carry a click's modifiers.
    const beforeKeys = async (): Promise<void> => {
      const window = second && (await reader());
      if (!second || !window?.hearsLastKeyboardOnly) return;
      await this.#readySecondKeyboard(second, window, state);
      seat.mirror = second.seat;
    };
    const shared = { layout: this.#layout, keyboards: this.#keyboards };
    return new X11Gesture({ seat, state, undo, reader, beforeKeys, mayGrab: !this.#host.guestWith, ...shared });
  }

  /** A person's keyboard has been the master's last device, and ours is to act with the same locks and group. */
  async #takeOverKeyboard({ locks, group }: KeyboardState): Promise<void> {
    await wake(this.#first);
    this.#first.setLocks(locks, group);
    await this.#first.flush();
  }

  async #liftPersonsModifiers(undo: Undo): Promise<void> {
    const seat = this.#first;
    const [down, modifiers] = await Promise.all([
      seat.x.ask(request.queryKeymap),
      seat.x.ask(request.getModifierMapping),
    ]);
    const ours = [...seat.held.values()].flatMap(({ keycode, modifierKeycodes }) => [keycode, ...modifierKeycodes]);
    const theirs = [...new Set(modifiers.subarray(32))].filter(
      (keycode) => down[8 + (keycode >> 3)]! & (1 << (keycode & 7)) && !ours.includes(keycode),
    );
    const { foreignEvents } = seat;
    for (const keycode of theirs) seat.key(keycode, false);
    undo.add(async () => {
      await seat.flush();
      // If they have touched the keyboard since, they may have let go, and a press of ours would stick.
      if (seat.foreignEvents === foreignEvents) for (const keycode of theirs) seat.key(keycode, true);
    });
  }

  async #inBackground({ targets, covers }: Aim, undo: Undo, progress: Progress): Promise<Gesture> {
    const second = await this.#openSecond();
    const { seat, attention } = second;
    undo.add(() => seat.flush());
    await openCovers(seat.x, this.#windows, covers, undo);
    await attention.turnTo(targets, undo, progress.within(settleMs));
    // Apps look at what is under the pointer as they handle an event, so the covers stay open until they have.
    undo.add(async () => {
      await seat.flush();
      for (const target of targets) await this.#windows.acknowledge(target, progress.renewed(settleMs));
    });
    const { group } = await this.#first.keyboardState();
    const state = { ...(await seat.keyboardState()), group };
    const reader = async (): Promise<WindowInfo | undefined> => targets[0];
    const beforeKeys = (): Promise<void> => this.#readySecondKeyboard(second, targets[0], state);
    return new X11Gesture({ seat, state, undo, reader, beforeKeys, layout: this.#layout, keyboards: this.#keyboards });
  }

  /** An app reads the first keyboard's map, or its own seat's, depending on its toolkit. */
  get #keyboards(): XConnection[] {
    return this.#second ? [this.#x, this.#second.seat.x] : [this.#x];
  }

  /** The second keyboard's keys go to the window under the second pointer. */
  async #readySecondKeyboard(second: Background, window: WindowInfo | undefined, state: KeyboardState): Promise<void> {
    const { seat } = second;
    await this.#copyLayout(second);
    seat.setLocks(state.locks, state.group);
    const area = window && intersect(window.content, { x: 0, y: 0, ...this.#x.screen });
    // Least happens on hover in the bottom corner. At the top, a GTK 4 menu bar would take the focus.
    if (area && !(seat.lastMove && contains(area, seat.lastMove)))
      seat.move({ x: area.x + 1, y: area.y + area.height - 2 });
  }

  async #openSecond(): Promise<Background> {
    if (this.#second) return this.#second;
    const { seat, placeholder } = await openSecondSeat(this.#host.address);
    this.#second = { seat, attention: new Attention(seat, placeholder, this.#windows) };
    return this.#second;
  }

  async #copyLayout(second: Background): Promise<void> {
    const names = (await readProperty(this.#x, this.#x.root, '_XKB_RULES_NAMES')).data.toString();
    if (names === second.layoutNames) return;
    await this.#host.copyLayoutTo?.(second.seat.keyboard);
    await wake(second.seat);
    second.layoutNames = names;
  }
}

/** A master keyboard takes over its device's map and state at that device's first key, which would garble that key. */
async function wake(seat: Seat): Promise<void> {
  seat.key(keycodeWithNoSymbol, true);
  seat.key(keycodeWithNoSymbol, false);
  await seat.flush();
}

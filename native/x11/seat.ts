import type { Point } from '../../src/contract/geometry';
import type { XConnection } from './connection';
import type { Stroke } from './keymap';
import { watchRawInput } from './properties';
import { EventType } from './protocol';
import { fakeInput, getKeyboardState, latchLockState, queryPointer } from './requests';

type Press = 'KeyPress' | 'KeyRelease' | 'ButtonPress' | 'ButtonRelease';

export interface KeyboardState {
  heldModifiers: number;
  locks: number;
  group: number;
}

/** A master pointer and keyboard, and the connection whose XTEST events go through them. */
export class Seat {
  readonly x: XConnection;
  readonly pointer: number;
  readonly keyboard: number;
  /** Keys that are down, with the keycodes that went down for each. */
  readonly held = new Map<string, Stroke & { modifierKeycodes: number[] }>();
  /** How many presses and releases on this seat were not ours. Up to date after `flush`. */
  foreignEvents = 0;
  /** How many buttons we have pressed. */
  presses = 0;
  /** Where we last put the pointer. A new pointer is over no window until it has moved. */
  lastMove: Point | undefined;
  /** A seat whose keyboard repeats this one's keys and locks. */
  mirror: Seat | undefined;
  /** The seats on which each key that is down was mirrored. */
  readonly #mirrored = new Map<number, Seat>();
  readonly #buttons = new Set<number>();
  readonly #expected = new Map<string, number>();

  constructor(x: XConnection, pointer: number, keyboard: number) {
    this.x = x;
    this.pointer = pointer;
    this.keyboard = keyboard;
  }

  /** Other XTEST clients share our device, so a person's events are told from ours by counting. */
  async watchForPerson(): Promise<void> {
    await watchRawInput(
      this.x,
      ['KeyPress', 'KeyRelease', 'ButtonPress', 'ButtonRelease'],
      ({ type, device, detail }) => {
        if (device !== this.pointer && device !== this.keyboard) return;
        const expected = this.#expected.get(type + detail) ?? 0;
        if (expected > 0) this.#expected.set(type + detail, expected - 1);
        else this.foreignEvents++;
      },
    );
  }

  get holdsAnything(): boolean {
    return this.held.size + this.#buttons.size > 0;
  }

  move({ x, y }: Point): void {
    this.lastMove = { x, y };
    this.x.send(fakeInput, EventType.MotionNotify, 0, 0, this.x.root, x, y, 0);
  }

  button(number: number, down: boolean): void {
    this.presses += Number(down);
    this.#buttons[down ? 'add' : 'delete'](number);
    this.#press(down ? 'ButtonPress' : 'ButtonRelease', number);
  }

  key(keycode: number, down: boolean): void {
    this.#press(down ? 'KeyPress' : 'KeyRelease', keycode);
    const mirror = down ? this.mirror : this.#mirrored.get(keycode);
    mirror?.key(keycode, down);
    if (mirror && down) this.#mirrored.set(keycode, mirror);
    else this.#mirrored.delete(keycode);
  }

  async flush(): Promise<void> {
    await Promise.all([this.x.sync(), this.mirror?.flush()]);
    // The server drops some events, such as a second press of a modifier.
    this.#expected.clear();
  }

  async position(): Promise<Point> {
    const reply = await this.x.ask(queryPointer, this.x.root);
    return { x: reply.readInt16LE(16), y: reply.readInt16LE(18) };
  }

  async keyboardState(): Promise<KeyboardState> {
    const reply = await this.x.ask(getKeyboardState, this.keyboard);
    return { heldModifiers: reply[9]!, locks: reply[11]!, group: reply[12]! };
  }

  setLocks(locks: number, group?: number): void {
    this.x.send(latchLockState, this.keyboard, 0xff, locks, Number(group !== undefined), group ?? 0, 0, 0, 0);
    this.mirror?.setLocks(locks, group);
  }

  #press(type: Press, detail: number): void {
    this.#expected.set(type + detail, (this.#expected.get(type + detail) ?? 0) + 1);
    this.x.send(fakeInput, EventType[type], detail, 0, 0, 0, 0, 0);
  }
}

import type { Button, Direction, Gesture, WindowInfo } from '../../src/contract/backend';
import type { Point } from '../../src/contract/geometry';
import { isModifier } from '../../src/contract/keys';
import type { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import type { Undo } from '../../src/contract/undo';
import type { XConnection } from './connection';
import type { KeyboardLayout } from './keyboard-layout';
import { type Keymap, keysymOf, ModifierMask, type Stroke } from './keymap';
import { grabServer, ungrabServer } from './requests';
import type { KeyboardState, Seat } from './seat';

const buttonNumbers: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const wheelNumbers: Record<Direction, number> = { up: 4, down: 5, left: 6, right: 7 };

export interface GestureParts {
  seat: Seat;
  layout: KeyboardLayout;
  /** The locks and group under which keys will be read. */
  state: KeyboardState;
  /** The connections on whose keyboards borrowed keycodes must be set. */
  keyboards: XConnection[];
  /** The window that will read the keys. */
  reader: () => Promise<WindowInfo | undefined>;
  /** Runs before the first key goes down. */
  beforeKeys: () => Promise<void>;
  /** Nobody minds if the server serves this client alone for a moment. */
  mayGrab?: boolean;
  undo: Undo;
}

export class X11Gesture implements Gesture {
  readonly #parts: GestureParts;
  readonly #seat: Seat;
  readonly #foreignBefore: number;
  readonly #strokes = new Map<string, Stroke>();
  #borrower: WindowInfo | undefined;
  #keysReady = false;

  constructor(parts: GestureParts) {
    this.#parts = parts;
    this.#seat = parts.seat;
    this.#foreignBefore = parts.seat.foreignEvents;
  }

  get interrupted(): boolean {
    return this.#seat.foreignEvents > this.#foreignBefore;
  }

  move(to: Point): void {
    this.#seat.move(to);
  }

  button(button: Button, down: boolean): void {
    this.#seat.button(buttonNumbers[button], down);
  }

  wheel(direction: Direction): void {
    this.#seat.button(wheelNumbers[direction], true);
    this.#seat.button(wheelNumbers[direction], false);
  }

  async prepare(keys: string[], progress: Progress): Promise<number> {
    const { layout, state, undo, keyboards, reader, beforeKeys } = this.#parts;
    const keymap = await layout.keymap();
    this.#switchGroupFor(keys, keymap);
    const missing = new Set<string>();
    for (const key of new Set([...keys, 'Shift', 'AltGraph'])) {
      const stroke = keymap.find(key, state.group, state.locks);
      if (stroke) this.#strokes.set(key, stroke);
      else if (!keys.includes(key)) continue;
      else if (isModifier(key))
        throw new Refusal('unsupported', `The keyboard layout has no ${key} key. Use another modifier.`);
      else missing.add(key);
    }
    const [firstMissing] = missing;
    if (firstMissing !== undefined && !this.#borrower) {
      this.#borrower = await layout.checkLoan(await reader(), firstMissing, progress);
      undo.add(() => layout.giveBack(progress));
    }
    if (!this.#keysReady) await beforeKeys();
    this.#keysReady = true;
    this.#liftLocks(keys);
    if (firstMissing === undefined) return keys.length;

    const wanted = [...missing];
    const lent = wanted.slice(0, keymap.spare.length);
    await layout.lend(lent.map(keysymOf), this.#borrower!, keyboards, progress);
    for (const key of lent) this.#strokes.set(key, { keycode: layout.keycodeOf(keysymOf(key))!, modifiers: [] });
    return lent.length < wanted.length ? keys.indexOf(wanted[lent.length]!) : keys.length;
  }

  key(key: string, down: boolean): void {
    const seat = this.#seat;
    const held = seat.held.get(key);
    if (!down) {
      seat.held.delete(key);
      for (const keycode of held ? [held.keycode, ...held.modifierKeycodes] : []) seat.key(keycode, false);
      return;
    }
    const stroke = held ?? this.#strokes.get(key)!;
    const modifierKeycodes =
      held?.modifierKeycodes ??
      stroke.modifiers
        .filter((modifier) => !seat.held.has(modifier))
        .map((modifier) => this.#strokes.get(modifier)!.keycode);
    for (const keycode of [...(held ? [] : modifierKeycodes), stroke.keycode]) seat.key(keycode, true);
    seat.held.set(key, { ...stroke, modifierKeycodes });
  }

  flush(): Promise<void> {
    return this.#seat.flush();
  }

  get pin(): Gesture['pin'] {
    const { x, mirror } = this.#seat;
    if (!this.#parts.mayGrab || mirror) return undefined;
    return () => {
      x.send(grabServer);
      return () => x.send(ungrabServer);
    };
  }

  finish(): Promise<void> {
    return this.#parts.undo.run();
  }

  /** Apps know a shortcut by its physical key as well as its symbol, so one from another layout group is pressed in that group. */
  #switchGroupFor(keys: string[], keymap: Keymap): void {
    const { state, undo } = this.#parts;
    const { group } = state;
    const hasAll = (candidate: number): boolean => keys.every((key) => keymap.find(key, candidate, state.locks));
    const other = keys.some(isModifier) && !hasAll(group) ? [0, 1, 2, 3].find(hasAll) : undefined;
    if (other === undefined) return;
    state.group = other;
    this.#seat.setLocks(state.locks, other);
    undo.add(() => this.#seat.setLocks(state.locks, group));
  }

  /** Caps Lock would change the case of what is typed. A gesture that presses a lock key means to change the locks. */
  #liftLocks(keys: string[]): void {
    const { state, undo } = this.#parts;
    const { locks } = state;
    if ((locks & ~ModifierMask.NumLock) === 0 || keys.some((key) => key.endsWith('Lock'))) return;
    state.locks &= ModifierMask.NumLock;
    this.#seat.setLocks(state.locks);
    undo.add(() => this.#seat.setLocks((state.locks = locks)));
  }
}

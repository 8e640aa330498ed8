import { isCharacter, namedKeys } from '../../src/contract/keys';
import { Refusal } from '../../src/contract/refusal';
import type { XConnection } from './connection';
import { bind, bindBlocking, type Pointer } from './libraries';
import { coreKeyboard } from './protocol';

const xkb = 'libxkbcommon.so.0';
const newContext = bind<Pointer>(xkb, 'void *xkb_context_new(int)');
const freeContext = bind(xkb, 'void xkb_context_unref(void *)');
const readDeviceKeymap = bindBlocking<Pointer | null>(
  'libxkbcommon-x11.so.0',
  'void *xkb_x11_keymap_new_from_device(void *, void *, int32_t, int)',
);
const freeKeymap = bind(xkb, 'void xkb_keymap_unref(void *)');
const countGroups = bind<number>(xkb, 'uint32_t xkb_keymap_num_layouts(void *)');
const countGroupsOfKey = bind<number>(xkb, 'uint32_t xkb_keymap_num_layouts_for_key(void *, uint32_t)');
const newState = bind<Pointer>(xkb, 'void *xkb_state_new(void *)');
const freeState = bind(xkb, 'void xkb_state_unref(void *)');
const setState = bind(
  xkb,
  'int xkb_state_update_mask(void *, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t)',
);
const compile = bind<Pointer | null>(xkb, 'void *xkb_keymap_new_from_string(void *, const char *, int, int)');
const updateKey = bind(xkb, 'int xkb_state_update_key(void *, uint32_t, int)');
const modifiersOf = bind<number>(xkb, 'uint32_t xkb_state_serialize_mods(void *, int)');
const keysymAt = bind<number>(xkb, 'uint32_t xkb_state_key_get_one_sym(void *, uint32_t)');
const codePointOf = bind<number>(xkb, 'uint32_t xkb_keysym_to_utf32(uint32_t)');
const keysymFromName = bind<number>(xkb, 'uint32_t xkb_keysym_from_name(const char *, int)');

export const ModifierMask = { Shift: 1, NumLock: 16, AltGraph: 128 } as const;

/** Named keys whose keysym is spelt otherwise. */
const keysymNames: Record<string, string> = {
  Alt: 'Alt_L',
  Control: 'Control_L',
  Meta: 'Super_L',
  Shift: 'Shift_L',
  AltRight: 'Alt_R',
  ControlRight: 'Control_R',
  MetaRight: 'Super_R',
  ShiftRight: 'Shift_R',
  AltGraph: 'ISO_Level3_Shift',
  Enter: 'Return',
  Backspace: 'BackSpace',
  PageUp: 'Prior',
  PageDown: 'Next',
  CapsLock: 'Caps_Lock',
  NumLock: 'Num_Lock',
  ScrollLock: 'Scroll_Lock',
  PrintScreen: 'Print',
  ContextMenu: 'Menu',
};

export function keysymOf(key: string): number {
  if (!isCharacter(key))
    return keysymFromName(keysymNames[key] ?? key.replace(/^Arrow/, '').replace(/^Numpad/, 'KP_'), 0);
  const codePoint = key.codePointAt(0)!;
  return codePoint < 0x100 ? codePoint : 0x1000000 + codePoint;
}

export function keyOfKeysym(keysym: number): string | undefined {
  if (keysym === keysymFromName('ISO_Left_Tab', 0)) return 'Tab';
  if (isFunctionKeysym(keysym)) return namedKeys.find((name) => keysymOf(name) === keysym);
  return codePointOf(keysym) > 0 ? String.fromCodePoint(codePointOf(keysym)) : undefined;
}

/** A key, and the modifiers under which it gives the wanted symbol. */
export interface Stroke {
  keycode: number;
  modifiers: ('Shift' | 'AltGraph')[];
}

const [depressed, locked] = [1, 4];
const levels: Stroke['modifiers'][] = [[], ['Shift'], ['AltGraph'], ['Shift', 'AltGraph']];
const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, index) => from + index);
// Toolkits drop keycode 8. Characters are taken from the typing block first, as a person would.
const typingBlock = range(9, 66);
const otherKeys = range(67, 255);
const isFunctionKeysym = (keysym: number): boolean => keysym >= 0xfd00 && keysym <= 0xffff;

/** What each key of the core keyboard gives, in each layout group. */
export class Keymap {
  /** Keycodes with no symbol. */
  readonly spare: number[];
  /** By group and Num Lock; keyed by character, or by keysym for a named key. */
  readonly #strokes: Map<string | number, Stroke>[] = [];

  static async read(x: XConnection): Promise<Keymap> {
    const noIncludePaths = 1;
    const context = newContext(noIncludePaths);
    const keymap = await x.lend((handle) =>
      readDeviceKeymap(context, handle, coreKeyboard, 0).finally(() => freeContext(context)),
    );
    if (!keymap) throw new Refusal('desktop_unavailable', 'The X server did not give its keymap.');
    try {
      return new Keymap(keymap);
    } finally {
      freeKeymap(keymap);
    }
  }

  constructor(keymap: Pointer) {
    this.spare = [...typingBlock, ...otherKeys].filter((keycode) => countGroupsOfKey(keymap, keycode) === 0);
    const state = newState(keymap);
    for (let group = 0; group < countGroups(keymap); group++) {
      for (const locks of [0, ModifierMask.NumLock]) this.#strokes.push(strokesIn(state, group, locks));
    }
    freeState(state);
    // A modifier's key that the modifier map lacks would be pressed to no effect.
    for (const strokes of this.#strokes) {
      for (const keysym of ['Alt', 'Control', 'Meta'].map(keysymOf))
        if (!modifies(keymap, strokes.get(keysym)?.keycode ?? 0)) strokes.delete(keysym);
    }
  }

  /** `locks` is the mask of locked modifiers, of which only Num Lock is taken to stay on. */
  find(key: string, group: number, locks: number): Stroke | undefined {
    const strokes = this.#strokes[group * 2 + (locks & ModifierMask.NumLock ? 1 : 0)];
    return strokes?.get(isCharacter(key) ? key : keysymOf(key));
  }
}

/** A keymap that no server holds, with the state of a keyboard that uses it. */
export class CompiledKeymap {
  readonly keymap: Keymap;
  readonly #state: Pointer;

  constructor(text: string, layouts: string) {
    const [context, textFormat] = [newContext(0), 1];
    const keymap = compile(context, text, textFormat, 0);
    freeContext(context);
    if (!keymap) throw unknownLayout(layouts);
    this.keymap = new Keymap(keymap);
    this.#state = newState(keymap);
    freeKeymap(keymap);
  }

  /** The mask of the modifiers that are down. */
  get held(): number {
    return modifiersOf(this.#state, depressed);
  }

  get locks(): number {
    return modifiersOf(this.#state, locked);
  }

  press(keycode: number, down: boolean): void {
    updateKey(this.#state, keycode, Number(down));
  }

  close(): void {
    freeState(this.#state);
  }
}

export function unknownLayout(layouts: string): Refusal {
  return new Refusal(
    'invalid_arguments',
    `Unknown keyboardLayout "${layouts}". "man xkeyboard-config" lists the valid ones.`,
  );
}

function modifies(keymap: Pointer, keycode: number): boolean {
  const state = newState(keymap);
  updateKey(state, keycode, 1);
  const mask = modifiersOf(state, depressed);
  freeState(state);
  return mask !== 0;
}

function strokesIn(state: Pointer, group: number, locks: number): Map<string | number, Stroke> {
  const strokes = new Map<string | number, Stroke>();
  for (const keycodes of [typingBlock, otherKeys]) {
    for (const modifiers of levels) {
      const mask = modifiers.reduce((bits, modifier) => bits | ModifierMask[modifier], 0);
      setState(state, mask, 0, locks, 0, 0, group);
      for (const keycode of keycodes) {
        const keysym = keysymAt(state, keycode);
        // Dead keys are function keysyms too, so a character that only they give is not found here.
        const key = isFunctionKeysym(keysym) ? keysym : keysym && String.fromCodePoint(codePointOf(keysym));
        if (key && !strokes.has(key)) strokes.set(key, { keycode, modifiers });
      }
    }
  }
  return strokes;
}

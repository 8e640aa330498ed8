import { existsSync, readlinkSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { WindowInfo } from '../../src/contract/backend';
import { isModifier } from '../../src/contract/keys';
import type { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import { createMemoryFile } from '../linux/libc';
import { CompiledKeymap, keysymOf, ModifierMask, type Stroke } from '../x11/keymap';
import { acknowledgeMs, textUnconfirmed } from '../x11/keyboard-layout';
import type { WaylandClient } from './client';
import type { WaylandWindows } from './windows';

const [setKeymap, sendKey, sendModifiers] = [0, 1, 2];
const [xkbFormat, evdevOffset] = [1, 8];

/** The keys that can be given another symbol, by keycode. Chromium drops keys that no real keyboard has. */
const lendable = new Map(
  (
    [
      ['AE', 10, 12],
      ['AD', 24, 12],
      ['AC', 38, 11],
      ['AB', 52, 10],
    ] as const
  ).flatMap(([row, first, count]) =>
    Array.from(
      { length: count },
      (_, index) => [first + index, `${row}${String(index + 1).padStart(2, '0')}`] as const,
    ),
  ),
);

const isChromium = (pid: number): boolean =>
  existsSync(join(dirname(readlinkSync(`/proc/${pid}/exe`)), 'resources.pak'));

export const now = (): number => Number((process.hrtime.bigint() / 1_000_000n) & 0xffff_ffffn);

/** A keymap in XKB's text, in which each of `lent` has taken over a key. */
function keymapText(layouts: string, lent: [keycode: number, keysym: number][] = []): string {
  const symbols = layouts.split(',').map((layout, index) => (index > 0 ? `${layout}:${index + 1}` : layout));
  const keys = lent.map(
    ([keycode, keysym]) =>
      `replace key <${lendable.get(keycode)}> { type = "ONE_LEVEL", [ 0x${keysym.toString(16)} ] };`,
  );
  return `xkb_keymap {
    xkb_keycodes { include "evdev+aliases(qwerty)" };
    xkb_types { include "complete" };
    xkb_compat { include "complete" };
    xkb_symbols { include "pc+${symbols.join('+')}+inet(evdev)" ${keys.join(' ')} };
  };`;
}

/** A virtual keyboard. Its keymap reaches apps in order with its keys, so any symbol can be put on a key for a while. */
export class VirtualKeyboard {
  readonly #client: WaylandClient;
  readonly #windows: WaylandWindows;
  readonly #id: number;
  readonly #layouts: string;
  readonly #keymap: CompiledKeymap;
  readonly #strokes = new Map<string, Stroke>();
  readonly #held = new Map<string, number[]>();
  #composed: { key: string; chords: string[][] } | undefined;
  #borrowed = false;
  #sentState = '';
  #lockMask = ~0;

  constructor(client: WaylandClient, seat: number, windows: WaylandWindows, layouts: string) {
    this.#client = client;
    this.#windows = windows;
    this.#layouts = layouts;
    this.#keymap = new CompiledKeymap(keymapText(layouts), layouts);
    const manager = client.bind('zwp_virtual_keyboard_manager_v1', 1);
    client.send(manager, 0, seat, (this.#id = client.create()));
    this.#load([]);
  }

  /** As `Gesture.prepare`. */
  async prepare(keys: string[], reader: WindowInfo | undefined, progress: Progress): Promise<number> {
    const wide = reader?.placeless ? keys.findIndex((key) => key.codePointAt(0)! > 0xffff) : -1;
    this.#composed = undefined;
    if (wide < 0 || !isChromium(reader!.pid)) return this.#prepare(keys, reader, progress);
    if (wide > 0) return this.#prepare(keys.slice(0, wide), reader, progress);
    // Chromium keeps only 16 bits of a key's character here. It takes the others by their number, as people enter them.
    const chords = [
      ['Control', 'Shift', 'u'],
      ...Array.from(`${keys[0]!.codePointAt(0)!.toString(16)} `, (digit) => [digit]),
    ];
    await this.#prepare(chords.flat(), reader, progress);
    this.#composed = { key: keys[0]!, chords };
    return 1;
  }

  async #prepare(keys: string[], reader: WindowInfo | undefined, progress: Progress): Promise<number> {
    const find = (key: string): Stroke | undefined => this.#keymap.keymap.find(key, 0, this.#keymap.locks);
    const lacking = keys.find((key) => isModifier(key) && !find(key));
    if (lacking) throw new Refusal('unsupported', `The keyboard layout has no ${lacking} key. Use another modifier.`);
    // Caps Lock would change the case of what is typed.
    this.#sendState(keys.some((key) => key.endsWith('Lock')) ? ~0 : ModifierMask.NumLock);

    const free = new Set(lendable.keys());
    for (const keycode of [...this.#held.values()].flat()) free.delete(keycode);
    const missing = new Set<string>();
    let ready = 0;
    for (const key of keys) {
      const stroke = find(key);
      const needsRoom = stroke ? free.has(stroke.keycode) : !missing.has(key);
      if (needsRoom && missing.size === free.size) break;
      if (stroke) free.delete(stroke.keycode);
      else missing.add(key);
      ready++;
    }
    for (const key of new Set([...keys.slice(0, ready), 'Shift', 'AltGraph'])) this.#strokes.set(key, find(key)!);
    const spare = free.values();
    const lent = [...missing].map((key): [number, number] => {
      const keycode = spare.next().value!;
      this.#strokes.set(key, { keycode, modifiers: [] });
      return [keycode, keysymOf(key)];
    });
    if (lent.length > 0 || this.#borrowed) await this.#swap(lent, reader, progress);
    return ready;
  }

  key(key: string, down: boolean): void {
    if (key === this.#composed?.key) {
      for (const chord of down ? this.#composed.chords : []) {
        for (const each of chord) this.key(each, true);
        for (const each of chord.toReversed()) this.key(each, false);
      }
      return;
    }
    const stroke = this.#strokes.get(key);
    const modifiers = stroke?.modifiers.filter((modifier) => !this.#held.has(modifier)) ?? [];
    const keycodes =
      this.#held.get(key) ?? (down ? [...modifiers, key].map((each) => this.#strokes.get(each)!.keycode) : []);
    if (down) this.#held.set(key, keycodes);
    else this.#held.delete(key);
    for (const keycode of down ? keycodes : keycodes.toReversed()) {
      this.#client.send(this.#id, sendKey, now(), keycode - evdevOffset, Number(down));
      this.#keymap.press(keycode, down);
      this.#sendState();
    }
  }

  /** Puts the layout's own keymap, and the locks, back. */
  async restore(reader: WindowInfo | undefined, progress: Progress): Promise<void> {
    this.#sendState(~0);
    if (this.#borrowed) await this.#swap([], reader, progress);
  }

  close(): void {
    this.#keymap.close();
  }

  /** An app may take in a keymap at once, and look up the keys that came before it only later. */
  async #swap(lent: [number, number][], reader: WindowInfo | undefined, progress: Progress): Promise<void> {
    const isLate = async (): Promise<boolean> =>
      reader !== undefined && (await this.#windows.acknowledge(reader, progress.renewed(acknowledgeMs))) === 'late';
    const late = await isLate();
    this.#load(late ? [] : lent);
    if (late) throw textUnconfirmed(reader!);
    if (lent.length > 0 && !reader?.placeless) await isLate();
  }

  #load(lent: [number, number][]): void {
    const text = Buffer.from(`${keymapText(this.#layouts, lent)}\0`);
    const fd = createMemoryFile();
    writeSync(fd, text);
    this.#client.sendWith(fd, this.#id, setKeymap, xkbFormat, text.length);
    this.#borrowed = lent.length > 0;
    this.#sentState = '';
    this.#sendState();
  }

  /** A virtual keyboard says by itself which modifiers its keys have set. */
  #sendState(lockMask = this.#lockMask): void {
    this.#lockMask = lockMask;
    const state = [this.#keymap.held, 0, this.#keymap.locks & lockMask, 0];
    if (String(state) !== this.#sentState) this.#client.send(this.#id, sendModifiers, ...state);
    this.#sentState = String(state);
  }
}

import type { WindowInfo } from '../../src/contract/backend';
import type { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import type { XConnection } from './connection';
import { Keymap } from './keymap';
import { coreKeyboard, typeOf } from './protocol';
import { changeKeyboardMapping, selectKeyboardEvents } from './requests';
import type { X11Windows } from './windows';

export const acknowledgeMs = 5000;
const noticeMs = 1000;

/**
 * The keymap, and the lending of its spare keycodes to symbols that it lacks. An app looks a key up when it reads the
 * event, not when it was sent, so a keycode keeps its symbol until the app has read its queue.
 */
export class KeyboardLayout {
  readonly #x: XConnection;
  readonly #windows: X11Windows;
  #keymap: Promise<Keymap> | undefined;
  #loan:
    | { reader: WindowInfo; connections: XConnection[]; keycodes: Map<number, number>; touched: Set<number> }
    | undefined;
  /** An app that may still have borrowed keycodes in its queue. */
  #overdue: WindowInfo | undefined;

  constructor(x: XConnection, windows: X11Windows) {
    this.#x = x;
    this.#windows = windows;
    const newKeyboardOrMap = 0b11;
    x.send(selectKeyboardEvents, coreKeyboard, newKeyboardOrMap, 0, newKeyboardOrMap, 0xff, 0xff, null);
    x.onEvent((event) => {
      if (typeOf(event) === x.firstEvent.XKEYBOARD && !this.#loan) this.#keymap = undefined;
    });
  }

  keymap(): Promise<Keymap> {
    return (this.#keymap ??= Keymap.read(this.#x));
  }

  keycodeOf(keysym: number): number | undefined {
    return this.#loan?.keycodes.get(keysym);
  }

  /** Refuses unless keycodes could be lent to `reader`, and be given back safely. */
  async checkLoan(reader: WindowInfo | undefined, key: string, progress: Progress): Promise<WindowInfo> {
    const cannot = (why: string): Refusal =>
      new Refusal('unsupported', `A key of this input is not in the keyboard layout (${describe(key)}), and ${why}`);
    if ((await this.keymap()).spare.length === 0) throw cannot('the keymap has no spare keycode to lend it.');
    if (!reader || !(await this.#windows.canAcknowledge(reader))) {
      throw cannot(
        'the app cannot confirm that it has read a borrowed key. Set keyboardLayout to a layout that has it.',
      );
    }
    if (this.#overdue && (await this.#windows.acknowledge(this.#overdue, progress.within(acknowledgeMs))) === 'late') {
      throw new Refusal(
        'app_not_responding',
        `"${this.#overdue.title}" has yet to read earlier text. Wait until it answers.`,
      );
    }
    this.#overdue = undefined;
    return reader;
  }

  /** Gives each keysym a keycode, on the keyboard of each connection, in place of any earlier loan. */
  async lend(keysyms: number[], reader: WindowInfo, connections: XConnection[], progress: Progress): Promise<void> {
    const { spare } = await this.keymap();
    if (this.#loan) await this.#awaitReader(progress.renewed(acknowledgeMs));
    const loan = (this.#loan ??= { reader, connections, keycodes: new Map(), touched: new Set() });
    loan.keycodes = new Map(keysyms.map((keysym, index) => [keysym, spare[index]!]));
    for (const keycode of loan.keycodes.values()) loan.touched.add(keycode);
    await remap(connections, [...loan.keycodes]);
    // Xlib forgets changes that come while it fetches an earlier one, until the app has handled their events. Tk looks a
    // key up as soon as it arrives, ahead of those.
    await this.#windows.acknowledge(reader, progress.renewed(noticeMs));
  }

  async giveBack(progress: Progress): Promise<void> {
    const loan = this.#loan;
    if (!loan) return;
    try {
      if (!this.#overdue) await this.#awaitReader(progress.renewed(acknowledgeMs));
    } finally {
      const noSymbol = 0;
      await remap(
        loan.connections,
        Array.from(loan.touched, (keycode) => [noSymbol, keycode]),
      );
      await this.#x.sync();
      this.#loan = undefined;
    }
  }

  async #awaitReader(progress: Progress): Promise<void> {
    const { reader, connections } = this.#loan!;
    this.#overdue = reader;
    await Promise.all(connections.map((x) => x.sync()));
    if ((await this.#windows.acknowledge(reader, progress)) === 'late') {
      throw textUnconfirmed(reader);
    }
    this.#overdue = undefined;
  }
}

async function remap(connections: XConnection[], pairs: [keysym: number, keycode: number][]): Promise<void> {
  for (const x of connections) {
    // The same symbol on both levels, or the server would make a capital letter's first level lower case.
    for (const [keysym, keycode] of pairs) x.send(changeKeyboardMapping, 1, keycode, 2, Uint32Array.of(keysym, keysym));
    await x.sync();
  }
}

/** A character may be part of a password. */
function describe(key: string): string {
  return key.length > 2 ? key : 'a character';
}

export function textUnconfirmed(reader: WindowInfo): Refusal {
  return new Refusal(
    'text_unconfirmed',
    `"${reader.title}" did not read its input within ${acknowledgeMs / 1000} s, so characters outside the keyboard ` +
      'layout may be lost. Nothing was sent again; read the field to see what arrived.',
    { sent: true },
  );
}

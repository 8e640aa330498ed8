import type { ClipboardBackend } from '../../src/contract/backend';
import { Changes } from '../../src/contract/changes';
import { mostClipboardBytes, notHandedOver, tooMuchToRead } from '../../src/contract/clipboard';
import type { Owns } from '../../src/contract/processes';
import type { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import type { XConnection } from './connection';
import { createHiddenWindow, type Property, readProperty, selectEvents, textOf } from './properties';
import { type AtomName, encodeEvent, EventMask, EventType, typeOf, wordsOf } from './protocol';
import * as request from './requests';
import { pidOf } from './window-reader';

/** Larger values go in pieces of this size (ICCCM's INCR). It fits a socket's buffer, so a write never blocks. */
const pieceBytes = 64 * 1024;
const [newValue, deleted] = [0, 1];

type Formats = Map<number, Property>;

/** Serves and reads the CLIPBOARD selection. It needs a connection of its own, as it selects events on apps' windows. */
export class X11Clipboard implements ClipboardBackend {
  readonly #x: XConnection;
  readonly #window: number;
  /** What is left of each transfer in pieces, by requesting window and property. */
  readonly #transfers = new Map<string, Property>();
  readonly #guestWith: Owns | undefined;
  #formats: Formats = new Map();

  constructor(x: XConnection, guestWith?: Owns) {
    this.#guestWith = guestWith;
    this.#x = x;
    this.#window = createHiddenWindow(x);
    x.onEvent((event) => {
      const type = typeOf(event);
      if (type === EventType.SelectionRequest) this.#answer(event);
      else if (type === EventType.PropertyNotify && event[16] === deleted) {
        this.#sendPiece(event.readUInt32LE(4), event.readUInt32LE(8));
      }
    });
  }

  async read(progress: Progress): Promise<string> {
    await this.#assertOurs('read');
    const { UTF8_STRING, STRING } = this.#x.atoms;
    const value = (await this.#fetch(UTF8_STRING, progress)) ?? (await this.#fetch(STRING, progress));
    return value ? textOf(this.#x, value) : '';
  }

  checkWrite(): Promise<void> {
    return this.#assertOurs('replaced');
  }

  write(text: string): Promise<void> {
    const { atoms } = this.#x;
    const data = Buffer.from(text);
    const formats: Formats = new Map();
    for (const type of [atoms.UTF8_STRING, atoms['text/plain;charset=utf-8'], atoms['text/plain']]) {
      formats.set(type, { type, format: 8, data });
    }
    formats.set(atoms.TEXT, formats.get(atoms.UTF8_STRING)!);
    if (!/[^\0-\xff]/.test(text))
      formats.set(atoms.STRING, { type: atoms.STRING, format: 8, data: Buffer.from(text, 'latin1') });
    return this.#own(formats);
  }

  async lend<T>(text: string, progress: Progress, body: () => Promise<T>): Promise<T> {
    await this.checkWrite();
    const before = await this.#fetchAll(progress);
    await this.write(text);
    try {
      return await body();
    } finally {
      await this.#own(before);
    }
  }

  /** What a person has copied lives in their app, and would be lost for good if we took the selection. */
  async #assertOurs(verb: string): Promise<void> {
    const x = this.#x;
    const owner = this.#guestWith && (await x.ask(request.getSelectionOwner, x.atoms.CLIPBOARD)).readUInt32LE(8);
    if (!owner || owner === this.#window || this.#guestWith!(await pidOf(x, owner))) return;
    throw new Refusal(
      'unsupported',
      `The clipboard holds what was copied outside this test, so it is not ${verb}. Copy in the app first, or use a private desktop.`,
    );
  }

  async #own(formats: Formats): Promise<void> {
    this.#formats = formats;
    this.#x.send(request.setSelectionOwner, formats.size > 0 ? this.#window : 0, this.#x.atoms.CLIPBOARD, 0);
    await this.#x.sync();
  }

  async #fetchAll(progress: Progress): Promise<Formats> {
    const { atoms } = this.#x;
    const notData = (['TARGETS', 'TIMESTAMP', 'MULTIPLE', 'SAVE_TARGETS', 'DELETE'] satisfies AtomName[]).map(
      (name) => atoms[name],
    );
    const formats: Formats = new Map();
    for (const target of wordsOf((await this.#fetch(atoms.TARGETS, progress))?.data ?? Buffer.alloc(0))) {
      const value = notData.includes(target) ? undefined : await this.#fetch(target, progress);
      if (value) formats.set(target, value);
    }
    return formats;
  }

  /** Each read has a new window, so that a late answer to an earlier one cannot be taken for its own. */
  async #fetch(target: number, progress: Progress): Promise<Property | undefined> {
    const x = this.#x;
    const window = createHiddenWindow(x);
    const events = new Changes();
    let granted: boolean | undefined;
    let pieces = 0;
    const stop = x.onEvent((event) => {
      const type = typeOf(event);
      if (type === EventType.SelectionNotify && event.readUInt32LE(8) === window)
        granted = event.readUInt32LE(20) !== 0;
      if (granted && type === EventType.PropertyNotify && event.readUInt32LE(4) === window && event[16] === newValue)
        pieces++;
      events.notify();
    });
    const arrival = async (arrived: () => boolean): Promise<void> => {
      while (!arrived()) {
        if (progress.expired) notHandedOver();
        await events.after(events.count, progress);
      }
    };
    const take = (): Promise<Property> => readProperty(x, window, '_DESKWRIGHT_TRANSFER', true);
    try {
      selectEvents(x, window, EventMask.PropertyChange);
      x.send(request.convertSelection, window, x.atoms.CLIPBOARD, target, x.atoms._DESKWRIGHT_TRANSFER, 0);
      await arrival(() => granted !== undefined);
      if (!granted) return undefined;
      const first = await take();
      if (first.type !== x.atoms.INCR) return first;
      for (let taken: Buffer[] = [], size = 0; size <= mostClipboardBytes;) {
        await arrival(() => pieces > taken.length);
        const piece = await take();
        if (piece.data.length === 0) return { ...piece, data: Buffer.concat(taken) };
        taken.push(piece.data);
        size += piece.data.length;
      }
      return tooMuchToRead();
    } finally {
      stop();
      x.send(request.destroyWindow, window);
    }
  }

  #answer(event: Buffer): void {
    const x = this.#x;
    const [time, , requestor, selection, target, named] = wordsOf(event.subarray(4)) as [
      number,
      number,
      number,
      number,
      number,
      number,
    ];
    const property = named || target;
    const value =
      target === x.atoms.TARGETS
        ? this.#words(x.atoms.ATOM, [target, ...this.#formats.keys()])
        : this.#formats.get(target);
    if (value && value.data.length > pieceBytes) {
      selectEvents(x, requestor, EventMask.PropertyChange);
      this.#transfers.set(`${requestor} ${property}`, value);
      this.#put(requestor, property, this.#words(x.atoms.INCR, [value.data.length]));
    } else if (value) {
      this.#put(requestor, property, value);
    }
    const notice = encodeEvent(EventType.SelectionNotify, 0, [
      time,
      requestor,
      selection,
      target,
      value ? property : 0,
    ]);
    x.send(request.sendEvent, 0, requestor, 0, notice);
  }

  /** The requestor asks for the next piece by deleting the last. An empty piece ends the transfer. */
  #sendPiece(requestor: number, property: number): void {
    const key = `${requestor} ${property}`;
    const rest = this.#transfers.get(key);
    if (!rest) return;
    this.#put(requestor, property, { ...rest, data: rest.data.subarray(0, pieceBytes) });
    if (rest.data.length === 0) this.#transfers.delete(key);
    else this.#transfers.set(key, { ...rest, data: rest.data.subarray(pieceBytes) });
  }

  #words(type: number, words: number[]): Property {
    return { type, format: 32, data: Buffer.from(Uint32Array.from(words).buffer) };
  }

  #put(window: number, property: number, { type, format, data }: Property): void {
    this.#x.send(request.changeProperty, 0, window, property, type, format, (data.length * 8) / format, data);
  }
}

import type { Message } from 'dbus-native';
import { unmarshall } from 'dbus-native/lib/message';
import type { CacheItem, Reference } from './protocol';

const [littleEndian, methodReturn] = [0x6c, 2];
const [replySerialField, signatureField] = [5, 8];
const [stringType, pathType, signatureType, wordType, integerType] = Buffer.from('sogui');
const fixedHeader = 16;
/** The protocol's own limit. */
const longestMessage = 2 ** 27;

export interface Receiver {
  /** A reply with one value, of a kind that is read here. */
  reply(serial: number, value: unknown): void;
  message(message: Message): void;
}

/** A place in one message, which starts at `start`. */
class Cursor {
  constructor(
    readonly bytes: Buffer,
    readonly start: number,
    readonly end: number,
    public at: number,
  ) {}

  align(to: number): this {
    this.at += (this.start - this.at) & (to - 1);
    return this;
  }

  word(): number {
    return this.integer() >>> 0;
  }

  integer(): number {
    const { bytes } = this;
    const at = this.align(4).skip(4);
    return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  }

  /** Gives where it was. */
  skip(length: number): number {
    const { at } = this;
    if ((this.at += length) > this.end) throw new RangeError('A D-Bus message ends before its values do.');
    return at;
  }

  skipText(): this {
    this.skip(this.word() + 1);
    return this;
  }

  text(length = this.word()): string {
    const at = this.skip(length + 1);
    return length === 0 ? '' : this.bytes.toString('utf8', at, at + length);
  }

  list<Item>(alignment: number, read: (cursor: Cursor) => Item): Item[] {
    const length = this.word();
    const items: Item[] = [];
    for (const end = this.align(alignment).at + length; this.at < end;) items.push(read(this));
    return items;
  }
}

const word = (cursor: Cursor): number => cursor.word();
const text = (cursor: Cursor): string => cursor.text();
const reference = (cursor: Cursor): Reference => [cursor.align(8).text(), cursor.text()];

/** Thousands of items have the same few lists of interfaces, and share them. */
function items(whole: Cursor): CacheItem[] {
  /** By length, the list that was read last, and where it is. */
  const known = new Map<number, { at: number; faces: string[] }>();
  const facesAt = (cursor: Cursor): string[] => {
    const { at, bytes } = cursor;
    cursor.skip(cursor.word());
    const length = cursor.at - at;
    const last = known.get(length);
    if (last && bytes.compare(bytes, last.at, last.at + length, at, cursor.at) === 0) return last.faces;
    const faces = new Cursor(bytes, cursor.start, cursor.at, at).list(4, text);
    known.set(length, { at, faces });
    return faces;
  };
  return whole.list(8, (cursor) => ({
    path: cursor.align(8).skipText().text(),
    // The item's application comes between.
    parent: cursor.align(8).skipText().skipText().align(8).skipText().text(),
    index: cursor.integer(),
    childCount: cursor.integer(),
    faces: facesAt(cursor),
    name: cursor.text(),
    role: cursor.word(),
    description: cursor.text(),
    states: cursor.list(4, word),
  }));
}

/** By signature. `undefined` leaves the message to the library. */
const readers = new Map<string, (cursor: Cursor) => unknown>([
  ['u', word],
  ['s', text],
  ['au', (cursor) => cursor.list(4, word)],
  ['as', (cursor) => cursor.list(4, text)],
  ['a(so)', (cursor) => cursor.list(8, reference)],
  ['(iiii)', (cursor) => [cursor.integer(), cursor.integer(), cursor.integer(), cursor.integer()]],
  ['a((so)(so)(so)iiassusau)', items],
  [
    'v',
    (cursor) => {
      const at = cursor.skip(3);
      const type = cursor.bytes[at] === 1 && cursor.bytes[at + 1];
      return type === stringType ? cursor.text() : type === integerType ? cursor.integer() : undefined;
    },
  ],
]);

/** Reads the replies that a tree needs by the thousand, and has the D-Bus library read all other messages. */
export class ReplyReader {
  readonly #receiver: Receiver;
  #chunks: Buffer[] = [];
  /** How many bytes more have to come before there is anything to read. */
  #lacking = 0;

  constructor(receiver: Receiver) {
    this.#receiver = receiver;
  }

  /** Throws where the stream is not D-Bus. */
  take(chunk: Buffer): void {
    this.#chunks.push(chunk);
    if ((this.#lacking -= chunk.length) > 0) return;
    const bytes = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : chunk;
    let at = 0;
    for (let length; (this.#lacking = at + (length = lengthAt(bytes, at)) - bytes.length) <= 0; at += length)
      if (!this.#readReply(bytes, at, at + length)) this.#receiver.message(unmarshall(bytes.subarray(at, at + length)));
    this.#chunks = at < bytes.length ? [bytes.subarray(at)] : [];
  }

  #readReply(bytes: Buffer, start: number, end: number): boolean {
    if (bytes[start] !== littleEndian || bytes[start + 1] !== methodReturn) return false;
    const cursor = new Cursor(bytes, start, end, start + 12);
    let [serial, signature] = [0, ''];
    for (const fieldsEnd = cursor.word() + cursor.at; cursor.at < fieldsEnd;) {
      const at = cursor.align(8).skip(4);
      const [field, type] = [bytes[at], bytes[at + 2]];
      if (field === replySerialField && type === wordType) serial = cursor.word();
      else if (field === signatureField && type === signatureType) signature = cursor.text(bytes[cursor.skip(1)]);
      else if (type === stringType || type === pathType) cursor.skipText();
      else return false;
    }
    const value = readers.get(signature)?.(cursor.align(8));
    if (value !== undefined) this.#receiver.reply(serial, value);
    return value !== undefined;
  }
}

/** Of the message at `at`, or of as much as it takes to tell that. */
function lengthAt(bytes: Buffer, at: number): number {
  if (bytes.length - at < fixedHeader) return fixedHeader;
  const little = bytes[at] === littleEndian;
  const body = little ? bytes.readUInt32LE(at + 4) : bytes.readUInt32BE(at + 4);
  const fields = little ? bytes.readUInt32LE(at + 12) : bytes.readUInt32BE(at + 12);
  const length = fixedHeader + Math.ceil(fields / 8) * 8 + body;
  if (length > longestMessage) throw new RangeError('A D-Bus message is longer than the protocol allows.');
  return length;
}

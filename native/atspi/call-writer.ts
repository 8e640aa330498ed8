import type { Writable } from 'node:stream';

/** A batch goes out once it is this large, so that the app works on it while the next is written. */
const batchBytes = 2048;
const [pathField, interfaceField, memberField, destinationField, signatureField] = [1, 2, 3, 6, 8];
const plainSignatures = new Set(['', 'u', 'i', 'ii', 'iiu', 'ss']);
const isPlainText = (text: unknown): boolean => /^[ -~]{0,256}$/.test(text as string);
const pad = (length: number, to: number): number => (to - (length % to)) % to;

export interface MethodCall {
  bus: string;
  path: string;
  face: string;
  member: string;
  signature: string;
  body: unknown[];
}

type Header = Omit<MethodCall, 'path' | 'body'> & { fields: Buffer };

/**
 * Writes the method calls that a tree needs by the thousand: those whose arguments are 32-bit integers and short
 * strings. All of such a call's header but its path is the same from one to the next, and is encoded once.
 */
export class CallWriter {
  readonly #stream: Writable;
  /** By member, for the peer that was called last. */
  readonly #headers = new Map<string, Header>();
  #batch = Buffer.alloc(0);
  #start = 0;
  #end = 0;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  /** Gives `false`, and writes nothing, for a call of another kind. */
  write(serial: number, { bus, path, face, member, signature, body }: MethodCall): boolean {
    if (!plainSignatures.has(signature) || path.length > 256) return false;
    if (signature === 'ss' && !body.every(isPlainText)) return false;
    let known = this.#headers.get(member);
    if (known?.bus !== bus || known.face !== face || known.signature !== signature) {
      known = { bus, face, member, signature, fields: constantFields(bus, face, member, signature) };
      this.#headers.set(member, known);
    }
    const header = known.fields;

    if (this.#batch.length - this.#end < header.length + 1024) {
      this.flush();
      [this.#batch, this.#start, this.#end] = [Buffer.alloc(64 * 1024), 0, 0];
    }
    if (this.#start === this.#end) process.nextTick(() => this.flush());
    const out = this.#batch.subarray(this.#end);
    // Little-endian, a method call, no flags, version 1.
    out.writeUInt32BE(0x6c010001, 0);
    out.writeUInt32LE(serial, 8);
    out.set(header, 16);
    let at = writeField(out, 16 + header.length, pathField, 'o', path);
    out.writeUInt32LE(at - 16, 12);
    const bodyStart = (at += pad(at, 8));
    for (const argument of body) {
      at += pad(at, 4);
      at =
        typeof argument === 'string'
          ? writeString(out, at, argument)
          : out.writeUInt32LE((argument as number) >>> 0, at);
    }
    out.writeUInt32LE(at - bodyStart, 4);
    this.#end += at;
    if (this.#end - this.#start >= batchBytes) this.flush();
    return true;
  }

  flush(): void {
    if (this.#end > this.#start && !this.#stream.destroyed)
      this.#stream.write(this.#batch.subarray(this.#start, this.#end));
    this.#start = this.#end;
  }
}

function constantFields(destination: string, face: string, member: string, signature: string): Buffer {
  const out = Buffer.alloc(1024);
  let at = writeField(out, 0, destinationField, 's', destination);
  at = writeField(out, at, interfaceField, 's', face);
  at = writeField(out, at, memberField, 's', member);
  if (signature) at = writeField(out, at, signatureField, 'g', signature);
  return Buffer.from(out.subarray(0, at + pad(at, 8)));
}

/** Each writer takes zeroed memory, and gives the offset after what it wrote. */
function writeField(out: Buffer, offset: number, code: number, type: 's' | 'o' | 'g', value: string): number {
  const at = offset + pad(offset, 8);
  out.writeUInt32LE(code | (1 << 8) | (type.charCodeAt(0) << 16), at);
  if (type !== 'g') return writeString(out, at + 4, value);
  out[at + 4] = value.length;
  return at + 6 + out.write(value, at + 5, 'latin1');
}

function writeString(out: Buffer, at: number, value: string): number {
  out.writeUInt32LE(value.length, at);
  // For texts this short, a loop is faster than a call into Node.
  for (let index = 0; index < value.length; index++) out[at + 4 + index] = value.charCodeAt(index);
  return at + 5 + value.length;
}

import type { Writable } from 'node:stream';
import type { Message } from 'dbus-native';

/** A batch goes out once it is this large, so that the app works on it while the next is written. */
const batchBytes = 2048;
const [pathField, interfaceField, memberField, destinationField, signatureField] = [1, 2, 3, 6, 8];
const pad = (length: number, to: number): number => (to - (length % to)) % to;

/**
 * Writes the method calls that a tree needs by the thousand: those whose arguments are 32-bit integers and short
 * strings. All of such a call's header but its path is the same from one to the next, and is encoded once.
 */
export class CallWriter {
  readonly #stream: Writable;
  readonly #headers = new Map<string, Buffer>();
  #batch = Buffer.alloc(0);
  #start = 0;
  #end = 0;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  /** Gives `false`, and writes nothing, for a call of another kind. */
  write({ serial, destination, path, interface: face, member, signature = '', body = [] }: Message): boolean {
    if (!/^(u|i|ii|iiu|ss)?$/.test(signature) || path!.length > 256) return false;
    if (signature === 'ss' && body.some((text) => !/^[ -~]{0,256}$/.test(text as string))) return false;
    const key = `${destination} ${face} ${member} ${signature}`;
    let header = this.#headers.get(key);
    if (!header) this.#headers.set(key, (header = constantFields(destination!, face!, member!, signature)));

    if (this.#batch.length - this.#end < header.length + 1024) {
      this.flush();
      [this.#batch, this.#start, this.#end] = [Buffer.alloc(64 * 1024), 0, 0];
    }
    if (this.#start === this.#end) process.nextTick(() => this.flush());
    const out = this.#batch.subarray(this.#end);
    // Little-endian, a method call, no flags, version 1.
    out.writeUInt32BE(0x6c010001, 0);
    out.writeUInt32LE(serial!, 8);
    let at = writeField(out, 16 + header.copy(out, 16), pathField, 'o', path!);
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
  return at + 5 + out.write(value, at + 4, 'latin1');
}

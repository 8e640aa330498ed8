// Wayland's wire format: an object's id, the size and the opcode, and then arguments of 32 bits each.
const headerBytes = 8;

export const displayId = 1;

export function encode(object: number, opcode: number, ...args: (number | string)[]): Buffer {
  const parts = [object, 0, ...args].map((argument) => {
    if (typeof argument === 'number') return Buffer.from(Uint32Array.of(argument).buffer);
    const length = Buffer.byteLength(argument) + 1;
    const part = Buffer.alloc(4 + 4 * Math.ceil(length / 4));
    part.writeUInt32LE(length);
    part.write(argument, 4);
    return part;
  });
  const message = Buffer.concat(parts);
  message.writeUInt16LE(opcode, 4);
  message.writeUInt16LE(message.length, 6);
  return message;
}

/** One message, whose arguments are taken in order. */
export class Message {
  readonly object: number;
  readonly opcode: number;
  #at = headerBytes;

  constructor(readonly bytes: Buffer) {
    this.object = bytes.readUInt32LE(0);
    this.opcode = bytes.readUInt16LE(4);
  }

  uint(): number {
    return this.bytes.readUInt32LE((this.#at += 4) - 4);
  }

  int(): number {
    return this.uint() | 0;
  }

  rect(): { x: number; y: number; width: number; height: number } {
    return { x: this.int(), y: this.int(), width: this.int(), height: this.int() };
  }

  string(): string {
    const length = this.uint();
    const text = this.bytes.toString('utf8', this.#at, this.#at + length - 1);
    this.#at += 4 * Math.ceil(length / 4);
    return text;
  }
}

/** Cuts a stream into whole messages. */
export class Splitter {
  #rest: Buffer = Buffer.alloc(0);

  take(data: Buffer): Message[] {
    let rest = this.#rest.length > 0 ? Buffer.concat([this.#rest, data]) : data;
    const messages: Message[] = [];
    while (rest.length >= headerBytes && rest.length >= rest.readUInt16LE(6)) {
      const size = rest.readUInt16LE(6);
      if (size < headerBytes) throw new RangeError(`A Wayland message claims a size of ${size} bytes.`);
      messages.push(new Message(rest.subarray(0, size)));
      rest = rest.subarray(size);
    }
    this.#rest = rest;
    return messages;
  }
}

import { join } from 'node:path';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { Order, Receipt } from './protocol';

/** How far the studio may fall behind. Only the pages that are used take up memory. */
const leastBytes = 96 * 1024 * 1024;

/** Memory that both threads see. Pixels are laid end to end, and it starts over whenever all have been read. */
class Shelf {
  #memory = new SharedArrayBuffer(leastBytes);
  #used = 0;
  #holders = 0;

  hold(): () => void {
    this.#holders++;
    return () => {
      if (--this.#holders === 0) this.#used = 0;
    };
  }

  readonly reserve = (bytes: number): Buffer => {
    if (bytes * 3 > this.#memory.byteLength) [this.#memory, this.#used] = [new SharedArrayBuffer(bytes * 3), 0];
    if (this.#used + bytes > this.#memory.byteLength) throw new Error('the recorder could not keep up');
    this.#used += bytes;
    return Buffer.from(this.#memory, this.#used - bytes, bytes);
  };
}

/** One for each process, started at the first recording. */
let shared: { thread: Worker; shelf: Shelf } | undefined;

/** One recording's line to the studio thread. */
export class Studio {
  readonly shelf: Shelf;
  readonly #port: MessagePort;
  readonly #waiting: ((receipt: Receipt) => void)[] = [];
  #open = true;

  constructor() {
    shared ??= { thread: startThread(), shelf: new Shelf() };
    this.shelf = shared.shelf;
    const { port1, port2 } = new MessageChannel();
    shared.thread.postMessage(port2, [port2]);
    this.#port = port1;
    port1.on('message', (receipt: Receipt) => this.#waiting.shift()?.(receipt));
    port1.on('close', () => {
      this.#open = false;
      for (const answer of this.#waiting.splice(0)) answer({ error: "the recorder's thread has ended" });
    });
  }

  /** Resolves when this order and all before it have been carried out. */
  async send(order: Order): Promise<void> {
    if (!this.#open) throw new Error("the recorder's thread has ended");
    this.#port.postMessage(order);
    const { error } = await new Promise<Receipt>((resolve) => this.#waiting.push(resolve));
    if (error !== undefined) throw new Error(error);
  }

  close(): void {
    this.#port.close();
  }
}

function startThread(): Worker {
  const thread = new Worker(join(__dirname, 'main.js'), {
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  });
  // Its ports close with it, which fails the recordings under way. The next one gets a new thread.
  thread.on('error', () => (shared = undefined)).unref();
  return thread;
}

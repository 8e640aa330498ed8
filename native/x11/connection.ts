import koffi from 'koffi';
import { awakeTime } from '../../src/contract/awake-time';
import type { Size } from '../../src/contract/geometry';
import { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import { type Poll, poll } from '../linux/poll';
import {
  type Argument,
  bind,
  bindBlocking,
  copyFrom,
  free,
  load,
  type Pointer,
  type Request,
  wordAt,
} from './libraries';
import { type AtomName, atomNames, EventType, typeOf } from './protocol';
import { extensions, getInputFocus, internAtom } from './requests';

const xcb = 'libxcb.so.1';
koffi.struct('xcb_auth', { name_length: 'int', name: 'const char *', data_length: 'int', data: 'const void *' });
koffi.struct('xcb_screens', { data: 'void *', remaining: 'int', index: 'int' });
const connect = bindBlocking<Pointer>(
  xcb,
  'void *xcb_connect_to_display_with_auth_info(const char *, xcb_auth *, int *)',
);
const extensionData = bindBlocking<Pointer | null>(xcb, 'void *xcb_get_extension_data(void *, void *)');
const prefetchExtension = bind(xcb, 'void xcb_prefetch_extension_data(void *, void *)');
const disconnect = bind(xcb, 'void xcb_disconnect(void *)');
const hasError = bind<number>(xcb, 'int xcb_connection_has_error(void *)');
const descriptorOf = bind<number>(xcb, 'int xcb_get_file_descriptor(void *)');
const setupOf = bind<Pointer>(xcb, 'void *xcb_get_setup(void *)');
const screensOf = bind<{ data: Pointer }>(xcb, 'xcb_screens xcb_setup_roots_iterator(void *)');
const generateId = bind<number>(xcb, 'uint32_t xcb_generate_id(void *)');
const flush = bind(xcb, 'int xcb_flush(void *)');
const pollForEvent = bind<Pointer | null>(xcb, 'void *xcb_poll_for_event(void *)');
const pollForQueuedEvent = bind<Pointer | null>(xcb, 'void *xcb_poll_for_queued_event(void *)');
const pollForReply = bind<number>(xcb, 'int xcb_poll_for_reply(void *, uint32_t, void *, void *)');

const answerMs = 10_000;

export interface DisplayAddress {
  display: string;
  /** Without one, libxcb looks in this process's X authority. */
  cookie?: Buffer;
}

export const cookieProtocol = 'MIT-MAGIC-COOKIE-1';

/** The server's answer to a request that it could not carry out, mostly about a window that has just gone. */
class XError extends Error {}

export function ignoreXError(error: unknown): undefined {
  if (error instanceof XError) return undefined;
  throw error;
}

interface Pending {
  sequence: number;
  resolve: (reply: Buffer) => void;
  reject: (error: Error) => void;
}

/** A connection to an X server that never blocks: replies and events are read when the socket has them. */
export class XConnection {
  readonly root: number;
  readonly rootVisual: number;
  readonly screen: Size;
  readonly atoms = {} as Record<AtomName, number>;
  readonly firstEvent = {} as Record<keyof typeof extensions, number>;
  /** The bits of an id that tell apart the resources of one client. */
  readonly #resourceMask: number;
  readonly #display: string;
  readonly #handle: Pointer;
  readonly #poll: Poll;
  readonly #listeners = new Set<(event: Buffer) => void>();
  readonly #replySlot = new BigUint64Array(1);
  readonly #errorSlot = new BigUint64Array(1);
  readonly #watchdog = setTimeout(() => setImmediate(() => this.#checkOverdue()), answerMs).unref();
  #pending: Pending[] = [];
  #waitingSince = 0;
  #flushing = false;
  #lastQueued = 0;
  #lastAnswered = 0;
  /** The code that is running follows straight from a reply. Another reply could tell it nothing newer. */
  #justHeard = false;
  #borrowers = 0;
  #closed = false;
  #failure: Refusal | undefined;

  static async open({ display, cookie }: DisplayAddress): Promise<XConnection> {
    const auth = cookie && {
      name_length: cookieProtocol.length,
      name: cookieProtocol,
      data_length: cookie.length,
      data: cookie,
    };
    const handle = await withinDeadline(connect(display, auth ?? null, null), display);
    if (hasError(handle)) {
      disconnect(handle);
      throw unavailable(display, 'refused the connection');
    }
    const connection = new XConnection(handle, display);
    try {
      await Promise.all([connection.#findExtensions(), connection.#internAtoms()]);
    } catch (error) {
      connection.close();
      throw error;
    }
    return connection;
  }

  private constructor(handle: Pointer, display: string) {
    this.#handle = handle;
    this.#display = display;
    const screen = copyFrom(screensOf(setupOf(handle)).data, 40);
    this.root = screen.readUInt32LE(0);
    this.rootVisual = screen.readUInt32LE(32);
    this.screen = { width: screen.readUInt16LE(20), height: screen.readUInt16LE(22) };
    this.#resourceMask = wordAt(setupOf(handle), 16);
    this.#poll = poll(descriptorOf(handle), () => this.#read());
  }

  isSameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.#resourceMask) === 0;
  }

  newId(): number {
    this.#assertOpen();
    return generateId(this.#handle);
  }

  /** Queues a request that has no reply. */
  send(request: Request, ...args: Argument[]): void {
    this.#queue(request, args);
  }

  async ask(request: Request, ...args: Argument[]): Promise<Buffer> {
    const sequence = this.#queue(request, args);
    if (this.#pending.length === 0) this.#restartWatchdog();
    return new Promise((resolve, reject) => this.#pending.push({ sequence, resolve, reject }));
  }

  /** Resolves once the server has carried out every request so far, and their events have been delivered here. */
  async sync(): Promise<void> {
    if (!this.#justHeard || this.#lastAnswered !== this.#lastQueued) await this.ask(getInputFocus);
  }

  onEvent(listener: (event: Buffer) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Lends the libxcb connection to a library call that runs on a thread. */
  async lend<T>(call: (handle: Pointer) => Promise<T>): Promise<T> {
    this.#assertOpen();
    this.#borrowers++;
    const result = call(this.#handle).finally(() => {
      this.#borrowers--;
      // The thread may have taken our replies off the socket, and the poll would never fire for them.
      if (this.#closed) this.#free();
      else this.#read();
    });
    return withinDeadline(result, this.#display);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#fail('has been shut down');
    this.#free();
  }

  #free(): void {
    if (this.#borrowers === 0) disconnect(this.#handle);
  }

  /** libxcb asks for an extension at its first use, and blocks for the answer, unless it has it already. */
  async #findExtensions(): Promise<void> {
    const ids = Object.entries(extensions).map(([name, [library, symbol]]) => {
      const id: Pointer = load(library).symbol(symbol);
      prefetchExtension(this.#handle, id);
      return [name as keyof typeof extensions, id] as const;
    });
    for (const [name, id] of ids) {
      const address = await this.lend((handle) => extensionData(handle, id));
      const data = address ? copyFrom(address, 12) : undefined;
      if (!data?.[8]) throw unavailable(this.#display, `lacks the ${name} extension`);
      this.firstEvent[name] = data[10]!;
    }
  }

  async #internAtoms(): Promise<void> {
    await Promise.all(
      atomNames.map(async (name) => {
        this.atoms[name] = (await this.ask(internAtom, 0, name.length, Buffer.from(name))).readUInt32LE(8);
      }),
    );
  }

  #assertOpen(): void {
    if (this.#failure) throw this.#failure;
  }

  #queue(request: Request, args: Argument[]): number {
    this.#assertOpen();
    if (!this.#flushing) {
      this.#flushing = true;
      process.nextTick(() => {
        this.#flushing = false;
        if (!this.#failure) flush(this.#handle);
        // libxcb reads while it writes.
        this.#read();
      });
    }
    return (this.#lastQueued = request(this.#handle, ...args));
  }

  #read(): void {
    if (this.#failure) return;
    this.#deliverEvents(pollForEvent);
    let answered = 0;
    for (const { sequence, resolve, reject } of this.#pending) {
      if (!pollForReply(this.#handle, sequence, this.#replySlot, this.#errorSlot)) break;
      const [reply, error] = [this.#replySlot[0]!, this.#errorSlot[0]!];
      if (reply) resolve(take(reply, 32 + 4 * wordAt(reply, 4)));
      else if (error) reject(new XError(`X error ${take(error, 32)[1]}`));
      else break;
      this.#lastAnswered = sequence;
      answered++;
    }
    if (answered > 0) {
      this.#justHeard = true;
      // Asked for from a microtask, a tick comes once no microtask is left.
      queueMicrotask(() => process.nextTick(() => (this.#justHeard = false)));
      this.#pending = this.#pending.slice(answered);
      this.#restartWatchdog();
    }
    this.#deliverEvents(pollForQueuedEvent);
    if (!this.#failure && hasError(this.#handle)) this.#fail('has gone away');
  }

  #deliverEvents(next: typeof pollForEvent): void {
    for (let address; !this.#failure && (address = next(this.#handle));) {
      // libxcb puts a 4-byte sequence number between a generic event's first 32 bytes and the rest.
      const generic = (wordAt(address, 0) & 0x7f) === EventType.Generic;
      const event = take(address, generic ? 36 + 4 * wordAt(address, 4) : 32);
      if (typeOf(event) !== 0) for (const listener of this.#listeners) listener(event);
    }
  }

  #restartWatchdog(): void {
    this.#waitingSince = awakeTime();
    this.#watchdog.refresh();
  }

  #checkOverdue(): void {
    if (this.#pending.length === 0) return;
    if (awakeTime() - this.#waitingSince >= answerMs - 1) this.#fail('does not answer');
    else this.#watchdog.refresh();
  }

  #fail(what: string): void {
    if (this.#failure) return;
    this.#failure = unavailable(this.#display, what);
    this.#poll.close();
    clearTimeout(this.#watchdog);
    for (const { reject } of this.#pending.splice(0)) reject(this.#failure);
  }
}

function take(address: Pointer, length: number): Buffer {
  const copy = copyFrom(address, length);
  free(address);
  return copy;
}

function withinDeadline<T>(work: Promise<T>, display: string): Promise<T> {
  return new Progress(answerMs).race(work, () => {
    throw unavailable(display, 'does not answer');
  });
}

function unavailable(display: string, what: string): Refusal {
  return new Refusal(
    'desktop_unavailable',
    `The X server of display ${display} ${what}. See desktop.log in the test's output.`,
  );
}

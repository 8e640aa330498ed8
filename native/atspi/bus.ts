import { createConnection, type DBusConnection, type Message } from 'dbus-native';
import type { Progress } from '../../src/contract/progress';
import { CallWriter } from './call-writer';

const [methodCall, methodReturn, errorReply, signal] = [1, 2, 3, 4];
/** A bus refuses a connection's calls beyond a limit, and a backlog delays the app's own work. */
const mostInFlight = 512;

/** The peer's answer to a call that it could not carry out, or the loss of the connection. */
export class BusError extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Address {
  /** The bus name of the app or service. */
  bus: string;
  path: string;
}

interface Call {
  message: Message;
  progress: Progress;
  resolve: (body: unknown[]) => void;
  reject: (error: BusError) => void;
}

export const daemon: Address = { bus: 'org.freedesktop.DBus', path: '/org/freedesktop/DBus' };

/** A D-Bus connection that pipelines its calls. Callers put the deadline on a whole batch, not on each call. */
export class Bus {
  onSignal: (message: Message) => void = () => {};
  readonly #connection: DBusConnection;
  readonly #writer: CallWriter;
  readonly #inFlight = new Map<number, Call>();
  /** For each peer, so that a frozen app holds up no other. */
  readonly #queues = new Map<string, { flying: number; waiting: Call[]; next: number }>();
  #serial = 0;
  #lost: BusError | undefined;

  constructor(readonly address: string) {
    this.#connection = createConnection({ busAddress: address, plainValues: true });
    this.#writer = new CallWriter(this.#connection.stream);
    this.#connection.on('message', (message: Message) => this.#receive(message));
    this.#connection
      .on('error', () => this.close())
      .on('end', () => this.close())
      .on('close', () => this.close());
  }

  get closed(): boolean {
    return this.#lost !== undefined;
  }

  /** A call that is still waiting for its turn when `progress` ends is never sent. */
  call<Reply extends unknown[]>(
    progress: Progress,
    { bus, path }: Address,
    face: string,
    member: string,
    signature?: string,
    ...body: unknown[]
  ): Promise<Reply> {
    if (this.#lost) return Promise.reject(this.#lost);
    const message = { type: methodCall, destination: bus, path, interface: face, member, signature, body };
    return new Promise((resolve, reject) => {
      const call = { message, progress, resolve: resolve as Call['resolve'], reject };
      let queue = this.#queues.get(bus);
      if (!queue) this.#queues.set(bus, (queue = { flying: 0, waiting: [], next: 0 }));
      if (queue.flying < mostInFlight) this.#send(call);
      else queue.waiting.push(call);
    });
  }

  close(): void {
    if (this.#lost) return;
    this.#lost = new BusError('Disconnected', 'the connection was lost');
    this.#connection.stream.destroy();
    const waiting = [...this.#queues.values()].flatMap((queue) => queue.waiting.slice(queue.next));
    for (const { reject } of [...this.#inFlight.values(), ...waiting]) reject(this.#lost);
  }

  #send(call: Call): void {
    const serial = (call.message.serial = ++this.#serial);
    if (this.#connection.state !== 'connected' || !this.#writer.write(call.message)) {
      this.#writer.flush();
      this.#connection.message(call.message);
    }
    this.#inFlight.set(serial, call);
    this.#queues.get(call.message.destination!)!.flying++;
  }

  #receive(message: Message): void {
    if (message.type === signal) return this.onSignal(message);
    const call = this.#inFlight.get(message.replySerial ?? 0);
    if (!call || (message.type !== methodReturn && message.type !== errorReply)) return;
    this.#inFlight.delete(message.replySerial!);
    if (message.type === methodReturn) call.resolve(message.body ?? []);
    else
      call.reject(
        new BusError(message.errorName!.split('.').at(-1)!, `${call.message.member}: ${String(message.body?.[0])}`),
      );

    const queue = this.#queues.get(call.message.destination!)!;
    queue.flying--;
    while (queue.flying < mostInFlight && queue.next < queue.waiting.length) {
      const next = queue.waiting[queue.next++]!;
      if (next.progress.expired || next.progress.signal?.aborted)
        next.reject(new BusError('Late', 'the deadline passed'));
      else this.#send(next);
    }
    if (queue.next === queue.waiting.length) queue.waiting.length = queue.next = 0;
  }
}

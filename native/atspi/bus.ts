import type { DBusConnection, Message } from 'dbus-native';
import type { Progress } from '../../src/contract/progress';
import { CallWriter, type MethodCall } from './call-writer';
import { connectUnbuffered, gatherIfMany } from './gathering';
import { ReplyReader } from './reply-reader';

const [methodCall, methodReturn, errorReply, signal] = [1, 2, 3, 4];
/** A bus refuses a connection's calls beyond a limit, and a backlog delays the app's own work. */
const mostInFlight = 512;
const outages = /^(Disconnected|NoReply|ServiceUnknown|NameHasNoOwner|LimitsExceeded|Late)$/;

/** The peer's answer to a call that it could not carry out, or the loss of the connection. */
export class BusError extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

/** Whether an error means that the app could not be asked, as opposed to its having no such object or method. */
export function isOutage(error: unknown): error is BusError {
  return error instanceof BusError && outages.test(error.kind);
}

export interface Address {
  /** The bus name of the app or service. */
  bus: string;
  path: string;
}

export interface Request extends MethodCall {
  /** A call that is still waiting for its turn when this ends is never sent. */
  progress: Progress;
  /** Gives `undefined` for any error but an outage: the object may lack the method, or may not live to answer. */
  optional: boolean;
}

interface Queue {
  flying: number;
  waiting: Call[];
  next: number;
}

interface Call {
  request: Request;
  queue: Queue;
  resolve: (value: unknown) => void;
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
  readonly #queues = new Map<string, Queue>();
  #serial = 0;
  #lost: BusError | undefined;

  constructor(readonly address: string) {
    this.#connection = connectUnbuffered(address);
    this.#writer = new CallWriter(this.#connection.stream);
    this.#connection
      // The library starts to read just after this event. Nothing can have come by then.
      .on('connect', () => process.nextTick(() => this.#takeOverReading()))
      .on('error', () => this.close())
      .on('end', () => this.close())
      .on('close', () => this.close());
  }

  get closed(): boolean {
    return this.#lost !== undefined;
  }

  /** Gives the reply's value, or a list of them where it has several. */
  call<Reply>(request: Request): Promise<Reply> {
    if (this.#lost) return Promise.reject(this.#lost);
    return new Promise((resolve, reject) => {
      let queue = this.#queues.get(request.bus);
      if (!queue) this.#queues.set(request.bus, (queue = { flying: 0, waiting: [], next: 0 }));
      const call = { request, queue, resolve: resolve as Call['resolve'], reject };
      if (queue.flying < mostInFlight && queue.waiting.length === 0) this.#send(call);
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

  #takeOverReading(): void {
    const reader = new ReplyReader({
      reply: (serial, value) => this.#answered(serial)?.resolve(value),
      message: (message) => this.#receive(message),
    });
    const { stream } = this.#connection;
    stream.removeAllListeners('readable').on('data', (chunk: Buffer) => {
      try {
        reader.take(chunk);
      } catch {
        this.close();
      }
      gatherIfMany(stream, this.#inFlight.size);
    });
  }

  #send(call: Call): void {
    const serial = ++this.#serial;
    if (this.#connection.state !== 'connected' || !this.#writer.write(serial, call.request)) {
      this.#writer.flush();
      const { bus: destination, path, face, member, signature, body } = call.request;
      this.#connection.message({
        type: methodCall,
        serial,
        destination,
        path,
        interface: face,
        member,
        signature,
        body,
      });
    }
    this.#inFlight.set(serial, call);
    call.queue.flying++;
  }

  #receive(message: Message): void {
    const { type, body = [] } = message;
    if (type === signal) return this.onSignal(message);
    const call = type === methodReturn || type === errorReply ? this.#answered(message.replySerial ?? 0) : undefined;
    if (!call || type === methodReturn) return call?.resolve(body.length > 1 ? body : body[0]);
    const kind = message.errorName!.split('.').at(-1)!;
    if (call.request.optional && !outages.test(kind)) call.resolve(undefined);
    else call.reject(new BusError(kind, `${call.request.member}: ${String(body[0])}`));
  }

  /** Gives the call, and lets the next ones go out. */
  #answered(serial: number): Call | undefined {
    const call = this.#inFlight.get(serial);
    if (!call) return undefined;
    this.#inFlight.delete(serial);
    const { queue } = call;
    queue.flying--;
    // Half at a time, since each write to the socket costs as much as many calls in it.
    if (queue.flying > mostInFlight / 2 || queue.waiting.length === 0) return call;
    while (queue.flying < mostInFlight && queue.next < queue.waiting.length) {
      const next = queue.waiting[queue.next++]!;
      const { progress } = next.request;
      if (progress.expired || progress.signal?.aborted) next.reject(new BusError('Late', 'the deadline passed'));
      else this.#send(next);
    }
    if (queue.next === queue.waiting.length) queue.waiting.length = queue.next = 0;
    return call;
  }
}

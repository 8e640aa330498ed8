import { FdSocket } from '../linux/fd-socket';
import { Answers } from './answers';
import { displayId, encode, type Message, Splitter } from './wire';

type Listener = (event: Message) => void;

/** A connection to the compositor. Opcodes are as in each protocol's XML. */
export class WaylandClient {
  readonly answers = new Answers('Sway');
  readonly #socket: FdSocket;
  readonly #listeners = new Map<number, Listener>();
  readonly #globals = new Map<string, number>();
  readonly #freeIds: number[] = [];
  readonly #fds: number[] = [];
  readonly #registry: number;
  #lastId = displayId;

  static async open(path: string): Promise<WaylandClient> {
    const client = new WaylandClient(FdSocket.connect(path));
    await client.sync();
    return client;
  }

  private constructor(socket: FdSocket) {
    this.#socket = socket;
    const splitter = new Splitter();
    socket.onClose = () => this.answers.fail('has gone away');
    socket.onData = (data, fds) => {
      this.#fds.push(...fds);
      for (const event of splitter.take(data)) this.#listeners.get(event.object)?.(event);
    };
    this.listen(displayId, (event) => {
      const [error, id] = [event.opcode === 0, event.uint()];
      if (error) return void this.answers.fail(`ended the connection (error ${event.uint()}: ${event.string()})`);
      this.#listeners.delete(id);
      this.#freeIds.push(id);
    });
    this.#registry = this.create((event) => {
      const name = event.uint();
      if (event.opcode === 0) this.#globals.set(event.string(), name);
    });
    this.send(displayId, 1, this.#registry);
  }

  /** The id for a new object, which the next request must make. */
  create(listener?: Listener): number {
    const id = this.#freeIds.pop() ?? ++this.#lastId;
    if (listener) this.listen(id, listener);
    return id;
  }

  listen(id: number, listener: Listener): void {
    this.#listeners.set(id, listener);
  }

  bind(face: string, version: number): number {
    const name = this.#globals.get(face);
    if (name === undefined) throw this.answers.fail(`lacks the protocol ${face}`);
    const id = this.create();
    this.send(this.#registry, 0, name, face, version, id);
    return id;
  }

  send(object: number, opcode: number, ...args: (number | string)[]): void {
    this.answers.assertOpen();
    this.#socket.send(encode(object, opcode, ...args));
  }

  /** The same with a descriptor, which is closed here once it has gone out. */
  sendWith(fd: number, object: number, opcode: number, ...args: (number | string)[]): void {
    this.#socket.send(encode(object, opcode, ...args), [fd]);
  }

  /** For an object that is of no more interest. It does nothing once the connection has failed. */
  destroy(id: number, opcode: number): void {
    this.#listeners.delete(id);
    this.#socket.send(encode(id, opcode));
  }

  /** The descriptor of the event that is being handled. */
  takeFd(): number {
    return this.#fds.shift()!;
  }

  /** Resolves once the compositor has carried out every request so far. */
  sync(): Promise<void> {
    return this.answers.await((done) =>
      this.send(
        displayId,
        0,
        this.create(() => done()),
      ),
    );
  }

  close(): void {
    this.answers.fail('has been shut down');
    this.#socket.close();
  }
}

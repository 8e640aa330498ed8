import { messageOf } from '../../../src/contract/refusal';
import type { FdSocket } from '../../linux/fd-socket';
import { encode, type Message, Splitter } from '../wire';
import { Follower } from './follower';
import type { Notice } from './protocol';

/** The compositor's own serials count up from 1. */
const firstSerial = 0xdead_0000;

/** Carries one app's connection to the compositor. */
export class Link {
  readonly follower: Follower;
  readonly #app: FdSocket;
  readonly #compositor: FdSocket;
  readonly #pings = new Map<number, () => void>();
  #serial = 0;

  constructor(app: FdSocket, compositor: FdSocket, tell: (notice: Notice) => void, onEnd: () => void) {
    this.#app = app;
    this.#compositor = compositor;
    const follower = (this.follower = new Follower(app.peerPid, tell));
    follower.onPong = (serial) => {
      this.#pings.get(serial)?.();
      return this.#pings.delete(serial);
    };
    this.#carry(
      app,
      compositor,
      (message) => follower.request(message),
      (fds) => follower.noteFds(fds),
    );
    this.#carry(compositor, app, (message) => (follower.event(message), message.bytes));
    compositor.onClose = () => app.close();
    app.onClose = () => {
      compositor.close();
      follower.end();
      for (const answer of this.#pings.values()) answer();
      onEnd();
    };
  }

  /** Puts a ping behind all that the compositor has sent so far. */
  ping(): Promise<void> {
    this.#compositor.read();
    const { shell } = this.follower;
    if (shell === undefined) return Promise.resolve();
    const serial = firstSerial + (this.#serial++ & 0xffff);
    this.#app.send(encode(shell, 0, serial));
    return new Promise((resolve) => this.#pings.set(serial, resolve));
  }

  /** Takes in what the app has said and the tap has not read yet. */
  catchUp(): void {
    this.#app.read();
  }

  /** Only whole messages go on, so that one of ours can follow at any time. */
  #carry(from: FdSocket, to: FdSocket, pass: (message: Message) => Buffer, note?: (fds: number[]) => void): void {
    const splitter = new Splitter();
    const waiting: number[] = [];
    from.onData = (data, fds) => {
      try {
        waiting.push(...fds);
        note?.(fds);
        const bytes = Buffer.concat(splitter.take(data).map(pass));
        if (bytes.length > 0) to.send(bytes, waiting.splice(0));
      } catch (error) {
        console.error(`The connection of process ${this.follower.pid} was ended: ${messageOf(error)}`);
        this.#app.close();
      }
    };
  }
}

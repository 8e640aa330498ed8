// Tk's `send`: a script is appended to a property of the app's hidden window, and the result comes back the same way.
import type { Progress } from '../../src/contract/progress';
import { silence } from '../../src/contract/refusal';
import { ignoreXError, type XConnection } from '../x11/connection';
import { createHiddenWindow, readProperty, selectEvents } from '../x11/properties';
import { EventMask, EventType, typeOf } from '../x11/protocol';
import { changeProperty, getWindowAttributes } from '../x11/requests';
import { decode, listOf } from './tcl';

/** One Tcl interpreter with Tk. Those of one process share a window. */
export interface Interpreter {
  window: number;
  /** As the bytes that it registered, such as `tk #2`. */
  name: string;
}

/** The app did not run the script to its end, and said why. */
export class ScriptError extends Error {}

interface Pending {
  serial: number;
  settle(result: string | ScriptError | undefined): void;
}

export class Sender {
  readonly #x: XConnection;
  readonly #pending = new Map<number, Pending>();
  /** The last script in line for each window. */
  readonly #lines = new Map<number, Promise<unknown>>();
  #interpreters: Promise<Interpreter[]> | undefined;
  #mailbox: number | undefined;
  #serial = 0;

  constructor(x: XConnection) {
    this.#x = x;
    x.onEvent((event) => {
      const type = typeOf(event);
      const registered = type === EventType.PropertyNotify && event.readUInt32LE(8) === x.atoms.InterpRegistry;
      if (registered || type === EventType.DestroyNotify) this.#interpreters = undefined;
      if (type === EventType.DestroyNotify) {
        this.#pending.get(event.readUInt32LE(8))?.settle(undefined);
        this.#lines.delete(event.readUInt32LE(8));
      }
      const written = type === EventType.PropertyNotify && event.readUInt32LE(4) === this.#mailbox && event[16] === 0;
      // It fails only if the display is gone, which the next request reports.
      if (written) this.#collect().catch(() => {});
    });
  }

  /** Those that were alive at the last event. */
  interpreters(): Promise<Interpreter[]> {
    return (this.#interpreters ??= this.#readRegistry());
  }

  /** A killed app stays in the registry, and another may since have been given its ids. */
  async #readRegistry(): Promise<Interpreter[]> {
    const x = this.#x;
    const registry = (await readProperty(x, x.root, 'InterpRegistry')).data.toString('latin1');
    const listed = [...registry.matchAll(/([\da-f]+) ([^\0]*)\0/g)].map(async ([, id, name]) => {
      const window = Number.parseInt(id!, 16);
      const names = await readProperty(x, window, 'TK_APPLICATION').catch(ignoreXError);
      return listOf(names?.data.toString('latin1')).includes(name!) ? [{ window, name: name! }] : [];
    });
    return (await Promise.all(listed)).flat();
  }

  /**
   * Gives the script's result, or `undefined` if the app has gone. It has no deadline of its own. An app gets one script
   * at a time, and none whose caller has given up: Tk never recovers from a backlog of more than 400 kB.
   */
  run(to: Interpreter, script: string, progress: Progress): Promise<string | undefined> {
    const ahead = this.#lines.get(to.window);
    const result = (ahead ?? Promise.resolve()).then(() =>
      ahead && (progress.expired || progress.signal?.aborted) ? silence() : this.#send(to, script),
    );
    const done = (): void => void (this.#lines.get(to.window) === line && this.#lines.delete(to.window));
    const line = result.then(done, done);
    this.#lines.set(to.window, line);
    return result;
  }

  #send({ window, name }: Interpreter, script: string): Promise<string | undefined> {
    const x = this.#x;
    if (!this.#mailbox) selectEvents(x, (this.#mailbox = createHiddenWindow(x)), EventMask.PropertyChange);
    const serial = ++this.#serial;
    const message = Buffer.from(
      `\0c\0-n ${name}\0-r ${this.#mailbox.toString(16)} ${serial}\0-s ${script}\0`,
      'latin1',
    );
    return new Promise((resolve, reject) => {
      const settle: Pending['settle'] = (result) => {
        if (this.#pending.get(window)?.serial === serial) this.#pending.delete(window);
        if (result instanceof ScriptError) reject(result);
        else resolve(result);
      };
      this.#pending.set(window, { serial, settle });
      const append = 2;
      x.send(changeProperty, append, window, x.atoms.Comm, x.atoms.STRING, 8, message.length, message);
      x.ask(getWindowAttributes, window)
        .catch(ignoreXError)
        .then((exists) => exists ?? settle(undefined), reject);
    });
  }

  async #collect(): Promise<void> {
    const { data } = await readProperty(this.#x, this.#mailbox!, 'Comm', true);
    for (const reply of data.toString('latin1').split('\0r\0').slice(1)) {
      const options = new Map(reply.split('\0').map((line) => [line.slice(0, 2), line.slice(3)]));
      const result = decode(Buffer.from(options.get('-r') ?? '', 'latin1'));
      const pending = [...this.#pending.values()].find(({ serial }) => serial === Number(options.get('-s')));
      pending?.settle(options.has('-c') ? new ScriptError(result) : result);
    }
  }
}

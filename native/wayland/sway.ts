import { connect, type Socket } from 'node:net';
import type { Rect } from '../../src/contract/geometry';
import { Answers } from './answers';

const magic = 'i3-ipc';
const headerBytes = magic.length + 8;
const Type = { command: 0, subscribe: 2, tree: 4 } as const;
const isEvent = (type: number): boolean => type >= 2 ** 31;

/** A node of Sway's tree, as sway-ipc(7) describes it. */
export interface SwayNode {
  id: number;
  name: string | null;
  rect: Rect;
  focused: boolean;
  fullscreen_mode: number;
  /** Unlike the rest, this is of the layout that is in force. It is 0 until the window's first is. */
  current_border_width: number;
  app_id?: string | null;
  /** The X window, for an app that goes through Xwayland. */
  window?: number | null;
  shell?: string;
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
}

export interface View extends SwayNode {
  /** It is in the scratchpad, where Sway keeps what is not shown. */
  hidden: boolean;
}

export interface WindowEvent {
  change: string;
  container: SwayNode;
}

/** A connection to Sway's IPC socket. */
export class Sway {
  readonly #socket: Socket;
  readonly #answers = new Answers('Sway');
  readonly #asked: ((json: string) => void)[] = [];
  #onWindow: (event: WindowEvent) => void = () => {};

  constructor(path: string) {
    let rest: Buffer = Buffer.alloc(0);
    const gone = (): void => void this.#answers.fail('has gone away');
    this.#socket = connect(path).on('error', gone).on('close', gone);
    this.#socket.on('data', (data: Buffer) => {
      rest = Buffer.concat([rest, data]);
      for (
        let end;
        rest.length >= headerBytes && rest.length >= (end = headerBytes + rest.readUInt32LE(magic.length));
      ) {
        const json = rest.toString('utf8', headerBytes, end);
        if (isEvent(rest.readUInt32LE(magic.length + 4))) this.#onWindow(JSON.parse(json) as WindowEvent);
        else this.#asked.shift()?.(json);
        rest = rest.subarray(end);
      }
    });
  }

  async follow(listener: (event: WindowEvent) => void): Promise<void> {
    this.#onWindow = listener;
    await this.#ask(Type.subscribe, '["window"]');
  }

  /** A command that finds no window does nothing, which whoever asked sees in the next list. */
  async run(command: string): Promise<void> {
    await this.#ask(Type.command, command);
  }

  /** Every app's window, bottom first. */
  async views(): Promise<View[]> {
    const viewsIn = (node: SwayNode, hidden: boolean): View[] =>
      node.shell
        ? [{ ...node, hidden }]
        : [...node.nodes, ...node.floating_nodes].flatMap((inner) =>
            viewsIn(inner, hidden || node.name === '__i3_scratch'),
          );
    const views = viewsIn(JSON.parse(await this.#ask(Type.tree, '')) as SwayNode, false);
    return views.sort((a, b) => Math.sign(a.fullscreen_mode) - Math.sign(b.fullscreen_mode));
  }

  close(): void {
    this.#socket.destroy();
  }

  #ask(type: number, payload: string): Promise<string> {
    return this.#answers.await((answer) => {
      const body = Buffer.from(payload);
      this.#asked.push(answer);
      this.#socket.write(
        Buffer.concat([Buffer.from(magic), Buffer.from(Uint32Array.of(body.length, type).buffer), body]),
      );
    });
  }
}

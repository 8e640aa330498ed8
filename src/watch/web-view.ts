import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { type Duplex, pipeline, Transform } from 'node:stream';
import { createWebSocketStream, type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import type { Point } from '../contract/geometry';
import { messageOf } from '../contract/refusal';
import { livePage } from './page';

/** What the page is to show. */
export interface Showing {
  /** Opens the desktop's picture. The page connects again whenever this is another function. */
  screen?: (() => Promise<Duplex>) | undefined;
  status: string;
  takesInput?: boolean;
  /** A press of a key, or of a mouse button at `place`, waits for this, and so does all input after it. */
  beforePress?: (place?: string) => Promise<unknown>;
  code?: string;
  /** One that `picks` waits for a click on the picture, and gets its place. */
  buttons?: { label: string; picks?: boolean; press(point: Point | undefined): void }[];
}

const choice = z.object({ button: z.string(), point: z.object({ x: z.number(), y: z.number() }).optional() });
const novnc = dirname(dirname(require.resolve('@novnc/novnc')));

/** Serves a live desktop to browsers, on the loopback address, to those who know its secret. It keeps no process alive. */
export class WebView {
  readonly #server: Server;
  readonly #secret = randomBytes(24).toString('hex');
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: 2 ** 20 });
  readonly #controls = new Set<WebSocket>();
  #showing: Showing = { status: '' };
  #desktops = 0;

  static async start(): Promise<WebView> {
    const view = new WebView();
    await once(view.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return view;
  }

  private constructor() {
    this.#server = createServer((request, response) => void this.#serve(request, response));
    this.#server.on('connection', (socket) => socket.unref());
    this.#server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      const name = this.#nameIn(request);
      if (name !== 'control' && name !== 'screen')
        return void socket.on('error', () => {}).end('HTTP/1.1 404 Not Found\r\n\r\n');
      this.#sockets.handleUpgrade(request, socket, head, (client) =>
        name === 'control' ? this.#control(client) : void this.#relay(client),
      );
    });
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/${this.#secret}/`;
  }

  show(showing: Showing): void {
    if (showing.screen !== this.#showing.screen) this.#desktops++;
    this.#showing = showing;
    for (const client of this.#controls) this.#tell(client);
  }

  close(): void {
    for (const client of this.#sockets.clients) client.terminate();
    this.#server.close().closeAllConnections();
  }

  /** What follows the secret in the request's path; `undefined` without the secret. */
  #nameIn({ url = '' }: IncomingMessage): string | undefined {
    const [, secret, name] = /^\/([\da-f]{48})\/([\w/.-]*)$/.exec(url) ?? [];
    return secret && timingSafeEqual(Buffer.from(secret), Buffer.from(this.#secret)) ? name : undefined;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const name = this.#nameIn(request);
    const [, script] = /^novnc\/((?:core|vendor)(?:\/[\w-]+)+\.js)$/.exec(name ?? '') ?? [];
    const body = name === '' ? livePage : script && (await readFile(join(novnc, script)).catch(() => undefined));
    const type = !body ? 'text/plain' : script ? 'text/javascript' : 'text/html';
    response.writeHead(body ? 200 : 404, {
      'content-type': `${type}; charset=utf-8`,
      'referrer-policy': 'no-referrer',
      'x-frame-options': 'DENY',
    });
    response.end(body || 'Open the whole address that was printed, with its secret.\n');
  }

  #tell(client: WebSocket): void {
    const { screen, buttons = [], ...rest } = this.#showing;
    client.send(JSON.stringify({ ...rest, buttons, desktop: screen && this.#desktops }));
  }

  #control(client: WebSocket): void {
    this.#controls.add(client);
    client.on('error', () => {}).on('close', () => this.#controls.delete(client));
    client.on('message', (data: Buffer) => {
      try {
        const { button, point } = choice.parse(JSON.parse(data.toString()));
        this.#showing.buttons?.find(({ label }) => label === button)?.press(point);
      } catch {
        client.terminate();
      }
    });
    this.#tell(client);
  }

  /** noVNC sends each message by itself. In RFB its type comes first, then whether the key is down or which buttons are. */
  #holdingPresses(): Transform {
    const [keyEvent, pointerEvent, leftMiddleRight] = [4, 5, 0b111];
    let held = 0;
    const waitFor = (message: Buffer): Promise<unknown> | undefined => {
      const [[type, down = 0], before] = [message, held];
      if (type === keyEvent && down) return this.#showing.beforePress?.();
      if (type === pointerEvent) held = down & leftMiddleRight;
      return held & ~before ? this.#showing.beforePress?.(message.toString('hex', 2)) : undefined;
    };
    return new Transform({
      objectMode: true,
      transform: (message: Buffer, _, pass) => void Promise.resolve(waitFor(message)).then(() => pass(null, message)),
    });
  }

  async #relay(client: WebSocket): Promise<void> {
    const stream = createWebSocketStream(client, { readableObjectMode: true }).on('error', () => {});
    try {
      pipeline(stream, this.#holdingPresses(), await this.#showing.screen!(), stream, () => {});
    } catch (error) {
      this.show({ ...this.#showing, status: `The picture could not be had: ${messageOf(error)}` });
      client.terminate();
    }
  }
}

import { createServer, type Server, type Socket } from 'node:net';
import type { Size } from '../../contract/geometry';
import type { Band, Canvas } from './canvas';
import { PointerOverlay } from './pointer-overlay';
import type { Order } from './protocol';
import { YuvImage } from './yuv';

const ticksPerSecond = 50;
/** The encoder writes a frame only when the next one comes, so a still screen gets one now and then too. */
const longestStillMs = 1000;
/** With this many frames waiting for the encoder, the next is put off. */
const mostWaiting = 3;

/** Feeds the encoder frames of a canvas, each with its own time, as an IVF stream. */
export class Film {
  readonly #canvas: Canvas;
  readonly #screen: YuvImage;
  readonly #converted = new Map<Band, number>();
  readonly #overlay = new PointerOverlay();
  readonly #spare: YuvImage[] = [];
  readonly #server: Server;
  readonly #encoder: Promise<Socket>;
  #waiting = 0;
  #overlayChanged = false;
  #tick = -Infinity;

  constructor(canvas: Canvas, socket: string) {
    this.#canvas = canvas;
    this.#screen = new YuvImage(canvas);
    // Either kind of failure makes the encoder exit, and is reported in its words.
    this.#server = createServer().on('error', () => {});
    this.#encoder = new Promise((resolve) =>
      this.#server.listen(socket).once('connection', (connection) => {
        connection.on('error', () => {}).write(streamHeader(this.#screen));
        resolve(connection);
      }),
    );
  }

  shoot({ offsetMs, pointer, last }: NonNullable<Order['frame']>): void {
    this.#overlayChanged = this.#overlay.advance(offsetMs, pointer) || this.#overlayChanged;
    const changed = this.#canvas.bands.filter((band) => this.#converted.get(band) !== band.revision);
    const tick = Math.round((offsetMs * ticksPerSecond) / 1000);
    const due = (tick - this.#tick) / ticksPerSecond >= longestStillMs / 1000;
    if (!last && (this.#waiting >= mostWaiting || !(due || this.#overlayChanged || changed.length > 0))) return;

    for (const band of changed) {
      this.#screen.convert(this.#canvas, band.top, band.bottom);
      this.#converted.set(band, band.revision);
    }
    const image = this.#spare.pop() ?? new YuvImage(this.#canvas);
    this.#screen.data.copy(image.data);
    this.#overlay.draw(image);
    this.#overlayChanged = false;
    // The video starts where the clock does.
    this.#tick = this.#tick < 0 ? 0 : Math.max(tick, this.#tick + 1);
    void this.#send(image, this.#tick, last);
  }

  close(): void {
    this.#server.close();
    void this.#encoder.then((connection) => connection.destroy());
  }

  async #send(image: YuvImage, tick: number, last: boolean): Promise<void> {
    this.#waiting++;
    const connection = await this.#encoder;
    const header = Buffer.alloc(12);
    header.writeUInt32LE(image.data.length, 0);
    header.writeUInt32LE(tick, 4);
    connection.write(header);
    connection.write(image.data, () => {
      this.#waiting--;
      this.#spare.push(image);
    });
    if (last) connection.end();
  }
}

function streamHeader({ width, height }: Size): Buffer {
  const header = Buffer.alloc(32);
  header.write('DKIF', 0);
  header.writeUInt16LE(header.length, 6);
  header.write('I420', 8);
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.writeUInt32LE(ticksPerSecond, 16);
  header.writeUInt32LE(1, 20);
  return header;
}

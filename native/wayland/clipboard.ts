import { Socket } from 'node:net';
import type { ClipboardBackend } from '../../src/contract/backend';
import { mostClipboardBytes, notHandedOver, tooMuchToRead } from '../../src/contract/clipboard';
import type { Progress } from '../../src/contract/progress';
import { createPipe } from '../linux/libc';
import type { WaylandClient } from './client';

const textTypes = ['text/plain;charset=utf-8', 'UTF8_STRING', 'text/plain', 'TEXT'];

type Formats = Map<string, Buffer>;

/** Serves and reads the selection through wlr-data-control, which needs no window and no focus. */
export class WaylandClipboard implements ClipboardBackend {
  readonly #client: WaylandClient;
  readonly #manager: number;
  readonly #device: number;
  #offer: { id: number; types: string[] } | undefined;

  constructor(client: WaylandClient, seat: number) {
    this.#client = client;
    this.#manager = client.bind('zwlr_data_control_manager_v1', 1);
    let types: string[] = [];
    this.#device = client.create((event) => {
      const [dataOffer, selection] = [0, 1];
      if (event.opcode === dataOffer) {
        const offered: string[] = (types = []);
        client.listen(event.uint(), (type) => offered.push(type.string()));
      } else if (event.opcode === selection) {
        if (this.#offer) client.destroy(this.#offer.id, 1);
        const id = event.uint();
        this.#offer = id === 0 ? undefined : { id, types };
      }
    });
    client.send(this.#manager, 1, this.#device, seat);
  }

  async read(progress: Progress): Promise<string> {
    await this.#client.sync();
    const type = textTypes.find((each) => this.#offer?.types.includes(each));
    return type ? (await this.#fetch(type, progress)).toString() : '';
  }

  write(text: string): Promise<void> {
    const data = Buffer.from(text);
    return this.#own(new Map(textTypes.map((type) => [type, data])));
  }

  async lend<T>(text: string, progress: Progress, body: () => Promise<T>): Promise<T> {
    await this.#client.sync();
    const before: Formats = new Map();
    for (const type of this.#offer?.types ?? [])
      if (type !== 'SAVE_TARGETS') before.set(type, await this.#fetch(type, progress));
    await this.write(text);
    return body().finally(() => this.#own(before));
  }

  async #own(formats: Formats): Promise<void> {
    const client = this.#client;
    const source =
      formats.size === 0
        ? 0
        : client.create((event) => {
            const cancelled = event.opcode === 1;
            if (cancelled) return client.destroy(source, 1);
            // A reader may leave before it has all.
            new Socket({ fd: client.takeFd(), readable: false })
              .on('error', () => {})
              .unref()
              .end(formats.get(event.string()) ?? '');
          });
    if (source) client.send(this.#manager, 0, source);
    for (const type of formats.keys()) client.send(source, 0, type);
    client.send(this.#device, 0, source);
    await client.sync();
  }

  async #fetch(type: string, progress: Progress): Promise<Buffer> {
    const [read, write] = createPipe();
    const pipe = new Socket({ fd: read, writable: false });
    this.#client.sendWith(write, this.#offer!.id, 0, type);
    const readAll = async (): Promise<Buffer> => {
      const pieces: Buffer[] = [];
      for await (const piece of pipe) {
        pieces.push(piece as Buffer);
        if (pipe.bytesRead > mostClipboardBytes) tooMuchToRead();
      }
      return Buffer.concat(pieces);
    };
    return progress.race(readAll(), notHandedOver).finally(() => pipe.destroy());
  }
}

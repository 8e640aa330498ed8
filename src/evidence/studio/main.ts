// The studio thread. Each recording has a port of its own, and a copy of the screen that patches keep up to date.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { messageOf } from '../../contract/refusal';
import { Buffers } from './buffers';
import { Canvas } from './canvas';
import { Film } from './film';
import type { Order, Receipt } from './protocol';
import { Stills } from './stills';

function save(file: string, content: Buffer | string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

function serve(port: MessagePort): void {
  const buffers = new Buffers();
  let set: { canvas: Canvas; stills: Stills; film: Film | undefined } | undefined;
  const carryOut = ({ open, patches = [], pictures = [], texts = [], frame }: Order): void => {
    if (open) {
      const canvas = new Canvas(open.size, buffers.take);
      set = { canvas, stills: new Stills(canvas), film: open.socket ? new Film(canvas, open.socket) : undefined };
    }
    for (const patch of patches) set!.canvas.paint(patch);
    for (const file of pictures) save(file, set!.stills.png());
    for (const { file, text } of texts) save(file, text);
    if (frame) set!.film?.shoot(frame);
  };
  port.on('message', (order: Order) => {
    const receipt: Receipt = {};
    try {
      carryOut(order);
    } catch (error) {
      receipt.error = messageOf(error);
    }
    port.postMessage(receipt);
  });
  port.on('close', () => {
    set?.film?.close();
    buffers.release();
  });
}

parentPort!.on('message', serve);

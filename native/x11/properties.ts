import type { Point } from '../../src/contract/geometry';
import type { XConnection } from './connection';
import { type AtomName, encodeEvent, EventMask, EventType, RawEvent, wordsOf } from './protocol';
import {
  changeWindowAttributes,
  createWindow,
  getProperty,
  inputVersion,
  selectInputEvents,
  sendEvent,
} from './requests';

export interface Property {
  /** 0 if the window has no such property. */
  type: number;
  format: number;
  data: Buffer;
}

const mostWords = 16 * 1024 * 1024;

export async function readProperty(x: XConnection, window: number, name: AtomName, remove = false): Promise<Property> {
  const reply = await x.ask(getProperty, Number(remove), window, x.atoms[name], 0, 0, mostWords);
  const format = reply[1]!;
  return { type: reply.readUInt32LE(8), format, data: reply.subarray(32, 32 + (reply.readUInt32LE(16) * format) / 8) };
}

export async function readWords(x: XConnection, window: number, name: AtomName): Promise<number[]> {
  return wordsOf((await readProperty(x, window, name)).data);
}

/** ICCCM's STRING is Latin-1. */
export function textOf(x: XConnection, { type, data }: Property): string {
  return data.toString(type === x.atoms.STRING ? 'latin1' : 'utf8');
}

/** Replaces the events that this connection gets from `window`. */
export function selectEvents(x: XConnection, window: number, mask: number): void {
  const CWEventMask = 1 << 11;
  x.send(changeWindowAttributes, window, CWEventMask, Uint32Array.of(mask));
}

export interface RawInput {
  type: keyof typeof RawEvent;
  /** The master pointer or keyboard. */
  device: number;
  /** The keycode or button. */
  detail: number;
  /** The first two axes of a motion. From XTEST, they are its place on the screen. */
  axes: Point | undefined;
}

function axesOf(event: Buffer): Point | undefined {
  // After the head and libxcb's sequence number: a mask of the axes, then a whole part and a fraction for each.
  const mask = 36;
  const values = mask + event.readUInt16LE(22) * 4;
  if (values === mask || (event[mask]! & 0b11) !== 0b11) return undefined;
  return { x: event.readInt32LE(values), y: event.readInt32LE(values + 8) };
}

/** Reports input of every seat without taking it from the apps. */
export async function watchRawInput(
  x: XConnection,
  types: RawInput['type'][],
  listener: (input: RawInput) => void,
): Promise<void> {
  // From version 2.1 on, raw events arrive during other clients' grabs too.
  await x.ask(inputVersion, 2, 2);
  const allMasterDevices = 1;
  const mask = types.reduce((bits, type) => bits | (1 << RawEvent[type]), 0);
  x.send(selectInputEvents, x.root, 1, Uint32Array.of(allMasterDevices | (1 << 16), mask));
  x.onEvent((event) => {
    const type = event[0] === EventType.Generic && types.find((name) => RawEvent[name] === event.readUInt16LE(8));
    if (type) listener({ type, device: event.readUInt16LE(10), detail: event.readUInt32LE(16), axes: axesOf(event) });
  });
}

/** A window of our own that is never shown. */
export function createHiddenWindow(x: XConnection): number {
  const id = x.newId();
  const inputOnly = 2;
  x.send(createWindow, 0, id, x.root, 0, 0, 1, 1, 0, inputOnly, 0, 0, null);
  return id;
}

export function clientMessage(x: XConnection, window: number, type: AtomName, data: number[]): Buffer {
  return encodeEvent(EventType.ClientMessage, 32, [window, x.atoms[type], ...data]);
}

export function tellWindowManager(x: XConnection, window: number, type: AtomName, data: number[]): void {
  const mask = EventMask.SubstructureRedirect | EventMask.SubstructureNotify;
  x.send(sendEvent, 0, x.root, mask, clientMessage(x, window, type, data));
}

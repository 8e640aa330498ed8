import { type DisplayAddress, XConnection } from './connection';
import { createHiddenWindow } from './properties';
import * as request from './requests';
import { Seat } from './seat';

const [masterPointer, allMasterDevices, addMaster] = [1, 1, 1];

/** A second master pointer and keyboard, with a connection whose input goes through them, and a keyboard that never types. */
export async function openSecondSeat(address: DisplayAddress): Promise<{ seat: Seat; placeholder: number }> {
  const x = await XConnection.open(address);
  try {
    await Promise.all([x.ask(request.inputVersion, 2, 2), x.ask(request.useKeyboardExtension, 1, 0)]);
    const window = createHiddenWindow(x);
    const name = await claimSeat(x, window);
    // Chromium takes keys only from the master keyboard that was added last.
    const { keyboard: placeholder } = await masterPair(x, `${name} placeholder`);
    const { pointer, keyboard } = await masterPair(x, name);
    x.send(request.setClientPointer, window, pointer);
    const seat = new Seat(x, pointer, keyboard);
    await releaseEverything(seat);
    return { seat, placeholder };
  } catch (error) {
    x.close();
    throw error;
  }
}

/** The name of the first seat that no live driver has. A selection marks it, since that goes with its owner's connection. */
async function claimSeat(x: XConnection, window: number): Promise<string> {
  x.send(request.grabServer);
  try {
    for (let number = 1; ; number++) {
      const name = `Deskwright ${number}`;
      const atom = (await x.ask(request.internAtom, 0, name.length, Buffer.from(name))).readUInt32LE(8);
      if ((await x.ask(request.getSelectionOwner, atom)).readUInt32LE(8) !== 0) continue;
      x.send(request.setSelectionOwner, window, atom, 0);
      return name;
    }
  } finally {
    x.send(request.ungrabServer);
  }
}

/** A driver that died may have left keys and buttons down. */
async function releaseEverything(seat: Seat): Promise<void> {
  const { x, pointer } = seat;
  const [keys, buttons] = await Promise.all([
    x.ask(request.queryKeymap),
    x.ask(request.queryDevicePointer, x.root, pointer),
  ]);
  const isSet = (bits: Buffer, bit: number): boolean => Boolean((bits[bit >> 3] ?? 0) & (1 << (bit & 7)));
  for (let number = 1; number < 256; number++) {
    if (isSet(keys.subarray(8), number)) seat.key(number, false);
    if (isSet(buttons.subarray(56), number)) seat.button(number, false);
  }
  await seat.flush();
}

/** Finds or adds a pair. It lasts as long as the display: removing it crashes GTK apps that still have its events queued. */
async function masterPair(x: XConnection, seatName: string): Promise<{ pointer: number; keyboard: number }> {
  const existing = await findPair(x, seatName);
  if (existing) return existing;
  const change = Buffer.alloc(8 + Math.ceil(seatName.length / 4) * 4);
  change.writeUInt16LE(addMaster, 0);
  change.writeUInt16LE(change.length / 4, 2);
  change.writeUInt16LE(seatName.length, 4);
  // Core events on, and enabled. Tk takes only core events, and Xvfb 21.1 crashes on a pair that sends none.
  change.fill(1, 6, 8);
  change.write(seatName, 8);
  x.send(request.changeHierarchy, 1, change);
  return (await findPair(x, seatName))!;
}

async function findPair(x: XConnection, seatName: string): Promise<{ pointer: number; keyboard: number } | undefined> {
  const reply = await x.ask(request.queryDevice, allMasterDevices);
  for (let at = 32; at < reply.length;) {
    const [id, type, paired, classes, nameLength] = [0, 2, 4, 6, 8].map((field) => reply.readUInt16LE(at + field));
    const name = reply.toString('utf8', at + 12, at + 12 + nameLength!);
    if (type === masterPointer && name === `${seatName} pointer`) return { pointer: id!, keyboard: paired! };
    at += 12 + Math.ceil(nameLength! / 4) * 4;
    for (let index = 0; index < classes!; index++) at += reply.readUInt16LE(at + 2) * 4;
  }
  return undefined;
}

import type { Button, Seen } from '../../src/contract/backend';
import type { Point } from '../../src/contract/geometry';
import { isModifier } from '../../src/contract/keys';
import { Lock } from '../../src/contract/lock';
import { type DisplayAddress, XConnection } from './connection';
import { keyOfKeysym, Keymap } from './keymap';
import { type RawInput, watchRawInput } from './properties';
import { coreKeyboard, corePointer } from './protocol';
import { getKeyboardMapping, useKeyboardExtension } from './requests';
import { Seat } from './seat';

const buttons: Record<number, Button> = { 1: 'left', 2: 'middle', 3: 'right' };
const capsLock = 2;

/** Reports a person's buttons and keys in order, and takes none from the apps. Gives the function that ends this. */
export async function spyOn(
  address: DisplayAddress,
  listener: (seen: Promise<Seen | undefined>) => void,
): Promise<() => void> {
  const x = await XConnection.open(address);
  await x.ask(useKeyboardExtension, 1, 0);
  const { spare } = await Keymap.read(x);
  const seat = new Seat(x, corePointer, coreKeyboard);
  const held = new Map<number, string>();
  const order = new Lock();
  const modifiers = (): string[] => [...new Set([...held.values()].map((key) => key.replace(/Right$/, '')))];

  // Followed by its events. To ask for it at a click would give where it has gone since.
  let place = await seat.position();

  const button = (number: number, down: boolean, at: Point): Promise<Seen | undefined> =>
    order.run(async () => buttons[number] && { button: buttons[number], down, at, modifiers: modifiers() });
  const key = (keycode: number, down: boolean, pointer: Point): Promise<Seen | undefined> => {
    const asked = Promise.all([x.ask(getKeyboardMapping, keycode, 1), seat.keyboardState()]);
    return order.run(async () => {
      const [mapping, { locks }] = await asked;
      const [plain, shifted = plain] = [32, 36].map((at) => keyOfKeysym(mapping.readUInt32LE(at)));
      if (!down) return void held.delete(keycode);
      if (plain && isModifier(plain)) return void held.set(keycode, plain);
      // A lent keycode may have had another symbol by the time that we asked.
      if (spare.includes(keycode) || plain === undefined || modifiers().includes('AltGraph'))
        return { key: undefined, modifiers: [], pointer };
      const isCharacter = Array.from(plain).length === 1;
      const capital =
        modifiers().includes('Shift') !== (isCharacter && /\p{L}/u.test(plain) && Boolean(locks & capsLock));
      const typed = isCharacter && modifiers().every((each) => each === 'Shift');
      return typed
        ? { key: capital ? shifted : plain, modifiers: [], pointer }
        : { key: plain, modifiers: modifiers(), pointer };
    });
  };
  const types: RawInput['type'][] = ['KeyPress', 'KeyRelease', 'ButtonPress', 'ButtonRelease', 'Motion'];
  await watchRawInput(x, types, ({ type, device, detail, axes }) => {
    if (device !== corePointer && device !== coreKeyboard) return;
    if (type === 'Motion') place = axes ?? place;
    else
      listener((type.startsWith('Key') ? key : button)(detail, type.endsWith('Press'), place).catch(() => undefined));
  });
  await x.sync();
  return () => x.close();
}

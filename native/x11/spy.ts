import type { Button, Seen } from '../../src/contract/backend';
import { isModifier } from '../../src/contract/keys';
import { Lock } from '../../src/contract/lock';
import { type DisplayAddress, XConnection } from './connection';
import { keyOfKeysym, Keymap } from './keymap';
import { watchRawInput } from './properties';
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

  const button = (number: number, down: boolean): Promise<Seen | undefined> => {
    const asked = seat.position();
    return order.run(async () => {
      const at = await asked;
      return buttons[number] && { button: buttons[number], down, at, modifiers: modifiers() };
    });
  };
  const key = (keycode: number, down: boolean): Promise<Seen | undefined> => {
    const asked = Promise.all([x.ask(getKeyboardMapping, keycode, 1), seat.keyboardState(), seat.position()]);
    return order.run(async () => {
      const [mapping, { locks }, pointer] = await asked;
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
  await watchRawInput(x, ['KeyPress', 'KeyRelease', 'ButtonPress', 'ButtonRelease'], ({ type, device, detail }) => {
    if (device !== corePointer && device !== coreKeyboard) return;
    listener((type.startsWith('Key') ? key : button)(detail, type.endsWith('Press')).catch(() => undefined));
  });
  await x.sync();
  return () => x.close();
}

import { Refusal } from './refusal';

const modifierKeys = ['Alt', 'Control', 'Meta', 'Shift'] as const;

const numbered = <P extends string>(prefix: P, from: number, to: number): `${P}${number}`[] =>
  Array.from({ length: to - from + 1 }, (_, index) => `${prefix}${from + index}` as const);

/** The keys that have a name, as Playwright spells them. Any other key is the one character that it types. */
export const namedKeys = [
  ...modifierKeys,
  ...(['AltGraph', 'AltRight', 'ControlRight', 'MetaRight', 'ShiftRight'] as const),
  ...(['Enter', 'Tab', 'Backspace', 'Delete', 'Insert', 'Escape', 'Home', 'End', 'PageUp', 'PageDown'] as const),
  ...(['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight'] as const),
  ...(['CapsLock', 'NumLock', 'ScrollLock', 'Pause', 'PrintScreen', 'ContextMenu'] as const),
  ...(['NumpadEnter', 'NumpadAdd', 'NumpadSubtract', 'NumpadMultiply', 'NumpadDivide', 'NumpadDecimal'] as const),
  ...numbered('Numpad', 0, 9),
  ...numbered('F', 1, 24),
];

const aliases: Record<string, string> = {
  Enter: 'Return',
  NumpadEnter: 'KP_Enter',
  Escape: 'Esc',
  Delete: 'Del',
  Control: 'Ctrl ControlLeft ControlOrMeta',
  Shift: 'ShiftLeft',
  Alt: 'AltLeft Option',
  Meta: 'MetaLeft Super Cmd Win',
  AltGraph: 'AltGr',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  PageUp: 'Page_Up',
  PageDown: 'Page_Down',
  ContextMenu: 'Menu',
  ' ': 'Space',
  '+': 'Plus',
  '-': 'Minus',
  '=': 'Equal',
  '`': 'Backquote',
  '[': 'BracketLeft',
  ']': 'BracketRight',
  '\\': 'Backslash',
  ';': 'Semicolon',
  "'": 'Quote',
  ',': 'Comma',
  '.': 'Period',
  '/': 'Slash',
};

const keyByName = new Map<string, string>([
  ...namedKeys.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(aliases).flatMap(([key, names]) =>
    names.split(' ').map((name) => [name.toLowerCase(), key] as const),
  ),
]);

const controlKeys: Record<string, string> = { '\n': 'Enter', '\r': 'Enter', '\t': 'Tab' };
const untypable = /[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u;

export const longestText = 100_000;

export function isCharacter(key: string): boolean {
  return /^.$/su.test(key);
}

export function isModifier(key: string): boolean {
  return /^(Alt|Control|Meta|Shift)/.test(key);
}

/** The one key table: gives a name from `namedKeys`, or a character. */
export function parseKey(name: string): string {
  const key = isCharacter(name)
    ? (controlKeys[name] ?? (untypable.test(name) ? undefined : name))
    : (keyByName.get(name.toLowerCase()) ?? /^(?:Key([A-Z])|Digit(\d))$/.exec(name)?.[0].slice(-1).toLowerCase());
  if (key !== undefined) return key;
  const names = namedKeys.filter((named) => !/\d/.test(named)).join(', ');
  throw new Refusal(
    'invalid_arguments',
    `Unknown key ${JSON.stringify(name)}. A key is one character, or one of: ${names}, Space, F1 to F24, ` +
      'Numpad0 to Numpad9, KeyA to KeyZ, Digit0 to Digit9. Join keys with "+", as in "Control+s".',
  );
}

/** The keys of a chord, in the order in which they go down. Each name may itself be a chord, such as `Control+s`. */
export function parseChord(names: string[]): string[] {
  const keys = names.flatMap((name) => name.split(/(?<=[^+])\+/)).map(parseKey);
  // As in Playwright and on menus, Control+A means the A key, not Control+Shift+A.
  const shortcut = keys.some((key) => isModifier(key) && !key.startsWith('Shift'));
  return [...new Set(keys.map((key) => (shortcut && /^[A-Z]$/.test(key) ? key.toLowerCase() : key)))];
}

/** The keys that type `text`. Refuses the whole text if one character of it cannot be typed. */
export function keysOfText(text: string): string[] {
  return Array.from(text.replaceAll('\r\n', '\n'), (character, index) => {
    const key = controlKeys[character] ?? character;
    if (!untypable.test(key)) return key;
    const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
    throw new Refusal(
      'invalid_arguments',
      `Character ${index + 1} of the text is U+${code}, which no key types. Remove it, or press the key that it stands for.`,
    );
  });
}

// Works out from a file dialog's last look which path was chosen.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { AxNode } from '../contract/accessibility';
import type { Inspection } from '../driver/inspection';

/** `undefined` if the dialog does not show enough. `typed` is what was last typed into it. */
export function chosenPath(
  { query }: Inspection,
  nodes: AxNode[],
  typed: string | undefined,
  home: string,
): string | undefined {
  const textsOf = (wanted: (node: AxNode) => boolean): string[] =>
    nodes
      .filter(wanted)
      .map((node) => query.content.of(node).trim())
      .filter(Boolean);
  const names = [typed ?? [], textsOf(({ role, states }) => role === 'textbox' && states.editable)]
    .flat()
    .map((name) => name.replace(/^~(?=\/)/, home));
  if (names[0] && isAbsolute(names[0])) return existsSync(dirname(names[0])) ? names[0] : undefined;

  // Qt and Tk give the folder in a combo box or a menu button, and GTK as a row of buttons, of which one is pressed.
  const pressed = nodes.find(({ role, states }) => role === 'button' && states.pressed);
  // GTK 3 lists them from the innermost.
  const toggles = nodes
    .filter(({ role, name, bounds }) => role === 'button' && name !== '' && bounds?.y === pressed?.bounds?.y)
    .sort((a, b) => (a.bounds?.x ?? 0) - (b.bounds?.x ?? 0));
  const crumbs = pressed ? toggles.slice(0, toggles.indexOf(pressed) + 1).map(({ name }) => name) : [];
  const fromCrumbs = crumbs.flatMap((first, index) => {
    const rest = crumbs.slice(index + 1);
    return [
      join('/', first, ...rest),
      ...(/^Home$/.test(first) || first === basename(home) ? [join(home, ...rest)] : []),
    ];
  });
  const folders = [
    ...textsOf(({ role }) => role === 'combobox' || role === 'button').filter((text) => isAbsolute(text)),
    ...fromCrumbs,
  ];
  const folder = folders.find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  if (folder === undefined) return undefined;
  const selected = nodes
    .filter(({ states, name, role }) => states.selected && name !== '' && role !== 'tab')
    .map(({ name }) => join(folder, name))
    .find(existsSync);
  return names[0] ? join(folder, names[0]) : selected;
}

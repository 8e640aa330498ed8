import { type Details, flatten } from '../../src/contract/accessibility';
import type { Progress } from '../../src/contract/progress';
import { textRoles } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import type { Apps } from './apps';
import { showsChoice } from './aria-roles';
import { loadDrift } from './drift';
import { Node } from './node';
import { type Face, fullNames, labelledBy, nullPath, type Reference } from './protocol';

type Loader = (node: Node, apps: Apps, progress: Progress) => Promise<unknown> | undefined;

/** Each gives nothing to wait for where it can tell that no call is needed, which matters on trees of thousands. */
export const loaders: Record<keyof Details, Loader> = {
  bounds: (node, _, progress) => {
    if (!node.visible) return undefined;
    if (node.inRootPane) return Promise.all([node.loadExtents(progress), loadDrift(node, progress)]);
    return node.extents === undefined ? node.loadExtents(progress) : undefined;
  },
  text: (node, apps, progress) => {
    if (node.text !== undefined || node.password) return undefined;
    if (node.role === 'combobox') return loadChoice(node, apps, progress);
    // A status bar goes by its message.
    if (node.role === 'status' && !node.app.traits.web && node.name) return void (node.text = node.name);
    if (node.app.traits.textInLeaves && !textRoles.has(node.role) && !node.is('editable')) {
      if (node.nativeRole === 'static' && node.children.length === 0) node.text = node.nativeName;
      return undefined;
    }
    return lacks(node, 'Text') ? undefined : loadText(node, progress);
  },
  value: (node, _, progress) => (node.value || lacks(node, 'Value') ? undefined : loadValue(node, progress)),
  attributes: (node, _, progress) => (node.attributes ? undefined : loadAttributes(node, progress)),
  actions: (node, _, progress) => (node.actions || lacks(node, 'Action') ? undefined : loadActions(node, progress)),
  label: (node, apps, progress) => (node.label === undefined ? loadLabel(node, apps, progress) : undefined),
};

function lacks({ app, faces, nativeRole }: Node, face: Face): boolean {
  if (faces) return !faces.includes(fullNames[face]);
  return face !== 'Action' && app.traits.onlyNamed?.test(nativeRole) === true;
}

async function loadText(node: Node, progress: Progress): Promise<void> {
  if (!(await node.has('Text', progress))) return;
  const end = node.app.traits.exactTextRange ? await node.get<number>(progress, 'Text', 'CharacterCount') : -1;
  // A field's text is asked apart from its reading, and so never ahead of it: by then it may hold a password.
  const apart = textRoles.has(node.role) ? progress.within(Infinity) : progress;
  const text = await node.call<string>(apart, 'Text', 'GetText', 'ii', 0, end ?? 0);
  node.text = node.app.traits.extraLineBreak && text?.endsWith('\n\n') ? text.slice(0, -1) : text;
}

/** The text of a combo box is its current choice, which each toolkit keeps in another place. */
async function loadChoice(combo: Node, apps: Apps, progress: Progress): Promise<void> {
  const inside = flatten(combo.children).filter((node) => node.visible && node.surface === combo.surface);
  const field = (combo.app.traits.quick ? inside : [combo, ...inside]).find(
    (node) => node.is('editable') && !node.password,
  );
  if (field) {
    await loadText(field, progress);
    combo.text = field.text;
  } else if (combo.app.traits.choiceAsName) {
    combo.text = combo.nativeName;
  } else {
    const list = inside.find(showsChoice);
    const labels = (list ? flatten([list]) : inside).filter(({ nativeRole }) => nativeRole === 'label');
    // A combo row has its title beside its choice.
    const shown = labels
      .map(({ name }) => name)
      .filter((name, index) => index > 0 || labels.length === 1 || name !== combo.name);
    combo.text = shown.join(' ') || (await selectedName(combo, apps, progress));
  }
}

async function selectedName(combo: Node, apps: Apps, progress: Progress): Promise<string | undefined> {
  const list = (await combo.has('Selection', progress))
    ? combo.path
    : (await combo.call<Reference>(progress, 'Accessible', 'GetChildAtIndex', 'i', 0))?.[1];
  if (!list || list === nullPath) return undefined;
  if (combo.app.traits.choiceInOption) {
    const options = (await combo.app.ask<Reference[]>(progress, list, 'Accessible', 'GetChildren')) ?? [];
    const nodes = await Promise.all(options.map(([, path]) => Node.read(combo.app, path, progress)));
    return nodes.find((option) => option?.is('selected'))?.nativeName;
  }
  const chosen = await combo.app.ask<Reference>(progress, list, 'Selection', 'GetSelectedChild', 'i', 0);
  return chosen && chosen[1] !== nullPath ? nameOf(chosen, apps, progress) : '';
}

export async function loadValue(node: Node, progress: Progress): Promise<void> {
  // Qt Quick's scroll bars always give 0.
  if (node.app.traits.quick && node.nativeRole === 'scroll bar') return;
  if (!(await node.has('Value', progress))) return;
  const [now, min = 0, max = 0] = await Promise.all(
    ['CurrentValue', 'MinimumValue', 'MaximumValue'].map((name) => node.get<number>(progress, 'Value', name)),
  );
  if (now !== undefined && [now, min, max].every(Number.isFinite)) node.value = { now, min, max };
}

export async function loadAttributes(node: Node, progress: Progress): Promise<void> {
  const { web, idIsPath } = node.app.traits;
  const [given, ownId, url] = await Promise.all([
    node.call<Record<string, string>>(progress, 'Accessible', 'GetAttributes'),
    web ? undefined : node.get<string>(progress, 'Accessible', 'AccessibleId'),
    node.role === 'link' ? node.call<string>(progress, 'Hyperlink', 'GetURI', 'i', 0) : undefined,
  ]);
  const id = given?.id ?? (idIsPath ? ownId?.split('.').at(-1) : ownId);
  const placeholder =
    given?.placeholder ??
    given?.['placeholder-text'] ??
    (given?.['name-from'] === 'placeholder' ? node.nativeName : undefined);
  node.attributes = { ...given, ...(id && { id }), ...(placeholder && { placeholder }), ...(url && { url }) };
}

export async function loadActions(node: Node, progress: Progress): Promise<void> {
  if (!(await node.has('Action', progress))) return;
  // GetActions gives translated names; GetName gives the same under every locale.
  const count = (await node.get<number>(progress, 'Action', 'NActions')) ?? 0;
  const names = Array.from({ length: count }, (_, index) =>
    node.call<string>(progress, 'Action', 'GetName', 'i', index),
  );
  node.actions = (await Promise.all(names)).map((name) => name ?? '');
}

export function mayBeMasked(node: Node): boolean {
  return Boolean(node.app.traits.unmarkedPasswords) && node.nativeRole === 'text' && !node.is('multiline');
}

/** A line is given as it is drawn. Only where that could be a mask is the text itself asked for, and it is not kept. */
export async function loadMask(node: Node, progress: Progress): Promise<void> {
  if (!(await node.has('Text', progress))) return;
  const byLine = 3;
  const [line, length = 0] = await Promise.all([
    node.call<[string]>(progress, 'Text', 'GetStringAtOffset', 'iu', 0, byLine),
    node.get<number>(progress, 'Text', 'CharacterCount'),
  ]);
  if (length === 0) Object.assign(node, { mayBePassword: true, text: '' });
  if (length === 0 || !line || new Set(line[0]).size > 1) return;
  node.masked = (await node.call<string>(progress, 'Text', 'GetText', 'ii', 0, length)) !== line[0];
}

export function mayToggle(node: Node): boolean {
  const { app, nativeRole, nativeName, children } = node;
  const isBare = nativeRole === 'table cell' && !nativeName && children.length === 0;
  return isBare && Boolean(app.traits.togglesByAction) && !node.is('singleLine') && !node.inRootPane;
}

export async function loadToggles(node: Node, progress: Progress): Promise<void> {
  node.toggles = (await node.call<string>(progress, 'Action', 'GetName', 'i', 0)) === 'toggle';
}

export async function loadLabel(node: Node, apps: Apps, progress: Progress): Promise<void> {
  const relations = await node.call<[number, Reference[]][]>(progress, 'Accessible', 'GetRelationSet');
  const labels = relations?.filter(([type]) => type === labelledBy).flatMap(([, targets]) => targets) ?? [];
  const names = await Promise.all(labels.map((label) => nameOf(label, apps, progress)));
  node.label = normalize([...new Set(names)].join(' '));
}

function nameOf([bus, path]: Reference, apps: Apps, progress: Progress): Promise<string | undefined> {
  return apps.named(bus).get<string>(progress, path, 'Accessible', 'Name');
}

import { type AxNode, flatten } from '../contract/accessibility';
import type { AriaElement, AriaNode } from '../contract/aria';
import type { Role } from '../contract/roles';
import { normalize } from '../contract/text';
import { type Content, isField } from './content';
import type { Load } from './query';
import { Row, rowsOf } from './rows';

/** Loads what `ariaOf` needs besides text. */
export async function loadOutlines(load: Load, roots: readonly AxNode[]): Promise<void> {
  const nodes = flatten(roots);
  const having = (...roles: Role[]): AxNode[] => nodes.filter(({ role }) => roles.includes(role));
  await Promise.all([
    load(having('slider', 'progressbar', 'meter'), ['value']),
    load(having('heading', 'treeitem', 'link', 'textbox', 'searchbox'), ['attributes']),
  ]);
}

/** What an ARIA snapshot shows of a node: itself, or what is inside it if it has no meaning of its own. */
export function ariaOf(node: AxNode, content: Content): AriaNode[] {
  if (!node.visible || node.role === 'scrollbar') return [];
  if (node.role === 'text' && node.children.length === 0) return textOf(node, content);
  const inner: AriaNode[] = [];
  for (const child of childrenOf(node)) for (const entry of ariaOf(child, content)) inner.push(entry);
  const onlyText = inner.every((entry) => typeof entry === 'string');
  let children = onlyText || isField(node) ? textOf(node, content) : joinText(inner);
  if (node.role === 'generic' || node.role === 'text') return children;
  if (node.role === 'combobox')
    children = [...children, ...inner.filter((entry) => typeof entry !== 'string' && entry.role === 'listbox')];
  if (children.length === 0 && node.value) children = [String(node.value.now)];
  return [elementOf(node, node.role === 'listitem' ? withoutMarker(node, children, content) : children)];
}

function textOf(node: AxNode, content: Content): AriaNode[] {
  const text = normalize(content.of(node));
  return text ? [text] : [];
}

/** A native table lists only its cells, and is shown in the rows that a locator finds. */
function childrenOf(node: AxNode): readonly AxNode[] {
  if (node instanceof Row || node.children.every(({ row }) => row === undefined)) return node.children;
  return [...node.children.filter(({ row }) => row === undefined), ...rowsOf(node)];
}

/** A page's bullets and numbers are text to the accessibility tree, and only style to Playwright. */
function withoutMarker({ children: [first] }: AxNode, children: AriaNode[], content: Content): AriaNode[] {
  const [marker] = (first?.inline && /^([•◦▪■]|\w{1,5}\.) $/.exec(content.of(first))) || [];
  const [text, ...rest] = children;
  if (!marker || typeof text !== 'string' || !`${text} `.startsWith(marker)) return children;
  return [text.slice(marker.length) || [], rest].flat();
}

function elementOf(node: AxNode, children: AriaNode[]): AriaElement {
  const { role, attributes: { level, url, placeholder = '' } = {} } = node;
  const { checked, enabled, expanded, focused, invalid, pressed, required, selected } = node.states;
  const name = normalize(node.name);
  const repeatsName = children.length === 1 && children[0] === name && !isField(node);
  return {
    role,
    name,
    checked: role === 'button' ? undefined : checked,
    disabled: !enabled,
    expanded,
    active: focused,
    invalid,
    level: ((role === 'heading' || role === 'treeitem') && Number(level)) || undefined,
    pressed,
    required,
    selected,
    url,
    placeholder: (normalize(placeholder) !== name && normalize(placeholder)) || undefined,
    children: repeatsName ? [] : children,
  };
}

function joinText(entries: AriaNode[]): AriaNode[] {
  const joined: AriaNode[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (typeof entry === 'string' && typeof last === 'string') joined[joined.length - 1] = `${last} ${entry}`;
    else joined.push(entry);
  }
  return joined;
}

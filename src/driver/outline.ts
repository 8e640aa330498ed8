import type { AxNode } from '../contract/accessibility';
import { normalize } from '../contract/text';
import { type Content, isField } from './content';
import { flagsOf } from './elements';

type Entry = string | { head: string; children: Entry[] };

/** A tree as YAML, in the form of Playwright's ARIA snapshots. The nodes' `text` and `value` must be loaded. */
export function outlineOf(roots: readonly AxNode[], content: Content): string {
  return roots
    .flatMap((root) => entriesOf(root, content))
    .flatMap((entry) => linesOf(entry, ''))
    .join('\n');
}

function entriesOf(node: AxNode, content: Content): Entry[] {
  if (!node.visible || node.role === 'scrollbar') return [];
  const own = (): string[] => [normalize(content.of(node))].filter(Boolean);
  if (node.role === 'text' && node.children.length === 0) return own();

  const inner = node.children.flatMap((child) => entriesOf(child, content));
  const onlyText = inner.every((entry) => typeof entry === 'string');
  let children = onlyText || isField(node) ? own() : joinText(inner);
  if (node.role === 'generic' || node.role === 'text') return children;
  if (node.role === 'combobox')
    children = [...children, ...inner.filter((entry) => typeof entry !== 'string' && entry.head.startsWith('listbox'))];
  if (children.length === 0 && node.value) children = [String(node.value.now)];
  if (children.length === 1 && children[0] === node.name && !isField(node)) children = [];
  return [{ head: `${node.role}${node.name && ` ${JSON.stringify(node.name)}`}${flagsOf(node.states)}`, children }];
}

function joinText(entries: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (typeof entry === 'string' && typeof last === 'string') joined[joined.length - 1] = `${last} ${entry}`;
    else joined.push(entry);
  }
  return joined;
}

function linesOf(entry: Entry, indent: string): string[] {
  if (typeof entry === 'string') return [`${indent}- text: ${scalar(entry)}`];
  const head = `${indent}- ${/: | #/.test(entry.head) ? `'${entry.head.replaceAll("'", "''")}'` : entry.head}`;
  const [first, ...rest] = entry.children;
  if (first === undefined) return [head];
  if (typeof first === 'string' && rest.length === 0) return [`${head}: ${scalar(first)}`];
  return [`${head}:`, ...entry.children.flatMap((child) => linesOf(child, `${indent}  `))];
}

/** Quotes whatever YAML could read as anything but this text. */
function scalar(text: string): string {
  const plain =
    /^[\p{L}(]/u.test(text) &&
    !/:( |$)| #|[\p{Cc}{}`]/u.test(text) &&
    !/^(y|n|yes|no|true|false|on|off|null)$/i.test(text);
  return plain ? text : JSON.stringify(text);
}

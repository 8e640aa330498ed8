import { flatten } from '../../src/contract/accessibility';
import type { Progress } from '../../src/contract/progress';
import { fieldRoles, namedByContent } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import type { Apps } from './apps';
import { loadLabel } from './details';
import type { Node } from './node';
import { isButton } from './quick';

const toolkitClass = /^(Gtk|Adw|Hdy|Vte|WebKit)[A-Z]\w*$/;
/** Qt puts a menu item's shortcut after a tab, and Chromium after a space. */
const shortcut = /\t.*|\s((Ctrl|Alt|Shift|Super|Meta)\+\S+|F\d\d?)$/;
const widgetSuffix = /(View|Entry|Button|Box|Row|Widget|Bar|Toolbar|List|Cell|Chooser)$/;
const anyClass = /^([A-Z][a-z\d]+){2,}$/;

/** Gives a node the name that a person would call it by. Its role, and its children, must be in place. */
export function assignName(node: Node): void {
  const native = normalize(node.role.startsWith('menuitem') ? node.nativeName.replace(shortcut, '') : node.nativeName);
  node.name = node.app.traits.classNames ? withoutNoise(node, native) : native;
  // Qt Quick leaves the marks of mnemonics in.
  if (node.app.traits.quick && isButton(node)) node.name = native.replaceAll(/&(\S)/g, '$1');
  if (!node.parent) node.name ||= normalize(node.surface?.title ?? '');
  if (node.role === 'text') node.name ||= normalize(node.text ?? '');
  if (node.name || !namedByContent.has(node.role) || (node.app.traits.web && node.role !== 'row')) return;
  node.name = contentOf(node);
  node.dependsOnContent = true;
}

/** Whether a node is still short of a name that further calls may give it. */
export function wantsLabel({ app, role, name, visible }: Node): boolean {
  return (
    visible && !app.traits.web && (role === 'combobox' || (!name && (fieldRoles.has(role) || namedByContent.has(role))))
  );
}

/** As on the web, a tied label names a field, and a tooltip names what has no other name. */
export async function nameByLabel(node: Node, apps: Apps, progress: Progress): Promise<void> {
  if (fieldRoles.has(node.role)) await loadLabel(node, apps, progress);
  if (node.label) node.name = node.label;
  if (node.name) return;
  node.description ??= await node.get<string>(progress, 'Accessible', 'Description');
  const tooltip = node.description ?? '';
  // Qt gives a tooltip in rich text with its tags.
  node.name = normalize(/^<(html|qt|p|b)\b/.test(tooltip) ? tooltip.replaceAll(/<[^<>]*>/g, ' ') : tooltip);
}

function withoutNoise(node: Node, name: string): string {
  if (node.role === 'text') return name === 'GtkLabel' ? '' : name;
  if (toolkitClass.test(name) || (anyClass.test(name) && (node.role === 'generic' || widgetSuffix.test(name)))) {
    // The wrapper around a menu's button carries that button's name.
    return node.role === 'button' && node.parent?.nativeRole === 'push button' ? node.parent.name : '';
  }
  const half = name.slice(0, name.length >> 1);
  if (name !== `${half} ${half}` && !name.includes('_')) return name;
  const shown = contentOf(node);
  const plain = [name, half, name.replace('_', ''), half.replace('_', '')].find((candidate) => candidate === shown);
  node.dependsOnContent = true;
  return plain ?? name;
}

function contentOf(node: Node): string {
  const shown = flatten(node.children).filter((inner) => inner.visible === node.visible && inner.children.length === 0);
  const texts = shown.filter(({ nativeRole }) => /^(label|static|table cell)$/.test(nativeRole));
  return normalize(texts.map(({ nativeName }) => (nativeName === 'GtkLabel' ? '' : nativeName)).join(' '));
}

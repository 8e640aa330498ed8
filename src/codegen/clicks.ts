// What a click on an element is written as.
import { ancestorsOf, type AxNode, flatten } from '../contract/accessibility';
import { isItem } from '../driver/tools/menu';
import { quote } from '../locators/describe';
import type { Script, Statement } from './script';

const controls =
  /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option|treeitem|listitem|cell|gridcell|\w+header|textbox|searchbox|spinbutton|combobox|slider)$/;

/** The control that takes a click on `node`: a button, and not the label in it. */
export function controlOf(node: AxNode): AxNode {
  const lineage = [node, ...ancestorsOf(node)].filter(({ surface }) => surface?.id === node.surface?.id);
  // A notebook's page may be inside its tab.
  const own = lineage.filter((each, index) => controls.test(each.role) && (each.role !== 'tab' || index < 3));
  const [inner] = own;
  const isPart = (outer: AxNode): boolean => outer.role === 'combobox' && inner!.role === 'button';
  return (
    own.find(isPart) ??
    (inner && !inner.name && /^(listitem|cell)$/.test(inner.role) && node.name ? node : (inner ?? node))
  );
}

/** The items that lead to one, as far as the tree tells, and the item itself. */
function chainTo(item: AxNode, nodes: readonly AxNode[]): AxNode[] {
  const above = ancestorsOf(item).filter(isItem).reverse();
  if (above.length > 0) return [...above, item];
  // In Electron each submenu is a tree of its own.
  const isOpener = (node: AxNode): boolean =>
    isItem(node) &&
    node.states.expanded === true &&
    node.surface?.kind === 'popup' &&
    node.surface.age < item.surface!.age;
  return [...nodes.filter(isOpener), item];
}

/** A click on an item extends the trip that opened its menu. Submenus that opened under the pointer are among `nodes`. */
export function recordMenuItem(script: Script, item: AxNode, nodes: readonly AxNode[]): void {
  const chain = chainTo(item, nodes).flatMap(({ name }) => name || []);
  const inPopup = item.surface?.kind === 'popup';
  const { path: earlier, opens } = script.last ?? {};
  const joins = earlier && inPopup ? earlier.indexOf(chain[0]!) : -1;
  const start = earlier && inPopup ? earlier.slice(0, joins < 0 ? undefined : joins) : [];
  const path = [...start, ...chain];
  const statement: Statement = {
    code: `app.menu(${path.map(quote).join(', ')})`,
    path,
    opens: inPopup ? undefined : 'click',
  };
  // A menu of the bar that was opened and left is no step.
  if (earlier && (inPopup || opens)) script.replaceLast(statement);
  else script.add(statement);
}

/** The label of the option that a click in an open combo box chose. */
export function optionAt(node: AxNode): string | undefined {
  const control = controlOf(node);
  const isOption = /^(option|listitem|cell|menuitem)$/.test(control.role) || control.role === 'text';
  return node.surface?.kind === 'popup' && isOption
    ? flatten([control]).find(({ name }) => name !== '')?.name
    : undefined;
}

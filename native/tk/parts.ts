// The parts of a widget that are no widgets themselves: options, rows, tabs, menu entries and the text on a canvas.
import { type Rect, union } from '../../src/contract/geometry';
import type { Role } from '../../src/contract/roles';
import { rectOf, type TkNode } from './node';
import { dictionaryOf, listOf, numbersOf, pairsOf } from './tcl';

const entryRoles: Partial<Record<string, Role>> = {
  command: 'menuitem',
  cascade: 'menuitem',
  checkbutton: 'menuitemcheckbox',
  radiobutton: 'menuitemradio',
  separator: 'separator',
};

/** `attachMenu` puts the menu at a path under the entry that opens it. */
export function addParts(node: TkNode, attachMenu: (entry: TkNode, path: string) => void): void {
  const { widget, box } = node;
  if (!box) return;
  const inset = Number(widget.inset ?? 0);
  const inner = { x: box.x + inset, y: box.y + inset, width: box.width - 2 * inset, height: box.height - 2 * inset };
  if (inset > 0) node.viewport = inner;
  if (widget.class === 'Listbox') addOptions(node, box, inner);
  if (widget.class === 'Treeview') addRows(node, box);
  if (widget.class === 'TNotebook') addTabs(node, box);
  if (widget.class === 'Canvas') addTexts(node, box);
  if (widget.class === 'Menu') addEntries(node, box, attachMenu);
}

/** The options of a closed combo box. */
export function addChoices(combo: TkNode): void {
  for (const [index, text] of listOf(combo.widget.values).entries())
    combo.addPart('option', String(index), text, undefined, false).states.selected = text === combo.text;
}

function addOptions(list: TkNode, box: Rect, inner: Rect): void {
  const { rows, selection, top, rowBox, padding } = list.widget;
  const selected = new Set(numbersOf(selection));
  const first = rectOf(rowBox, box);
  for (const [index, text] of listOf(rows).entries()) {
    const height = (first?.height ?? 0) + 1 + 2 * Number(padding);
    const place = first && { ...inner, y: inner.y + (index - Number(top)) * height, height };
    list.addPart('option', String(index), text, place).states.selected = selected.has(index);
  }
}

function addRows(view: TkNode, box: Rect): void {
  const { rows, selection, top, rowBox, headings, show } = view.widget;
  if (rows === undefined) return;
  const columns = pairsOf(headings);
  const first = rectOf(rowBox, box);
  const addCells = (row: TkNode, role: Role, texts: string[]): void => {
    let x = row.box?.x ?? 0;
    for (const [index, text] of texts.entries()) {
      const width = Number(columns[index]![1]);
      const cell = row.addPart(role, `${row.part}\0${index}`, text, row.box && { ...row.box, x, width });
      cell.states.selected = row.states.selected;
      x += width;
    }
  };
  const titles = columns.map(([title]) => title);
  if (listOf(show).includes('headings') && titles.some(Boolean)) {
    // An empty view does not say how high its headings are; they are never lower than this.
    const place = { ...(first ?? box), y: box.y, height: first ? first.y - box.y : 16 };
    addCells(view.addPart('row', 'headings', titles.join(' '), place), 'columnheader', titles);
  }

  const viewport = first && { ...box, y: first.y, height: box.y + box.height - first.y - 1 };
  const body = view.addPart('rowgroup', 'rows', '', viewport);
  const selected = new Set(listOf(selection));
  let line = -Number(top);
  for (const record of listOf(rows)) {
    const [id, level, shown, open, ...cells] = listOf(record) as [string, string, string, string, ...string[]];
    const place = shown === '1' && first ? { ...first, y: first.y + line++ * first.height } : undefined;
    const role = view.role === 'tree' ? 'treeitem' : 'row';
    const row = body.addPart(role, `row ${id}`, cells.join(' '), place, shown === '1');
    if (view.role === 'treegrid') row.alias = 'treeitem';
    Object.assign(row.states, { selected: selected.has(id), expanded: open === '' ? undefined : open === '1' });
    Object.assign(row.attributes, { id, level });
    if (role === 'row') addCells(row, 'cell', cells);
  }
}

function addTabs(notebook: TkNode, box: Rect): void {
  const tabs = listOf(notebook.widget.tabs).map(dictionaryOf);
  const strip = union(tabs.flatMap((tab) => rectOf(tab.box, box) ?? []));
  const list = notebook.addPart('tablist', 'tabs', '', strip);
  for (const { page, text = '', state, box: place } of tabs) {
    const { states } = list.addPart('tab', `tab ${page}`, text, rectOf(place, box), state !== 'hidden');
    Object.assign(states, { enabled: state !== 'disabled', selected: page === notebook.widget.current });
  }
}

function addTexts(canvas: TkNode, box: Rect): void {
  const [left = 0, top = 0] = numbersOf(canvas.widget.origin);
  for (const record of listOf(canvas.widget.texts)) {
    const [id, text, ...corners] = listOf(record);
    const [x1, y1, x2, y2] = corners.map(Number) as [number, number, number, number];
    const place = { x: box.x + x1 - left, y: box.y + y1 - top, width: x2 - x1, height: y2 - y1 };
    if (text) canvas.addPart('text', id!, text, place);
  }
}

function addEntries(menu: TkNode, box: Rect, attachMenu: (entry: TkNode, path: string) => void): void {
  for (const [index, record] of listOf(menu.widget.entries).entries()) {
    const { type = '', label = '', state, checked, menu: submenu, box: place } = dictionaryOf(record);
    const role = entryRoles[type];
    if (!role) continue;
    const entry = menu.addPart(role, String(index), label, rectOf(place, box));
    Object.assign(entry.states, {
      enabled: state !== 'disabled',
      selected: menu.widget.active === String(index),
      checked: checked === undefined ? undefined : checked === '1',
      expanded: submenu ? false : undefined,
    });
    if (submenu) attachMenu(entry, submenu);
  }
}

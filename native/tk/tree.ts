// Makes a tree of what an app said of its widgets.
import { flatten } from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import { contains, type Point, translate } from '../../src/contract/geometry';
import { fieldsNear } from '../../src/contract/nearby-labels';
import { fieldRoles, type Role } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import { parentPath, rectOf, type Survey, TkNode, type Widget } from './node';
import { addChoices, addParts } from './parts';
import { dictionaryOf, listOf, numbersOf, pairsOf } from './tcl';
import { describe, roleOf } from './widgets';

/** Gives a root for each window, and for each popup that nothing in a window has opened. `surfaces` is by path. */
export function buildTree(survey: Survey, surfaces: Map<string, WindowInfo>): TkNode[] {
  const builder = new Builder(survey, surfaces);
  const isPopup = (path: string): number => Number(surfaces.get(path)!.kind === 'popup');
  const roots = [...surfaces.keys()]
    .sort((a, b) => isPopup(a) - isPopup(b) || surfaces.get(a)!.age - surfaces.get(b)!.age)
    .flatMap((path) => (survey.nodes.has(path) ? [] : builder.addRoot(survey.widgets.get(path)!)));
  for (const root of roots) nameFields(root);
  return roots;
}

class Builder {
  readonly #survey: Survey;
  readonly #surfaces: Map<string, WindowInfo>;
  /** The widgets that are laid out in each. With `-in`, that is not the parent that their path names. */
  readonly #contents = new Map<string, Widget[]>();
  /** The place of each window in a canvas or text, from the corner of that. */
  readonly #embedded = new Map<string, Point>();
  readonly #tabTitles = new Map<string, string>();

  constructor(survey: Survey, surfaces: Map<string, WindowInfo>) {
    this.#survey = survey;
    this.#surfaces = surfaces;
    const holders = new Map<string, string>();
    for (const widget of survey.widgets.values()) {
      const container = survey.widgets.get(widget.in ?? '');
      // Tk's file dialogs use an entry as the border around their list of files.
      if (container?.class === 'TEntry' && widget.class === 'Canvas')
        Object.assign(container, { class: 'TFrame', text: undefined });
      // What is placed over a control is no part of it.
      if (container && /^(generic|group|canvas)$/.test(roleOf(container))) holders.set(widget.path, container.path);
      for (const [path, place] of pairsOf(widget.embedded)) {
        const [x = 0, y = 0] = numbersOf(place);
        holders.set(path, widget.path);
        this.#embedded.set(path, { x, y });
      }
      for (const { page = '', text = '' } of listOf(widget.tabs).map(dictionaryOf)) {
        holders.set(page, widget.path);
        this.#tabTitles.set(page, text);
      }
    }
    for (const widget of survey.widgets.values()) {
      const holder = holders.get(widget.path) ?? parentPath(widget.path);
      if (!holder || widget.manager === 'wm' || (widget.class === 'Menu' && widget.manager !== 'menubar')) continue;
      const contents = this.#contents.get(holder) ?? [];
      this.#contents.set(holder, contents);
      contents.push(widget);
    }
    for (const contents of this.#contents.values()) contents.sort(inReadingOrder);
  }

  addRoot(widget: Widget): TkNode {
    const surface = this.#surfaces.get(widget.path)!;
    const ownRole: Role = surface.kind === 'dialog' ? 'dialog' : 'window';
    const node = new TkNode(this.#survey, widget, widget.class === 'Menu' ? 'menu' : ownRole);
    const name = surface.kind === 'popup' ? '' : normalize(surface.title);
    // The menu bar is above the widget's own area.
    Object.assign(node, { surface, name, visible: true, box: surface.bounds });
    return this.#fill(node, { x: 0, y: 0 });
  }

  /** `shift` corrects the place of what is inside a window that was left behind when it was scrolled out of view. */
  #fill(node: TkNode, shift: Point): TkNode {
    const { widget } = node;
    this.#survey.nodes.set(widget.path, node);
    describe(node);
    addParts(node, (entry, path) => this.#attachPopup(entry, path));
    if (widget.menu) this.#attachPopup(node, widget.menu);
    if (node.role === 'combobox') {
      if (this.#surfaces.has(`${widget.path}.popdown`)) this.#attachPopup(node, `${widget.path}.popdown`);
      else addChoices(node);
    }
    for (const inner of this.#contents.get(widget.path) ?? []) this.#addWidget(node, inner, shift);
    return node;
  }

  #addWidget(holder: TkNode, widget: Widget, inherited: Point): void {
    const title = this.#tabTitles.get(widget.path);
    const role = roleOf(widget);
    const isPage = title !== undefined && role === 'generic';
    const node = holder.adopt(new TkNode(this.#survey, widget, isPage ? 'tabpanel' : role));
    if (isPage) node.name = normalize(title);
    const box = rectOf(widget.box)!;
    const place = widget.mapped === '1' ? undefined : this.#embedded.get(widget.path);
    const shift = place ? translate(translate(place, holder.box!), { x: -box.x, y: -box.y }) : inherited;
    // Tk also unmaps all that is in a minimised window, or in a frame that is scrolled out of view.
    const dormant =
      holder.widget.mapped !== '1' &&
      !/^(|canvas)$/.test(widget.manager!) &&
      (title === undefined || holder.widget.current === widget.path);
    node.visible = holder.visible && (widget.mapped === '1' || place !== undefined || dormant);
    node.box = translate(box, shift);
    this.#fill(node, shift);
  }

  #attachPopup(opener: TkNode, path: string): void {
    const widget = this.#survey.widgets.get(path);
    const surface = this.#surfaces.get(path);
    if (!widget || this.#survey.nodes.has(path) || (surface && (!opener.visible || surface.kind !== 'popup'))) return;
    const node = opener.adopt(new TkNode(this.#survey, widget, roleOf(widget)));
    opener.states.expanded = node.visible = surface !== undefined;
    Object.assign(
      node,
      { box: rectOf(widget.box) },
      surface && { surface },
      node.role === 'menu' && { name: opener.name },
    );
    this.#fill(node, { x: 0, y: 0 });
  }
}

/** The order in which an app made its widgets says little about where they are. */
function inReadingOrder(one: Widget, other: Widget): number {
  const [a, b] = [rectOf(one.box)!, rectOf(other.box)!];
  return a.y >= b.y + b.height || b.y >= a.y + a.height ? a.y - b.y : a.x - b.x;
}

/** Tk ties no label to a field, so a field is named by the one label that stands directly before or above it. */
function nameFields(root: TkNode): void {
  const things = flatten([root]).filter(
    ({ part, visible, role, name }) =>
      part === undefined &&
      visible &&
      (fieldRoles.has(role) || /^(button|checkbox|radio|progressbar)$/.test(role) || (role === 'text' && name !== '')),
  );
  // A label in the field's own frame comes before one that merely lines up with it from another.
  const frames = new Set(things.map(({ parent }) => parent));
  const free = new Set(things.filter(({ role }) => role === 'text'));
  for (const group of [...[...frames].map((frame) => things.filter(({ parent }) => parent === frame)), things]) {
    const fields = group.filter(({ role, name }) => !name && (fieldRoles.has(role) || role === 'progressbar'));
    const claims = group
      .filter((label) => free.has(label))
      .map((label) => ({ label, near: fieldsNear(label, fields, group) }))
      .filter(({ near }) => near.length === 1);
    for (const field of fields) {
      const [claim, rival] = claims.filter(({ near }) => near[0] === field);
      if (!claim || rival) continue;
      field.name = field.label = claim.label.name;
      free.delete(claim.label);
    }
  }
}

/** What would take a click at `point` in place of `node`: a window with a grab, or a widget above it. */
export function obstacleAt(node: TkNode, point: Point): TkNode | undefined {
  const { widgets, nodes, grabs } = node.survey;
  const { path } = node.widget;
  const grab = grabs.find((holder) => !/Menu(button)?$/.test(widgets.get(holder)?.class ?? 'Menu'));
  if (grab && grab !== '.' && !`${path}.`.startsWith(`${grab}.`)) return nodes.get(grab);
  if (node.widget.class === 'Menu') return undefined;

  const under = [...nodes.values()].filter(
    ({ surface, widget, box }) => surface === node.surface && widget.mapped === '1' && contains(box!, point),
  );
  const order = [...widgets.keys()];
  under.sort((a, b) => order.indexOf(a.widget.path) - order.indexOf(b.widget.path));
  let hit = under[0];
  for (let inner = hit; inner; inner = under.findLast(({ widget }) => parentPath(widget.path) === hit!.widget.path))
    hit = inner;
  const own = node.part === undefined ? flatten([node]) : [nodes.get(path)];
  return own.includes(hit) ? undefined : hit;
}

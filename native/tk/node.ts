import {
  ancestorsOf,
  type AxNode,
  type ElementStates,
  type Handling,
  type NumericValue,
  plainStates,
} from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import { intersect, type Point, type Rect } from '../../src/contract/geometry';
import type { Role } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import type { Interpreter } from './send';
import { type Dictionary, numbersOf } from './tcl';

/** What the app said of one widget. */
export type Widget = Dictionary & { path: string; class: string };

/** One answer of one interpreter. */
export interface Survey {
  interpreter: Interpreter;
  /** By path. Siblings are in stacking order, the lowest first. */
  widgets: Map<string, Widget>;
  focus: string;
  /** The widgets that hold a grab. */
  grabs: string[];
  /** The node of each widget, by path. */
  nodes: Map<string, TkNode>;
}

const aliases: Partial<Record<Role, Role>> = {
  cell: 'gridcell',
  table: 'grid',
  treegrid: 'tree',
  listbox: 'list',
  option: 'listitem',
};

/** A widget, or a part of one that Tk draws itself: a row, a tab, a menu entry. */
export class TkNode implements AxNode {
  readonly ref: string;
  readonly nativeRole: string;
  readonly inline = false;
  readonly actions = [];
  readonly attributes: Record<string, string> = {};
  readonly states: ElementStates = { ...plainStates };
  alias: Role | undefined;
  name = '';
  password = false;
  visible = false;
  unlisted = false;
  surface: WindowInfo | undefined;
  depth = 0;
  parent: TkNode | undefined;
  children: TkNode[] = [];
  text?: string;
  value?: NumericValue;
  label?: string;
  handling?: Handling;
  /** Where it is, or would be if it were scrolled to. */
  box: Rect | undefined;
  /** The part of it in which its children show, if not all. */
  viewport: Rect | undefined;
  #alone: TkNode | undefined;

  constructor(
    readonly survey: Survey,
    readonly widget: Widget,
    readonly role: Role,
    /** Which part of the widget it is. */
    readonly part?: string,
  ) {
    const { window, name } = survey.interpreter;
    this.ref = `tk:${window}:${name}:${widget.path}${part === undefined ? '' : `\0${part}`}`;
    this.nativeRole = part === undefined ? widget.class : `${widget.class} ${role}`;
    this.alias = aliases[role];
  }

  get bounds(): Rect | undefined {
    return this.visible && this.box && this.box.width > 0 && this.box.height > 0 ? this.box : undefined;
  }

  get inView(): Rect | undefined {
    return ancestorsOf<TkNode>(this)
      .filter(({ surface }) => surface === this.surface)
      .reduce((area, { viewport, box }) => area && box && intersect(area, viewport ?? box), this.#uncovered);
  }

  /** At the edge of the screen, Tk opens a submenu over the entry that opened it. */
  get #uncovered(): Rect | undefined {
    const { bounds } = this;
    const submenu = this.role === 'menuitem' ? this.children[0]?.bounds : undefined;
    const cover = bounds && submenu && intersect(bounds, submenu);
    return cover && cover.x > bounds.x ? { ...bounds, width: cover.x - bounds.x } : bounds;
  }

  alone(): TkNode {
    if (this.#alone) return this.#alone;
    const survey = { ...this.survey, widgets: new Map(), nodes: new Map() };
    return (this.#alone = Object.assign(new TkNode(survey, this.widget, this.role, this.part), this, {
      survey,
      parent: this.parent?.alone(),
      children: [],
    }));
  }

  adopt(child: TkNode): TkNode {
    Object.assign(child, { parent: this, depth: this.depth + 1, surface: this.surface });
    this.children.push(child);
    return child;
  }

  /** Adds a part of the same widget, which shows `text`. */
  addPart(role: Role, part: string, text: string, box: Rect | undefined, visible = true): TkNode {
    const node = this.adopt(new TkNode(this.survey, this.widget, role, part));
    node.states.enabled = this.states.enabled;
    return Object.assign(node, { name: normalize(text), box, visible: visible && this.visible }, text && { text });
  }
}

/** A rectangle that Tk gave as `x y width height`, measured from `origin`. */
export function rectOf(list: string | undefined, origin: Point = { x: 0, y: 0 }): Rect | undefined {
  const [x = 0, y = 0, width, height = 0] = numbersOf(list);
  return width === undefined ? undefined : { x: origin.x + x, y: origin.y + y, width, height };
}

export function parentPath(path: string): string | undefined {
  return path === '.' ? undefined : path.slice(0, path.lastIndexOf('.')) || '.';
}

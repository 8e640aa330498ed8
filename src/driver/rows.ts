import type { AxNode, ElementStates } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { type Rect, union } from '../contract/geometry';

/** A row of a native table. Toolkits list only the cells, so it is made from those, and acted on through one of them. */
export class Row implements AxNode {
  readonly ref: string;
  readonly role = 'row';
  readonly alias = undefined;
  readonly nativeRole = 'table row';
  readonly name: string;
  readonly password = false;
  readonly inline = false;
  readonly unlisted = false;
  readonly visible: boolean;
  readonly states: ElementStates;
  readonly surface: WindowInfo | undefined;
  readonly depth: number;
  /** The first cell with text: one without may be a checkbox or an expander, which a click would change. */
  readonly actor: AxNode;

  constructor(
    readonly parent: AxNode,
    readonly children: AxNode[],
  ) {
    this.actor = children.find(({ name, role }) => name !== '' && role !== 'rowheader') ?? children[0]!;
    this.ref = `${this.actor.ref} row`;
    this.name = children.flatMap(({ name }) => name || []).join(' ');
    this.visible = this.actor.visible;
    this.states = { ...this.actor.states, checked: undefined, editable: false };
    this.surface = parent.surface;
    this.depth = parent.depth + 1;
  }

  get bounds(): Rect | undefined {
    return union(this.children.flatMap(({ bounds }) => bounds ?? []));
  }
}

export function rowsOf(table: AxNode): Row[] {
  const rows = Map.groupBy(table.children, ({ row }) => row);
  rows.delete(undefined);
  return Array.from(rows.values(), (cells) => new Row(table, cells));
}

/** The real element that stands for a node. */
export function actorOf(node: AxNode): AxNode {
  return node instanceof Row ? node.actor : node;
}

/** The real elements that the details of these nodes come from. */
export function partsOf(nodes: readonly AxNode[]): readonly AxNode[] {
  const isRow = (node: AxNode): boolean => node instanceof Row;
  return nodes.some(isRow) ? nodes.flatMap((node) => (isRow(node) ? node.children : node)) : nodes;
}

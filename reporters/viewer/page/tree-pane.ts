import { contains, type Point, type Rect } from '../../../src/contract/geometry';
import type { DesktopData, TreeData } from '../data';
import { h, seconds } from './dom';
import { LongList } from './long-list';
import { loadScript } from './store';

type TreeNode = TreeData['nodes'][number] & { indent: number };

/** The accessibility tree at an action. Pointing at a node, here or in the picture, outlines it and gives its locator. */
export class TreePane {
  readonly element: HTMLElement;
  readonly #outline: (frame: Rect | undefined) => void;
  readonly #title = h('span', { class: 'dim cut' });
  readonly #locator = h('code', { class: 'locator', role: 'status', 'aria-label': 'Locator' });
  readonly #list = new LongList<TreeNode>('Accessibility tree', ({ role, name, flags, indent }) =>
    h(
      'div',
      { style: `padding-left: ${10 + indent * 12}px` },
      h('span', { class: 'dim' }, role),
      h('span', { class: 'cut' }, name && JSON.stringify(name)),
      h('span', { class: 'dim' }, flags),
    ),
  );
  #chosen: TreeNode | undefined;
  #turn: unknown;

  constructor(outline: (frame: Rect | undefined) => void) {
    this.#outline = outline;
    this.#list.element.classList.add('tree');
    this.#list.onSelect = (node) => this.#point((this.#chosen = node));
    this.#list.onHover = (node) => this.#point(node ?? this.#chosen);
    this.element = h(
      'section',
      { class: 'pane tall', style: 'grid-column: 3' },
      h('div', { class: 'bar', style: 'flex-wrap: nowrap; min-height: 41px' }, 'Tree', this.#title),
      this.#list.element,
      this.#locator,
    );
  }

  async show(turn: DesktopData['turns'][number] | undefined): Promise<void> {
    if (turn && turn === this.#turn) return;
    this.#turn = turn;
    const tree = turn?.treeScript === undefined ? undefined : await loadScript<TreeData>(turn.treeScript);
    if (turn !== this.#turn) return;
    const age = turn?.tree && turn.offset_ms - turn.tree.offset_ms;
    this.#title.textContent = tree
      ? `${age! > 50 ? `read ${seconds(age!)} earlier` : 'as this action read it'}${tree.truncated ? '; only a part of it' : ''}`
      : turn?.tree
        ? `${turn.tree.file} is missing`
        : 'none had been read';
    const above: number[] = [];
    this.#list.items = (tree?.nodes ?? []).flatMap((node) => {
      while (above.length > 0 && above.at(-1)! >= node.depth) above.pop();
      return node.role === 'generic' && !node.name ? [] : { ...node, indent: above.push(node.depth) - 1 };
    });
    const { element, frame } = turn?.aimed ?? {};
    const alike = this.#list.items.filter(({ role, name }) => role === element?.role && name === element.label);
    this.#list.mark(
      (this.#chosen = alike.find((node) => node.frame?.x === frame?.x && node.frame?.y === frame?.y) ?? alike[0]),
    );
    this.#point(this.#chosen);
    this.#outline(undefined);
  }

  pointAt(point: Point | undefined): void {
    const node = this.#list.items.findLast(({ frame }) => point && frame && contains(frame, point));
    if (node) this.#list.mark((this.#chosen = node));
    this.#point(this.#chosen);
  }

  #point(node: TreeNode | undefined): void {
    this.#locator.textContent = node?.locator ?? '';
    this.#outline(node?.frame);
  }
}

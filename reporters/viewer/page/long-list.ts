import { h, replace } from './dom';

const rowHeight = 26;
const beyondView = 10;

/** A list box that makes only the rows that are in view, so that its length costs nothing. */
export class LongList<Item> {
  readonly element: HTMLElement;
  onSelect: (item: Item) => void = () => {};
  onHover: (item: Item | undefined) => void = () => {};
  readonly #inner = h('div', { style: 'position: relative', role: 'presentation' });
  readonly #rowOf: (item: Item) => HTMLElement;
  #items: Item[] = [];
  #selected: Item | undefined;

  constructor(label: string, rowOf: (item: Item) => HTMLElement) {
    this.#rowOf = rowOf;
    this.element = h('div', { class: 'scroll', role: 'listbox', 'aria-label': label, tabindex: 0 }, this.#inner);
    this.element.onscroll = () => this.#render();
    this.element.onmouseleave = () => this.onHover(undefined);
    this.element.onkeydown = (event) => {
      const page = Math.floor(this.element.clientHeight / rowHeight);
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
        event.key
      ];
      if (!by) return;
      event.preventDefault();
      const to = Math.max(0, Math.min(this.#items.length - 1, this.#items.indexOf(this.#selected!) + by));
      if (this.#items[to]) this.choose(this.#items[to]);
    };
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  get items(): Item[] {
    return this.#items;
  }

  set items(items: Item[]) {
    this.#items = items;
    this.#inner.style.height = `${items.length * rowHeight}px`;
    this.#reveal();
  }

  /** As the user does. */
  choose(item: Item): void {
    this.mark(item);
    this.onSelect(item);
  }

  mark(item: Item | undefined): void {
    this.#selected = item;
    this.#reveal();
  }

  #reveal(): void {
    const [top, { element }] = [this.#items.indexOf(this.#selected!) * rowHeight, this];
    if (top >= 0)
      element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + rowHeight - element.clientHeight);
    this.#render();
  }

  #render(): void {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - beyondView);
    const rows = this.#items
      .slice(first, first + Math.ceil(clientHeight / rowHeight) + 2 * beyondView)
      .map((item, index) => {
        const row = this.#rowOf(item);
        row.classList.add('row');
        row.style.top = `${(first + index) * rowHeight}px`;
        row.setAttribute('role', 'option');
        row.setAttribute('aria-selected', String(item === this.#selected));
        return Object.assign(row, { onclick: () => this.choose(item), onmouseenter: () => this.onHover(item) });
      });
    replace(this.#inner, rows);
  }
}

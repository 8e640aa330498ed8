/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: (Child | Child[])[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && (value !== false || name.startsWith('aria-')))
      element.setAttribute(name, String(value));
  }
  return replace(element, children.flat());
}

/** Strings become text, and never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, []);
}

export function replace<Made extends Element>(element: Made, children: Child[]): Made {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/** A path inside the run's directory, as an address that cannot lead out of it. */
export const urlOf = (path: string): string => `./${path.split('/').map(encodeURIComponent).join('/')}`;

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

export function toggle(label: string, on: boolean, change: (on: boolean) => void): HTMLButtonElement {
  const button = h('button', { 'aria-pressed': on }, label);
  button.onclick = () => {
    button.setAttribute('aria-pressed', String((on = !on)));
    change(on);
  };
  return button;
}

export function themeButton(): HTMLElement {
  const flip = (): void => {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    dataset.theme = dark ? 'light' : 'dark';
  };
  return h('button', { onclick: flip, 'aria-label': 'Light or dark' }, '◐');
}

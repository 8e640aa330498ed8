import type { AxNode } from '../contract/accessibility';
import { namedByContent, textRoles } from '../contract/roles';

const embedded = '\ufffc';

export function isField({ role }: AxNode): boolean {
  return textRoles.has(role) || role === 'combobox';
}

/** The text that elements show. The `text` of all of them, and of all inside them, must be loaded. */
export class Content {
  readonly #deep = new Map<AxNode, string>();

  of(node: AxNode): string {
    if (isField(node) && !node.text?.includes(embedded)) return node.text ?? '';
    // Some toolkits put a tab's page inside the tab, and a submenu inside its item.
    return node.name && /^(tab$|menuitem)/.test(node.role) ? node.name : this.#within(node);
  }

  #within(node: AxNode): string {
    if (node.children.length === 0) return this.#compose(node);
    let text = this.#deep.get(node);
    if (text === undefined) this.#deep.set(node, (text = this.#compose(node)));
    return text;
  }

  #compose(node: AxNode): string {
    // As on the web, what is typed into a one-line field is its value, not text of the window.
    if (isField(node) && !node.text?.includes(embedded))
      return node.role === 'combobox' || node.states.multiline || !node.states.editable ? (node.text ?? '') : '';
    const children = node.children.filter((child) => child.visible === node.visible);
    const pad = (child: AxNode | undefined): string =>
      !child ? '' : child.inline ? this.#within(child) : ` ${this.#within(child)} `;
    if (node.text?.includes(embedded)) {
      let index = 0;
      return node.text.replaceAll(embedded, () => pad(children[index++]));
    }
    const inner = children.map(pad).join('');
    // An empty cell of a sheet still has its address for a name.
    if (node.role === 'cell' && node.text === '' && inner.trim() === '') return '';
    const own = node.text || (node.role === 'text' || namedByContent.has(node.role) ? node.name : '');
    if (inner.trim() === '') return own;
    return /^(tab$|menuitem|status$)/.test(node.role) && !inner.includes(own) ? `${own} ${inner}` : inner;
  }
}

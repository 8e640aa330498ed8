// The locator that a person would write for an element.
import { ancestorsOf, type AxNode } from '../contract/accessibility';
import type { Role } from '../contract/roles';
import type { Step } from '../contract/selector';
import { normalize } from '../contract/text';
import type { Query } from './query';

/** What a locator by role needs to know of an element. */
export interface Named {
  readonly role: Role;
  readonly alias?: Role | undefined;
  readonly name: string;
  readonly parent: Named | undefined;
}

const longestName = 80;
/** Among more of one role, a name is matched exactly, and not compared with every other. */
const mostCompared = 300;

/** Selectors by role and name among the visible elements of one app, in document order. */
export class RoleIndex<Node extends Named> {
  readonly #byRole = new Map<Role, Node[]>();
  readonly #byName = new Map<string, Node[]>();
  readonly #positions = new Map<Node[], Map<Node, number>>();

  constructor(nodes: readonly Node[]) {
    const add = <Key>(groups: Map<Key, Node[]>, key: Key, node: Node): unknown =>
      groups.getOrInsert(key, []).push(node);
    for (const node of nodes) {
      for (const role of new Set([node.role, node.alias ?? node.role])) {
        add(this.#byRole, role, node);
        add(this.#byName, `${role} ${normalize(node.name)}`, node);
      }
    }
  }

  /** One that finds only this element by its role and name, if need be within an ancestor that has such a one. */
  unique(node: Node, within = true): Step[] | undefined {
    const { step, matches } = this.#own(node);
    if (!('name' in step)) return undefined;
    if (matches.length === 1) return [step];
    for (const outer of within && matches.length <= mostCompared ? ancestorsOf<Named>(node) : []) {
      if (matches.some((other) => other !== node && ancestorsOf<Named>(other).includes(outer))) break;
      const way = this.unique(outer as Node, false);
      if (way) return [...way, step];
    }
    return undefined;
  }

  byPosition(node: Node, withName = true): Step[] {
    const { step, matches } = this.#own(withName ? node : { ...node, role: node.role, name: '' });
    if (!this.#positions.has(matches))
      this.#positions.set(matches, new Map(matches.map((each, index) => [each, index])));
    return matches.length === 1 ? [step] : [step, { by: 'nth', index: this.#positions.get(matches)!.get(node)! }];
  }

  #own({ role, name: given }: Node): { step: Step; matches: Node[] } {
    const [name, peers] = [normalize(given), this.#byRole.get(role) ?? []];
    if (name === '' || name.length > longestName) return { step: { by: 'role', role }, matches: peers };
    const matches = this.#byName.get(`${role} ${name}`) ?? [];
    const holdsName = (other: Node): boolean => normalize(other.name).toLowerCase().includes(name.toLowerCase());
    const exact = peers.length > mostCompared || name.length < 3 || peers.filter(holdsName).length > matches.length;
    return { step: { by: 'role', role, name: { text: name, ...(exact && { exact }) } }, matches };
  }
}

/** Ids that a toolkit has made up, and that change from run to run. */
const madeUp = /^(Gtk|Q[A-Z]|qt_|view_|!|:)|\d{3}|^\d+$/;

/** The first of role and name, label, test id and text that finds only this element; else its position. */
export async function bestSelector(
  node: AxNode,
  index: RoleIndex<AxNode>,
  query: Query,
  labels: () => Promise<Map<AxNode, string>>,
): Promise<Step[]> {
  // A label's name is its text, and a combo box may go by its current choice.
  if (node.role === 'combobox') await query.loadText([node]);
  const goesByName =
    !/^(text|generic)$/.test(node.role) && !(node.role === 'combobox' && node.name === query.content.of(node));
  const byName = goesByName ? index.unique(node) : undefined;
  if (byName) return byName;
  await Promise.all([query.load([node], ['attributes']), query.loadText([node])]);
  const [label, id] = [(await labels()).get(node), node.attributes?.id];
  const goesByText = !node.states.editable && !/^(combobox|menubar|menu|toolbar|tablist|status)$/.test(node.role);
  const text = goesByText ? normalize(query.content.of(node)) : '';
  const candidates: Step[] = [
    ...(label ? [false, true].map((exact) => ({ by: 'label', match: { text: label, exact } }) as const) : []),
    ...(id && !madeUp.test(id) ? [{ by: 'test_id', match: { text: id, exact: true } } as const] : []),
    ...(text && text.length <= longestName
      ? [false, true].map((exact) => ({ by: 'text', match: { text, exact } }) as const)
      : []),
  ];
  for (const step of candidates) {
    const found = await query.run([step]);
    // In a page, text is found as the element that holds it.
    const holds = step.by === 'text' && node.role === 'text' && found[0] === node.parent;
    if (found.length === 1 && (found[0] === node || holds)) return [step];
  }
  return index.byPosition(node, node.role !== 'combobox' || goesByName);
}

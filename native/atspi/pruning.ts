import type { Sought } from '../../src/contract/accessibility';
import type { Progress } from '../../src/contract/progress';
import { fieldRoles } from '../../src/contract/roles';
import { normalize } from '../../src/contract/text';
import type { App } from './app';
import { nativeRolesOfControls } from './aria-roles';
import type { Bulk } from './bulk';
import { Node } from './node';
import { type CacheItem, type NativeRole, nativeRoles, type Reference } from './protocol';

const mostWords = 16;

/** Upper case, unlike lower, does not depend on the letters around. A name may lose the mark of its mnemonic. */
const folded = (text: string): string => normalize(text).toLowerCase().toUpperCase().replaceAll('_', '');

/** Tells, from the bulk answer, the parts of a GTK 4 tree that cannot hold what is sought, and need not be measured. */
export class Pruning {
  readonly #roles: Set<NativeRole | undefined>;
  /** A name is put together, with spaces, from the names and tooltips in the element. So each word is in one of them. */
  readonly #words: string[];
  /** What is found in a part of the tree has a bit for the role, and one for each word. */
  readonly #all: number;
  /** The children that may be visible, where the bulk answer does not give them. */
  readonly #filled = new Map<string, Reference[] | undefined>();
  readonly #found = new Map<CacheItem, number>();

  /** `undefined` for roles that the bulk answer does not tell. */
  static for({ roles, name = '' }: Sought): Pruning | undefined {
    const natives = nativeRolesOfControls(roles);
    // A field is named by a label that may be anywhere.
    const words = roles.some((role) => fieldRoles.has(role)) ? [] : folded(name).split(' ', mostWords);
    const cells: NativeRole[] = roles.includes('checkbox') ? ['table cell'] : [];
    return natives && new Pruning([...natives, ...cells], words);
  }

  private constructor(roles: NativeRole[], words: string[]) {
    this.#roles = new Set(roles);
    this.#words = words;
    this.#all = (2 << words.length) - 1;
  }

  /** What has no size is not asked for its children: they would join every later answer, and slow it. */
  async fillGaps(app: App, bulk: Bulk, progress: Progress): Promise<void> {
    const fill = async (path: string): Promise<void> => {
      const sized = await Node.extentsOf(app, path, progress);
      this.#filled.set(path, sized ? await app.ask<Reference[]>(progress, path, 'Accessible', 'GetChildren') : []);
    };
    await Promise.all(bulk.gaps().map(fill));
  }

  /** All inside an element that may match is kept. */
  leavesOutChildrenOf(node: Node, bulk: Bulk): boolean {
    for (let { parent } = node; parent; parent = parent.parent) if (this.#roles.has(parent.nativeRole)) return false;
    return node.item !== undefined && this.#foundIn(node.item, bulk) !== this.#all;
  }

  #foundIn(item: CacheItem, bulk: Bulk): number {
    let found = this.#found.get(item);
    if (found !== undefined) return found;
    // That stands where the answer is not whole, and it ends a cycle.
    this.#found.set(item, this.#all);
    const children = bulk.childrenOf(item) ?? this.#filled.get(item.path)?.map(([, path]) => bulk.find(path));
    if (!children) return this.#all;
    const text = folded(`${item.name} ${item.description}`);
    found = Number(this.#roles.has(nativeRoles[item.role]));
    for (const [index, word] of this.#words.entries()) if (text.includes(word)) found |= 2 << index;
    for (const child of children) found |= child ? this.#foundIn(child, bulk) : this.#all;
    this.#found.set(item, found);
    return found;
  }
}

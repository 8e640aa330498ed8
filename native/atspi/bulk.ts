import { type CacheItem, fullNames } from './protocol';

/** An app's answer with all its objects. */
export class Bulk {
  readonly #byPath = new Map<string, CacheItem>();
  readonly #byParent: Map<string, CacheItem[]>;

  constructor(items: CacheItem[]) {
    for (const item of items) this.#byPath.set(item.path, item);
    this.#byParent = Map.groupBy(items, ({ parent }) => parent);
  }

  find(path: string): CacheItem | undefined {
    return this.#byPath.get(path);
  }

  /** The objects whose children it does not give. */
  gaps(): string[] {
    return [...this.#byPath.values()].flatMap((item) => (this.childrenOf(item) ? [] : item.path));
  }

  /**
   * The answer lacks some objects and misplaces others, such as a window's title bar. It is believed only where the
   * children fill their parent's count exactly.
   */
  childrenOf({ path, childCount }: CacheItem): CacheItem[] | undefined {
    if (childCount === 0) return [];
    const claimed = this.#byParent.get(path);
    if (claimed?.length !== childCount) return undefined;
    if (childCount > 1) claimed.sort((a, b) => a.index - b.index);
    // GTK 4 puts page objects there that are not widgets, and that its tree does not have.
    const whole = claimed.every((item, index) => item.index === index && item.faces.includes(fullNames.Component));
    return whole ? claimed : undefined;
  }
}

import { type AxTree, flatten, type WalkOptions } from '../../src/contract/accessibility';
import type { Progress } from '../../src/contract/progress';
import type { App } from './app';
import type { Apps } from './apps';
import { assignRole, vagueOnTheWeb } from './aria-roles';
import { Bulk } from './bulk';
import { loadAttributes, loaders, loadMask, loadToggles, mayBeMasked, mayToggle } from './details';
import { itemsOf, makesItemsOnDemand } from './items';
import { assignName, nameByLabel, wantsLabel } from './names';
import { Node } from './node';
import { type CacheItem, nullPath, type Reference } from './protocol';
import { Pruning } from './pruning';
import { assignVisibility, hideFadedOut } from './visibility';
import { type Ways, waysTo } from './ways';

/** A read that is under way takes kilobytes, and one that waits for its lane very little. */
const mostAtOnce = 1024;
/** Of an element with more children, only the first few are read. */
const [mostChildren, firstFew] = [100_000, 1000];

/** While we work through a level of this many nodes, the app has time for other calls. */
const longLevel = 200;

/** Reading one node by calls takes as long as this many items of the bulk answer. */
const itemsPerRead = 8;
const fewestForBulk = 40;
/** From this size, a search reads only the parts of a tree that may hold a match. */
const largeTree = 1500;

type Child = Reference | CacheItem;
const none: [] = [];

/** One reading of a tree, a level at a time: from the app's bulk answer where that is whole, else by pipelined calls. */
export class Walk {
  truncated: AxTree['truncated'];
  /** How many nodes it has met. */
  size = 0;
  /** For the details that are loaded afterwards. */
  readonly rest: Progress;
  readonly #apps: Apps;
  readonly #options: Omit<WalkOptions, 'maxMs'>;
  readonly #progress: Progress;
  /** For questions that the next reading will not need, and those that must not get this one's earlier answer. */
  readonly #apart: Progress;
  readonly #bulk = new Map<App, Bulk>();
  readonly #ways = new Map<App, Ways>();
  readonly #prunings = new Map<App, Pruning>();
  /** Paths, by bus name. */
  readonly #seen = new Map<string, Set<string>>();
  readonly #lanes: Promise<Node | undefined>[] = [];
  #reads = 0;
  #bulkGrew = false;

  /** Walks with one `subject` and like options ask much the same. */
  constructor(
    apps: Apps,
    options: Omit<WalkOptions, 'maxMs'>,
    progress: Progress,
    readonly subject?: string,
  ) {
    this.#apps = apps;
    this.#options = options;
    this.#progress = progress;
    this.rest = progress.within(Infinity);
    this.#apart = progress.within(Infinity);
  }

  get narrowed(): boolean {
    return this.#ways.size + this.#prunings.size > 0;
  }

  /** Call before the first question about an app's windows, which are at `frames`. */
  async open(app: App, frames: string[], mayNarrow: boolean): Promise<void> {
    const { textInLeaves, visibility } = app.traits;
    const large = mayNarrow && app.size >= largeTree && (textInLeaves || visibility === 'size');
    const sought = large ? this.#options.sought : undefined;
    const pruning = sought && !textInLeaves ? Pruning.for(sought) : undefined;
    this.#foresee(app, sought && [sought.roles, pruning && sought.name].join());
    const ways = sought && textInLeaves ? await waysTo(sought.roles, app, frames, this.#progress) : undefined;
    if (ways) this.#ways.set(app, ways);
    else await this.#readBulk(app);
    if (pruning && app.bulkSize >= largeTree) {
      await pruning.fillGaps(app, this.#bulk.get(app)!, this.#progress);
      this.#prunings.set(app, pruning);
    }
  }

  /** `undefined` if the object is gone. */
  read(app: App, path: string, ifVisible = false): Node | Promise<Node | undefined> {
    const item = this.#bulk.get(app)?.find(path);
    if (item) return Node.fromCache(app, item);
    const lane = this.#reads++ % mostAtOnce;
    const read = (): Promise<Node | undefined> =>
      Node.read(app, path, app.traits.lateItems ? this.#apart : this.#progress, ifVisible);
    return (this.#lanes[lane] = this.#lanes[lane]?.then(read) ?? read());
  }

  has(app: App, path: string): boolean {
    return this.#seenOf(app.name).has(path);
  }

  /** Reads everything below `roots`, whose own visibility must be set. */
  async expand(roots: Node[]): Promise<void> {
    const { hidden, maxDepth, boundsFollow } = this.#options;
    for (const { app, path } of roots) this.#seenOf(app.name).add(path);
    this.size += roots.length;
    for (let level = roots; level.length > 0;) {
      const lists = await settled(level.map((node) => this.#childrenOf(node)));
      if (level.some((node, index) => node.depth >= maxDepth && lists[index]!.length > 0)) this.truncated ??= 'depth';
      const wanted = lists.map((list, index) => (level[index]!.depth < maxDepth ? list : none));
      await this.#readBulkIfFaster(level, wanted);
      const families = await settled(level.map((node, index) => this.#readAll(node, wanted[index]!)));
      if (this.truncated === 'time') return;
      const next: Node[] = [];
      families.forEach((family, index) => {
        for (const child of family) if (child) next.push(level[index]!.adopt(child));
      });
      await assignVisibility(next, this.#progress);
      // Whoever loads them meets any error.
      if (boundsFollow && next.length >= longLevel)
        for (const node of next) if (node.visible) node.loadExtents(this.#progress).catch(() => {});
      level = hidden ? next : next.filter((node) => node.visible);
      if (level.length < next.length)
        for (const parent of new Set(next.map((node) => node.parent!))) dropHidden(parent);
    }
    const emptied = await hideFadedOut(roots, this.#progress);
    if (!hidden) emptied.forEach(dropHidden);
  }

  /** Gives the nodes their ARIA roles and clean names. */
  async interpret(roots: Node[]): Promise<void> {
    const nodes = flatten(roots);
    const vague = nodes.filter(
      (node) => node.app.traits.web && node.visible && vagueOnTheWeb.has(node.nativeRole) && inPage(node),
    );
    // WebKit gives a label its text, but no name.
    const labels = nodes.filter((node) => node.app.traits.web && node.nativeRole === 'label' && !node.nativeName);
    const tabs = nodes.filter(
      (node) =>
        node.nativeRole === 'page tab' && node.app.traits.listsHiddenTabs && node.visible && node.is('selected'),
    );
    await Promise.all([
      ...tabs.map((node) => node.loadExtents(this.#progress)),
      ...nodes.filter(mayToggle).map((node) => loadToggles(node, this.#progress)),
      ...nodes.filter(mayBeMasked).map((node) => loadMask(node, this.#progress)),
      ...vague.map((node) => loadAttributes(node, this.#progress)),
      ...labels.map(async (node) => loaders.text(node, this.#apps, this.#progress)),
    ]);
    interpretOffline(nodes);
    await Promise.all(nodes.filter(wantsLabel).map((node) => nameByLabel(node, this.#apps, this.#progress)));
  }

  #foresee(app: App, narrowing?: string): void {
    if (!this.subject) return;
    const { hidden, items, boundsFollow, purpose } = this.#options;
    const kind = [this.subject, hidden, items, boundsFollow, narrowing].join();
    app.foresight.begin(kind, this.#progress);
    if (purpose) app.foresight.begin(`${kind} ${purpose}`, this.rest);
  }

  /** Asks an app for all its nodes in one call. Worth it for a window, not for a few nodes. */
  async #readBulk(app: App): Promise<void> {
    const again = this.#bulk.has(app);
    this.#bulkGrew ||= again;
    this.#bulk.set(app, new Bulk(await app.items(again ? this.#apart : this.#progress)));
  }

  /** Nodes are read by calls, until there turn out to be many. */
  async #readBulkIfFaster(level: Node[], lists: Child[][]): Promise<void> {
    const { app } = level[0]!;
    const bulk = this.#bulk.get(app);
    if (bulk && !app.traits.lateItems) return;
    const count = lists.flat().filter((child) => !('path' in child) && !bulk?.find(child[1])).length;
    if (count >= fewestForBulk && count * itemsPerRead >= app.bulkSize) await this.#readBulk(app);
  }

  #seenOf(bus: string): Set<string> {
    return this.#seen.getOrInsertComputed(bus, () => new Set());
  }

  #childrenOf(node: Node): Child[] | Promise<Child[]> {
    const { app, item } = node;
    const onward = this.#ways.get(app)?.get(node.path);
    if (onward) return onward.map((path) => [app.name, path]);
    const bulk = this.#bulk.get(app);
    if (this.#prunings.get(app)?.leavesOutChildrenOf(node, bulk!)) return none;
    if (makesItemsOnDemand(node)) {
      if (this.#options.items) return itemsOf(node, this.#options.names ?? [], this.#progress);
      node.unlisted = true;
      return none;
    }
    if (node.isStateless)
      return node
        .call<Reference>(this.#progress, 'Accessible', 'GetChildAtIndex', 'i', 0)
        .then((plug) => (plug ? [plug] : none));
    if (item?.childCount === 0) return none;
    const firstTime = app.traits.lateItems && (!item || this.#bulkGrew);
    return (
      (item && node.parent && bulk?.childrenOf(item)) ??
      this.#askChildren(node, firstTime ? this.#apart : this.#progress)
    );
  }

  async #askChildren(node: Node, progress: Progress): Promise<Reference[]> {
    const children = (await node.call<Reference[]>(progress, 'Accessible', 'GetChildren')) ?? [];
    if (children.length <= mostChildren) return children;
    this.truncated ??= 'nodes';
    return children.slice(0, firstFew);
  }

  #readAll(parent: Node, children: Child[]): (Node | undefined)[] | Promise<(Node | undefined)[]> {
    if (children.length === 0) return none;
    const { app, columns } = parent;
    if (app !== parent.parent?.app) this.#foresee(app);
    // Asking for the states first costs a round trip, which foresight makes up for.
    const ifVisible = app.traits.noBulk && !this.#options.hidden && !!this.subject && !makesItemsOnDemand(parent);
    const reads: (Node | Promise<Node | undefined>)[] = [];
    for (let index = 0; index < children.length; index++) {
      const child = children[index]!;
      const known = 'path' in child;
      const bus = known ? app.name : child[0];
      const path = known ? child.path : child[1];
      const seen = this.#seenOf(bus);
      // A node that is met twice is listed once, which also ends a cycle.
      if (path === nullPath || seen.has(path)) continue;
      if (this.size >= this.#options.maxNodes) {
        this.truncated ??= 'nodes';
        break;
      }
      seen.add(path);
      this.size++;
      const read = known
        ? Node.fromCache(app, child)
        : bus === app.name
          ? this.read(app, path, ifVisible)
          : this.#readEmbedded(this.#apps.named(bus), path);
      reads.push(
        columns
          ? Promise.resolve(read).then((cell) => cell && Object.assign(cell, { row: Math.floor(index / columns) }))
          : read,
      );
    }
    return settled(reads);
  }

  /** A part of the window that another process draws, as WebKit's web process does. */
  async #readEmbedded(app: App, path: string): Promise<Node | undefined> {
    await app.introduce(path);
    this.#foresee(app);
    if (!this.#bulk.has(app) && this.#bulk.size > 0) await this.#readBulk(app);
    return this.read(app, path);
  }
}

/** The part of `interpret` that needs no call, for a walk that ran out of time. */
export function interpretOffline(nodes: Node[]): void {
  for (const node of nodes) {
    assignRole(node);
    assignName(node);
  }
}

function dropHidden(parent: Node): void {
  parent.children = parent.children.filter((child) => child.visible);
}

function inPage({ parent }: Node): boolean {
  return parent !== undefined && (parent.nativeRole === 'document web' || inPage(parent));
}

/** `Promise.all`, without its cost where nothing is a promise. */
function settled<T>(values: (T | Promise<T>)[]): T[] | Promise<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}

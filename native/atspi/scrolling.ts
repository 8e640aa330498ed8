import { flatten, type NumericValue } from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import { intersect, type Rect, sameRect, union } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Apps } from './apps';
import { loadValue } from './details';
import { isSheet, outermostItems, viewportOf } from './items';
import { clips, hasNoViewport, reread } from './live';
import { Node } from './node';

type Axis = 'x' | 'y';
const lengthOf = (rect: Rect, axis: Axis): number => (axis === 'x' ? rect.width : rect.height);
const scrollAnywhere = 6;
const layoutMs = 500;
const mostTries = 4;

export class Scrolling {
  readonly #apps: Apps;
  readonly #changes: Changes;

  constructor(apps: Apps, changes: Changes) {
    this.#apps = apps;
    this.#changes = changes;
  }

  async rangeOf(pane: Node, axis: Axis, windows: WindowInfo[], progress: Progress): Promise<NumericValue | undefined> {
    if (!pane.app.traits.web && !pane.flicks && !hasNoViewport(pane)) {
      return clips(pane) ? (await this.#barOf(pane, axis, windows, progress))?.value : undefined;
    }
    // No scroll bar in the tree tells its position, so the range is how far the content sticks out.
    const [view, parts] = hasNoViewport(pane)
      ? await Promise.all([viewportOf(pane, progress), outermostItems(pane, progress)])
      : await this.#withChildren(pane, windows, progress);
    const content = union(parts.filter((part) => part !== null));
    if (!view || !content) return undefined;
    const before = Math.max(0, view[axis] - content[axis]);
    const after = Math.max(0, content[axis] + lengthOf(content, axis) - view[axis] - lengthOf(view, axis));
    const rounding = 2;
    return before + after > rounding ? { now: before, min: 0, max: before + after } : undefined;
  }

  async #withChildren(
    pane: Node,
    windows: WindowInfo[],
    progress: Progress,
    tries = 1,
  ): Promise<[Rect | null | undefined, (Rect | null)[]]> {
    const fresh = await reread(pane, { maxDepth: pane.depth + 1 }, windows, this.#apps, progress);
    if (!fresh?.extents) return [undefined, []];
    const parts = await Promise.all(fresh.children.map((child) => child.loadExtents(progress)));
    // If a pane around it has scrolled in between, its children only seem to stick out.
    const now = await Node.extentsOf(pane.app, pane.path, progress);
    return !now || sameRect(now, fresh.extents) || tries === mostTries
      ? [now, parts]
      : this.#withChildren(pane, windows, progress, tries + 1);
  }

  /** The node that holds the position of a pane's scroll bar, with its value loaded. */
  async #barOf(pane: Node, axis: Axis, windows: WindowInfo[], progress: Progress): Promise<Node | undefined> {
    // Qt wraps each bar in a widget, and GTK 4 keeps the value in a child of the bar.
    const fresh = await reread(pane, { maxDepth: pane.depth + 2 }, windows, this.#apps, progress);
    const own = (bar: Node): boolean =>
      bar.parent === fresh || (Boolean(pane.app.traits.parentsClip) && bar.parent!.children.length === 1);
    for (const bar of flatten(fresh?.children ?? []).filter((node) => node.nativeRole === 'scroll bar' && own(node))) {
      const extents = await bar.loadExtents(progress);
      if (!extents || (extents.width > extents.height ? 'x' : 'y') !== axis) continue;
      for (const holder of [bar, ...bar.children]) {
        await loadValue(holder, progress);
        if (holder.value) return holder;
      }
    }
    return undefined;
  }

  /** Gives whether anything moved. */
  async reveal(node: Node, windows: WindowInfo[], progress: Progress): Promise<boolean> {
    // Their scroll bars take a value without scrolling.
    if (isSheet(node.parent) || node.flicks) return false;
    if (node.app.traits.web) {
      // A page takes the request even where it has nothing to scroll, and never says so.
      if (await fitsItsContainers(node, progress)) return false;
      const asked = await node.call<boolean>(progress, 'Component', 'ScrollTo', 'u', scrollAnywhere);
      return Boolean(asked) && (await this.#moved(node, windows, progress)) !== undefined;
    }
    let current = node.extents ? node : await this.#search(node, windows, progress);
    for (const index of node.containers.keys()) {
      for (const axis of ['y', 'x'] as const) current = await this.#revealIn(current, index, axis, windows, progress);
    }
    return current !== node;
  }

  /** Pages through the panes around an element that gives no position while it is out of view, outermost first. */
  async #search(start: Node, windows: WindowInfo[], progress: Progress): Promise<Node> {
    const lost = [start, ...start.containers].findLast(
      (node) => node === start || (!node.is('showing') && node.nativeRole !== 'viewport'),
    );
    const pane = lost?.containers.find(({ isScrollPane }) => isScrollPane);
    if (!lost || !pane?.extents) return start;
    const bars = await Promise.all((['y', 'x'] as const).map((axis) => this.#barOf(pane, axis, windows, progress)));
    const scrollTo = (values: (number | undefined)[]): Promise<unknown> =>
      Promise.all(
        bars.map(async (bar, index) => bar?.app.setNumber(progress, bar.path, 'Value', 'CurrentValue', values[index]!)),
      );
    for (const x of pagesOf(bars[1]?.value, pane.extents.width)) {
      for (const y of pagesOf(bars[0]?.value, pane.extents.height)) {
        await scrollTo([y, x]);
        if (!(await Node.extentsOf(lost.app, lost.path, progress))) continue;
        const found = await reread(start, undefined, windows, this.#apps, progress);
        return !found || found.extents ? (found ?? start) : this.#search(found, windows, progress);
      }
    }
    await scrollTo(bars.map((bar) => bar?.value?.now));
    return start;
  }

  /** Scrolls one container along one axis until the element is in its middle. Gives the element as it is then. */
  async #revealIn(start: Node, level: number, axis: Axis, windows: WindowInfo[], progress: Progress): Promise<Node> {
    let node = start;
    // A bar counts in pixels in some views and in rows in others, so the unit is learnt from the first move.
    let unitsPerPixel = 1;
    for (let tries = 0; tries < mostTries; tries++) {
      const pane = node.containers[level]!;
      const distance =
        clips(pane) && node.extents && pane.extents ? distanceToShow(node.extents, pane.extents, axis) : 0;
      const bar = distance === 0 ? undefined : await this.#barOf(pane, axis, windows, progress);
      if (!bar?.value) break;
      const { now, min, max } = bar.value;
      const wanted = Math.round(Math.min(max, Math.max(min, now + distance * unitsPerPixel)));
      if (wanted === Math.round(now)) break;
      await bar.app.setNumber(progress, bar.path, 'Value', 'CurrentValue', wanted);
      const after = await this.#moved(node, windows, progress);
      if (!after?.extents) break;
      unitsPerPixel = Math.abs((wanted - now) / (node.extents![axis] - after.extents[axis] || 1));
      node = after;
    }
    return node;
  }

  /** Toolkits lay out at their next frame, and send no event for it. */
  #moved(node: Node, windows: WindowInfo[], progress: Progress): Promise<Node | undefined> {
    return this.#changes.poll(progress.within(layoutMs), async () => {
      const now = await reread(node, undefined, windows, this.#apps, progress);
      return now?.extents?.x === node.extents?.x && now?.extents?.y === node.extents?.y ? undefined : now;
    });
  }
}

async function fitsItsContainers(node: Node, progress: Progress): Promise<boolean> {
  const { containers, bounds } = node;
  await Promise.all(containers.map((container) => container.loadExtents(progress)));
  return !!bounds && containers.every((each) => !each.bounds || sameRect(intersect(each.bounds, bounds), bounds));
}

/** Positions of a scroll bar that between them show everything, nearest first. */
function pagesOf(range: NumericValue | undefined, viewLength: number): (number | undefined)[] {
  if (!range) return [undefined];
  const step = Math.max(1, viewLength * 0.7);
  const pages = Array.from({ length: Math.ceil((range.max - range.min) / step) + 1 }, (_, page) =>
    Math.min(range.max, range.min + page * step),
  );
  return pages.sort((a, b) => Math.abs(a - range.now) - Math.abs(b - range.now));
}

/** How far a view must scroll to have the element in its middle; 0 if the element's middle is well inside already. */
function distanceToShow(element: Rect, view: Rect, axis: Axis): number {
  const [size, room] = [lengthOf(element, axis), lengthOf(view, axis)];
  const offset = element[axis] - view[axis];
  // The view's extents include its scroll bars.
  const bar = 20;
  const shown =
    size > room - bar ? offset <= room / 2 && offset + size >= room / 2 : offset >= 0 && offset + size <= room - bar;
  return shown ? 0 : offset + size / 2 - room / 2;
}

import { ancestorsOf, flatten } from '../../src/contract/accessibility';
import { areaOf, center, intersect, sameRect } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import { makesItemsOnDemand } from './items';
import { Node } from './node';
import { nullPath, type Reference } from './protocol';
import { isPopup } from './quick';

const [deepestInRow, mostRowsKept] = [8, 4096];
const roomForAll = new WeakMap<Node, Promise<boolean>>();

/** Sets `visible` on nodes whose parents have theirs set. It makes calls only where the states leave it open. */
export async function assignVisibility(nodes: Node[], progress: Progress): Promise<void> {
  const measuring: Promise<unknown>[] = [];
  for (const node of nodes) {
    const { visibility } = node.app.traits;
    // Nothing between the window and an embedded page says that it is visible.
    const showing =
      (visibility === 'showing' && node.is('showing')) ||
      node.isStateless ||
      Boolean(node.parent?.isStateless || node.isFramePane);
    const { parent } = node;
    node.visible = (!parent || (parent.visible && !isClosedExpander(parent))) && (showing || node.is('visible'));
    if (node.visible && mayLackSize(node, showing))
      measuring.push(node.loadExtents(progress).then((extents) => (node.visible = extents !== null)));
    const movable = node.nativeRole === 'frame' || parent?.nativeRole === 'split pane';
    if (node.visible && movable && parent && node.app.traits.hidesByExtents)
      measuring.push(isMovedAway(node, parent, progress).then((away) => (node.visible = !away)));
    if (!node.visible && parent?.visible && node.app.traits.itemsHideOutOfView && makesItemsOnDemand(parent)) {
      const sizes = Promise.all([parent.loadExtents(progress), node.loadExtents(progress)]);
      measuring.push(sizes.then((both) => (node.visible = both.every(Boolean))));
    }
    if (!node.visible && node.app.traits.scrollsUnseen && parent?.visible)
      measuring.push(isScrolledOutOfWindow(node, parent, progress).then((away) => (node.visible = away)));
    if (!node.visible || showing || visibility === 'state') continue;
    const laidOut = visibility === 'size' ? node.loadExtents(progress).then(Boolean) : isScrolledAway(node, progress);
    if (laidOut === false) node.visible = false;
    else if (laidOut !== true) measuring.push(laidOut.then((visible) => (node.visible = visible)));
  }
  if (measuring.length === 0) return;
  await Promise.all(measuring);
  await Promise.all(
    [...new Set(nodes.map(({ parent }) => parent))].map(async (parent) => parent && hideFormerPages(parent, progress)),
  );
}

function isClosedExpander(node: Node): boolean {
  const { app, nativeRole } = node;
  return (
    nativeRole === 'toggle button' && !!app.traits.expandersShowContent && node.is('expandable') && !node.is('expanded')
  );
}

/** Whether it is of a kind that says it is visible while it has no size. */
function mayLackSize(node: Node, showing: boolean): boolean {
  const { nativeRole, app } = node;
  // LibreOffice keeps a second menu bar, whose items claim the places of the real ones.
  if (nativeRole === 'menu bar') return showing;
  // A new window's page may be laid out at no size first.
  if (nativeRole === 'document web') return Boolean(app.traits.latePage);
  return (
    Boolean(app.traits.hidesByExtents) &&
    (makesItemsOnDemand(node) || nativeRole.endsWith(' header') || nativeRole === 'page tab')
  );
}

async function isMovedAway(node: Node, parent: Node, progress: Progress): Promise<boolean> {
  const [own, around] = await Promise.all([node.loadExtents(progress), parent.loadExtents(progress)]);
  return !own || (!!around && own.x + own.width <= around.x && own.y + own.height <= around.y);
}

/**
 * For an item that says it is not visible. One that is hidden has no extents. One that lies to the side of its parent
 * is on another page, unless that parent is a pane.
 */
async function isScrolledOutOfWindow(node: Node, parent: Node, progress: Progress): Promise<boolean> {
  const [own, around] = await Promise.all([node.loadExtents(progress), parent.loadExtents(progress)]);
  if (!own || !around || isPopup(node)) return false;
  return (
    /^(panel|document web)$/.test(parent.nativeRole) ||
    (own.x < around.x + around.width && around.x < own.x + own.width)
  );
}

/** Whether a notebook shows no tabs. The extents of its current tab must be loaded. */
export function showsNoTabs(notebook: Node): boolean {
  const tab = notebook.app.traits.listsHiddenTabs ? notebook.children.find((each) => each.is('selected')) : undefined;
  const mayBeScrolledAway = tab?.hasSize && ancestorsOf(notebook).some(({ nativeRole }) => nativeRole === 'viewport');
  return tab?.extents === null && !mayBeScrolledAway;
}

/**
 * GTK 3 says the same of a widget that is scrolled out of view as of one that is not mapped. It is taken to be
 * scrolled away if it has a size, and its parent reaches beyond the view.
 */
function isScrolledAway(node: Node, progress: Progress): boolean | Promise<boolean> {
  const { parent } = node;
  // A viewport that has been scrolled takes itself to be out of view.
  if (node.nativeRole === 'viewport') return true;
  if (!parent || parent.isScrollPane || /^(page tab|menu|combo box|tool bar)$/.test(parent.nativeRole)) return false;
  const isRow = parent.isWidgetBox && parent.nativeRole === 'list box';
  if ((parent.is('managesDescendants') && !isRow) || parent.nativeRole === 'table cell')
    return node.nativeRole === 'table cell';
  const view = ancestorsOf(node).find(({ nativeRole }) => nativeRole === 'viewport')?.parent;
  if (!view) return false;
  return Promise.all([parent, view, node].map((each) => each.loadExtents(progress))).then(
    ([around, shown]) =>
      node.hasSize &&
      (!around || !shown || !sameRect(intersect(around, shown), around)) &&
      (!isRow || roomForAll.getOrInsertComputed(parent, () => hasRoomForAllRows(parent, progress))),
  );
}

/** A row that is filtered out keeps its size. If there is any such, it cannot be told from those that are scrolled away. */
async function hasRoomForAllRows(list: Node, progress: Progress): Promise<boolean> {
  const rows = list.children.filter((row) => row.is('visible'));
  await Promise.all(rows.map((row) => row.loadExtents(progress)));
  return rows.reduce((sum, { hasSize, height }) => sum + (hasSize ? height : 0), 0) <= list.height;
}

/** The children of a GTK 4 overlay overlap by design. */
export function isOverlay({ nativeName }: Node): boolean {
  return nativeName.includes('Overlay');
}

/**
 * The pages of a GTK 4 stack lie on top of each other, and all that were ever shown keep their size. GTK finds nothing
 * at a point of a page that is not mapped. It also finds nothing in an entry, so one page must be found to judge the others.
 */
async function hideFormerPages(parent: Node, progress: Progress): Promise<void> {
  if (parent.app.traits.visibility !== 'size' || isOverlay(parent)) return;
  // A list or a grid keeps hundreds of items, of which it maps those in view.
  const isView = parent.nativeRole === 'list' || parent.nativeRole === 'table';
  const sized = parent.children.filter(({ visible, extents }) => visible && extents);
  if (sized.length > (isView ? 512 : 64)) return;
  const overlap = (a: Node, b: Node): boolean =>
    a !== b && areaOf(intersect(a.extents!, b.extents!)) * 2 > areaOf(a.extents!);
  const stacked = sized.filter(
    (page) => !isPopover(page) && sized.some((other) => overlap(page, other) || overlap(other, page)),
  );
  // An item that a grid has left may lie in a gap of its last row.
  const pages = stacked.length > 0 && parent.nativeRole === 'table' ? sized : stacked;
  if (isView) await Promise.all(pages.map((row) => publish(row, progress)));
  const mapped = await Promise.all(pages.map((page) => isMapped(page, progress)));
  if (mapped.includes(true)) pages.forEach((page, index) => (page.visible = mapped[index]! || !page.is('sensitive')));
}

/** GTK 4 finds nothing at a point, too, if what lies there has never been listed. */
async function publish({ app, path }: Node, progress: Progress): Promise<void> {
  if (app.publishedRows.has(path)) return;
  const list = async (parent: string, depth: number): Promise<unknown> => {
    const children = await app.ask<Reference[]>(progress, parent, 'Accessible', 'GetChildren');
    return depth < deepestInRow && Promise.all((children ?? []).map(([, child]) => list(child, depth + 1)));
  };
  await list(path, 0);
  if (app.publishedRows.size >= mostRowsKept) app.publishedRows.clear();
  app.publishedRows.add(path);
}

async function isMapped(page: Node, progress: Progress): Promise<boolean> {
  const extents = page.extents!;
  const points = [center(extents), extents, { x: extents.x + extents.width - 1, y: extents.y + extents.height - 1 }];
  const hits = await Promise.all(points.map((point) => page.app.hitIn(progress, page.path, point)));
  return hits.some((hit) => hit !== undefined && hit[1] !== nullPath);
}

/**
 * A GTK 4 revealer is a plain panel, whose one child keeps its size when it is faded out. GTK then finds the panel
 * itself in the child's place, as it also does if the child is disabled. Gives the panels whose child it has hidden.
 */
export async function hideFadedOut(roots: Node[], progress: Progress): Promise<Node[]> {
  const panels = flatten(roots.filter(({ app }) => app.traits.visibility === 'size')).filter(
    ({ nativeRole, children: [child, second] }) =>
      nativeRole === 'panel' &&
      !second &&
      child?.visible &&
      child.extents &&
      child.is('sensitive') &&
      !isPopover(child),
  );
  const verdicts = await Promise.all(panels.map((panel) => standsInChildsPlace(panel, progress)));
  const faded = panels.filter((_, index) => verdicts[index]);
  for (const node of flatten(faded.flatMap(({ children }) => children))) node.visible = false;
  return faded;
}

async function standsInChildsPlace(panel: Node, progress: Progress): Promise<boolean> {
  const { app, path, extents } = panel.children[0]!;
  if ((await app.hitIn(progress, panel.path, center(extents!)))?.[1] !== panel.path) return false;
  // The child may only have moved. Asked apart from the reading, this is not given the reading's own answer.
  return sameRect(extents!, (await Node.extentsOf(app, path, progress.within(Infinity))) ?? undefined);
}

/** A popover is reported at its parent's corner, whatever it really lies over. */
function isPopover({ nativeRole, nativeName }: Node): boolean {
  return nativeRole === 'menu' || nativeName.includes('Popover');
}

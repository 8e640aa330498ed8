// Ties nodes to the windows and popups that show them. AT-SPI does not say which those are, so geometry has to.
import { ancestorsOf, flatten } from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import { areaOf, intersect, type Point, type Rect, translate, union } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Node, Placement } from './node';

/** How far a toolkit's idea of a window's size may be from the window's, for borders that it does not count. */
const slack = 48;

function scaleOf({ content }: WindowInfo, extents: Rect): number {
  return Math.max(1, Math.round(Math.min(content.width / extents.width, content.height / extents.height)));
}

function scaled({ x, y, width, height }: Rect, scale: number): Rect {
  return { x: x * scale, y: y * scale, width: width * scale, height: height * scale };
}

function knowsItsPlace({ app }: Node, { placeless }: WindowInfo): boolean {
  return app.traits.coordinates === 'screen' && !placeless;
}

/** How many pixels a node is off from being that window. */
function misfit(node: Node, window: WindowInfo): number {
  if (!node.extents) return Infinity;
  const own = scaled(node.extents, scaleOf(window, node.extents));
  const positioned = knowsItsPlace(node, window);
  const distanceTo = (rect: Rect): number =>
    Math.abs(rect.width - own.width) +
    Math.abs(rect.height - own.height) +
    (positioned ? Math.abs(rect.x - own.x) + Math.abs(rect.y - own.y) : 0);
  return Math.min(...[window.bounds, window.content, window.frame].map(distanceTo));
}

/** Pairs top-level nodes, whose extents are loaded, with their app's windows, and sets `placement` on each that has one. */
export function placeFrames(frames: Node[], windows: WindowInfo[]): void {
  const managed = (window: WindowInfo): boolean => window.kind === 'normal' || window.kind === 'dialog';
  const pairs = frames.flatMap((frame) =>
    windows
      .toSorted((a, b) => a.age - b.age)
      .map((window) => {
        const off = misfit(frame, window);
        const titled = managed(window) && window.title !== '' && frame.nativeName.startsWith(window.title);
        // A window that is being moved or renamed agrees in only one of the two; an app's only window needs neither.
        const alone = managed(window) && frames.length === 1 && windows.filter(managed).length === 1;
        const cost = Math.min(off, slack + 1) + (titled ? 0 : slack) + (frame.is('active') === window.active ? 0 : 0.5);
        return { frame, window, cost, plausible: off <= slack || titled || alone };
      }),
  );
  const taken = new Set<WindowInfo>();
  for (const { frame, window, plausible } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (!plausible || frame.placement || taken.has(window)) continue;
    taken.add(window);
    frame.placement = placementOf(frame, window);
  }
}

/** Where the coordinates under `node` are, given that it is the first node of `window`. Its parent's must be known. */
export function placementOf(node: Node, window: WindowInfo): Placement {
  const { extents, parent } = node;
  const scale = parent?.surfaceRoot?.placement?.scale ?? (extents ? scaleOf(window, extents) : 1);
  if (node.app.traits.coordinates === 'screen' && window.placeless)
    return { window, scale, origin: originOfPlaceless(node, window) };
  if (knowsItsPlace(node, window) || !extents) return { window, scale, origin: { x: 0, y: 0 } };
  const outer = parent ? window.bounds : window.content;
  const originOn = (axis: 'x' | 'y', size: 'width' | 'height'): number => {
    const margin = Math.max(0, outer[size] - extents[size] * scale);
    // A popover is reported at its parent's corner, moved by its own margin on that side.
    const inset = parent?.extents ? (extents[axis] - parent.extents[axis]) * scale : -1;
    return outer[axis] + (inset >= 0 && inset <= margin ? inset : Math.floor(margin / 2)) - extents[axis] * scale;
  };
  return { window, scale, origin: { x: originOn('x', 'width'), y: originOn('y', 'height') } };
}

/** Where the screen is that the toolkit measures on: its origin, unless it has had to make one up. */
function originOfWindow(node: Node): Point {
  return ancestorsOf(node).at(-1)?.placement?.origin ?? { x: 0, y: 0 };
}

/** The toolkit gives screen coordinates, and has made up the place of each window on that screen. */
function originOfPlaceless(node: Node, { bounds, content }: WindowInfo): Point {
  const { extents, parent, app } = node;
  // GTK learns where its popup went, but takes that for the corner of the shadow.
  if (parent && app.traits.itemsAreMenus)
    return translate(originOfWindow(node), { x: bounds.x - content.x, y: bounds.y - content.y });
  if (!extents) return originOfWindow(node);
  const offBy = (rect: Rect): number => Math.abs(rect.width - extents.width) + Math.abs(rect.height - extents.height);
  const outer = offBy(content) < offBy(bounds) ? content : bounds;
  if (parent && offBy(outer) > slack) return originOfWindow(node);
  const centred = (axis: 'x' | 'y', size: 'width' | 'height'): number =>
    outer[axis] + Math.trunc((outer[size] - extents[size]) / 2) - extents[axis];
  return { x: centred('x', 'width'), y: centred('y', 'height') };
}

/** Finds the nodes under `roots` that are shown in one of `popups`. Gives the popups that it found nothing for. */
export async function placePopups(roots: Node[], popups: WindowInfo[], progress: Progress): Promise<WindowInfo[]> {
  const holders = flatten(roots).filter((node) => node.visible && node.parent && mayFillPopup(node));
  const measured = await Promise.all(
    holders.map(async (holder) => {
      // Where the item that opens a menu is that menu too, only its children are in the popup.
      const isItem = holder.app.traits.itemsAreMenus && holder.parent!.nativeRole.startsWith('menu');
      // Chromium gives the list of a <select> the place of its box.
      const isSelect = holder.app.traits.web && holder.parent!.nativeRole === 'combo box';
      const contents = isItem || isSelect ? holder.children.filter((child) => child.visible) : [holder];
      const ends = await Promise.all([contents[0], contents.at(-1)].map(async (node) => node?.loadExtents(progress)));
      return { contents, extents: union(ends.filter((end) => !!end)) };
    }),
  );
  const free = new Set(popups);
  for (const { contents, extents } of measured) {
    const [first] = contents;
    if (!first || !extents) continue;
    const area = translate(scaled(extents, first.scale), originOfWindow(first));
    const fit = (popup: WindowInfo): number =>
      knowsItsPlace(first, popup) || first.app.traits.itemsAreMenus
        ? areaOf(intersect(area, popup.bounds)) / Math.min(areaOf(area), areaOf(popup.bounds))
        : 1 - misfit(first, popup) / slack / 2;
    const [popup] = [...free].filter((candidate) => fit(candidate) > 0.5).sort((a, b) => fit(b) - fit(a));
    if (!popup) continue;
    free.delete(popup);
    for (const node of contents) node.placement = placementOf(node, popup);
  }
  return [...free];
}

function mayFillPopup({ nativeRole, parent, children }: Node): boolean {
  return (
    /^(menu|popup menu)$/.test(nativeRole) ||
    (nativeRole.startsWith('list') && parent?.nativeRole === 'combo box') ||
    children.some(({ nativeName }) => nativeName === 'GtkPopoverContent')
  );
}

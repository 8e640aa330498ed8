// What lies over an item of Qt Quick. Its tree is in the order of declaration, and has neither `z` nor what clips.
import { contains, intersect, type Point, type Rect } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import { Node } from './node';
import type { Reference } from './protocol';
import { isButton, isPopup } from './quick';

/** A container that has a tab bar's role and is any thicker is a view of pages. */
const thickestBar = 80;

/** The sibling of `branch` that would take a click on `node`, which is `branch` or lies in it. */
export async function quickCover(
  node: Node,
  branch: Node,
  siblings: Reference[],
  at: Point,
  progress: Progress,
): Promise<Node | undefined> {
  const { app } = branch;
  const parent = branch.parent!;
  const paths = siblings.map(([, path]) => path);
  const own = paths.indexOf(branch.path);
  const places = await Promise.all(paths.map((path) => Node.extentsOf(app, path, progress)));
  const read = async (index: number): Promise<Node | undefined> => {
    const sibling = await Node.read(app, paths[index]!, progress);
    return sibling?.is('showing') ? Object.assign(sibling, { parent }) : undefined;
  };

  // Popups come last in a window, the newest at the end.
  for (let index = paths.length - 1; index > own && !parent.parent; index--) {
    const popup = await read(index);
    if (popup?.nativeRole === 'tool tip') continue;
    if (!popup || !isPopup(popup)) break;
    if (blocks(places[index], parent.extents, places.slice(0, index))) return popup;
  }
  if (isPopup(branch)) return undefined;

  for (const [index, place] of places.entries()) {
    const sibling = index !== own && place && contains(place, at) ? await read(index) : undefined;
    if (!sibling) continue;
    const isBar = /^(tool bar|menu bar|page tab list)$/.test(sibling.nativeRole) && place!.height <= thickestBar;
    // A button tells whether it has got a press. A row may only have been scrolled there, and be cut off.
    const isOver = sibling.nativeRole === 'scroll bar' || (!isButton(node) && sibling.nativeRole !== 'list item');
    if (isBar || (index > own && isOver)) return sibling;
  }
  return undefined;
}

/** Nothing says whether a popup is modal, so each is taken to be, except a drawer with nothing under it. */
function blocks(popup: Rect | null | undefined, window: Rect | null | undefined, below: (Rect | null)[]): boolean {
  if (!popup || !window) return false;
  const isDrawer = popup.height >= window.height || popup.width >= window.width;
  return !isDrawer || below.some((other) => other && intersect(other, popup));
}

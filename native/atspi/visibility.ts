import { ancestorsOf } from '../../src/contract/accessibility';
import { areaOf, center, intersect } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Node } from './node';
import { CoordType, nullPath, type Reference } from './protocol';

/** Sets `visible` on nodes whose parents have theirs set. It makes calls only where the states leave it open. */
export async function assignVisibility(nodes: Node[], progress: Progress): Promise<void> {
  const measuring: Promise<unknown>[] = [];
  for (const node of nodes) {
    const { visibility } = node.app.traits;
    node.visible =
      node.parent?.visible !== false && (node.is('visible') || (visibility === 'showing' && node.is('showing')));
    if (!node.visible || visibility === 'state' || (visibility === 'showing' && node.is('showing'))) continue;
    // What is scrolled out of view has a place; what is not laid out has none.
    if (visibility === 'size' || ancestorsOf(node).some(({ nativeRole }) => nativeRole === 'scroll pane')) {
      measuring.push(node.loadExtents(progress).then((extents) => (node.visible = extents !== null)));
    } else {
      node.visible = false;
    }
  }
  if (measuring.length === 0) return;
  await Promise.all(measuring);
  await Promise.all(nodes.filter(mayBeFormerPage).map((node) => confirmMapped(node, progress)));
}

/** The pages of a GTK 4 stack lie on top of each other, and all that were ever shown keep their size. */
function mayBeFormerPage(node: Node): boolean {
  const { parent, extents } = node;
  if (!parent || !extents || !node.visible || node.app.traits.visibility !== 'size' || !node.states.enabled)
    return false;
  // An overlay's children overlap by design, and may let the pointer through. Stacks have few pages.
  if (parent.nativeName.includes('Overlay') || parent.children.length > 64) return false;
  return parent.children.some(
    (other) => other !== node && other.extents && areaOf(intersect(other.extents, extents)) * 2 > areaOf(extents),
  );
}

/** GTK 4 finds nothing at a point of a widget that is not mapped, not even the widget itself. */
async function confirmMapped(node: Node, progress: Progress): Promise<void> {
  const { x, y } = center(node.extents!);
  const hit = await node.call<Reference>(progress, 'Component', 'GetAccessibleAtPoint', 'iiu', x, y, CoordType.window);
  if (hit?.[1] === nullPath) node.visible = false;
}

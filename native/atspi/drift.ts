// LibreOffice draws its own widgets in a root pane within GTK 3's. From each move or resize of the window until the
// pointer next passes over that pane, it places them all as if there were no menu bar above.
import type { Point } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Node } from './node';

const asked = new WeakMap<Node, Promise<Point | undefined>>();

/** Sets and gives `drift` of a node that is `inRootPane`. */
export function loadDrift(node: Node, progress: Progress): Promise<Point | undefined> {
  return asked.getOrInsertComputed(node, () => driftOf(node, progress).then((drift) => (node.drift = drift)));
}

async function driftOf(node: Node, progress: Progress): Promise<Point | undefined> {
  const parent = node.parent!;
  if (!parent.inRootPane) {
    const [pane, holder] = await Promise.all([node.loadExtents(progress), parent.loadExtents(progress)]);
    if (!pane || !holder || pane.width !== holder.width || pane.height !== holder.height) return undefined;
    const drift = { x: holder.x - pane.x, y: holder.y - pane.y };
    return drift.x || drift.y ? drift : undefined;
  }
  const drift = await loadDrift(parent, progress);
  // GTK's own widgets among them name their toolkit, and know their places.
  const attributes = drift && (await node.call<Record<string, string>>(progress, 'Accessible', 'GetAttributes'));
  return attributes?.toolkit ? undefined : drift;
}

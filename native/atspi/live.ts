import { ancestorsOf, type LiveElement, type WalkOptions } from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import { intersect, type Rect } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Apps } from './apps';
import { loadDrift } from './drift';
import { makesItemsOnDemand, viewportOf } from './items';
import { Node } from './node';
import { placementOf, placePopups } from './surfaces';
import { assignVisibility } from './visibility';
import { Walk } from './walk';

/** Whether an ancestor cuts off what lies outside it. */
export function clips({ app, nativeRole, isScrollPane }: Node): boolean {
  // Qt makes a row's cells, and a tab bar's tabs, children of the widget that draws them.
  return app.traits.parentsClip
    ? !/^(table row|page tab|menu item)$/.test(nativeRole)
    : isScrollPane || /^(viewport|document web)$/.test(nativeRole);
}

/**
 * Reads a known element and its ancestors again, in one round trip. It reads what is inside it too, if
 * `below` asks for that or its name needs it. `undefined` if it or its window is gone.
 */
export async function reread(
  old: Node,
  below: Partial<WalkOptions> | undefined,
  windows: WindowInfo[],
  apps: Apps,
  progress: Progress,
): Promise<Node | undefined> {
  const lineage = [...ancestorsOf(old).reverse(), old];
  const chain = await Promise.all(
    lineage.map((node) => (node === old ? rereadFully(node, progress) : rereadAncestor(node, old, progress))),
  );
  for (const [index, node] of chain.entries()) {
    const { placement } = lineage[index]!;
    const window = windows.find(({ id }) => id === placement?.window.id);
    if (!node || (index === 0 && !window)) return undefined;
    chain[index - 1]?.adopt(node);
    if (window) node.placement = placementOf(node, window);
    if (index === 0) node.visible = true;
    else if (window || !placement) await assignVisibility([node], progress);
  }

  const node = chain.at(-1)!;
  if (node.inRootPane) await loadDrift(node, progress);
  const walk = new Walk(
    apps,
    { hidden: false, items: false, maxNodes: 20_000, maxDepth: node.depth + 64, ...below },
    progress,
  );
  if (below || old.dependsOnContent) await walk.expand([node]);
  const popups = windows.filter(({ kind, pid }) => kind === 'popup' && pid === node.surface?.pid);
  if (below && popups.length > 0) await placePopups([node], popups, progress);
  await walk.interpret([node]);
  return node;
}

export function hasNoViewport(node: Node): boolean {
  return Boolean(node.app.traits.itemsHideOutOfView) && makesItemsOnDemand(node);
}

export function withView(node: Node): LiveElement {
  const cutters = node.containers.filter(clips).flatMap(({ bounds }) => bounds ?? []);
  const edges = [...cutters, ...(node.surface ? [node.surface.bounds] : [])];
  return { node, inView: edges.reduce<Rect | undefined>((view, edge) => view && intersect(view, edge), node.bounds) };
}

async function rereadFully(old: Node, progress: Progress): Promise<Node | undefined> {
  const probe = blank(old, old.nativeStates);
  const [node, extents] = await Promise.all([Node.read(old.app, old.path, progress), probe.loadExtents(progress)]);
  return (
    node && Object.assign(node, { extents, hasSize: probe.hasSize, faces: old.faces, description: old.description })
  );
}

/** An ancestor keeps its role and name. Its state may hide the element, and its extents may cut it off or place it. */
async function rereadAncestor(old: Node, element: Node, progress: Progress): Promise<Node | undefined> {
  const measured = clips(old) || old.placement || old.app.traits.coordinates === 'window';
  const isHeader = element.parent === old && element.role.endsWith('header');
  const [states, extents] = await Promise.all([
    old.call<number[]>(progress, 'Accessible', 'GetState'),
    !measured
      ? undefined
      : hasNoViewport(old) && !isHeader
        ? viewportOf(old, progress)
        : blank(old, old.nativeStates).loadExtents(progress),
  ]);
  const node =
    states &&
    Object.assign(blank(old, states), { extents, role: old.role, alias: old.alias, name: old.name, faces: old.faces });
  return node?.is('defunct') ? undefined : node;
}

function blank({ app, path, nativeRole, nativeName }: Node, states: number[]): Node {
  return new Node(app, path, nativeRole, nativeName, states);
}

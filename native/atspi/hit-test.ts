import { ancestorsOf } from '../../src/contract/accessibility';
import { contains, type Point } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { App } from './app';
import type { Apps } from './apps';
import { Node } from './node';
import { nullPath, type Reference } from './protocol';
import { quickCover } from './quick-covers';
import { isOverlay } from './visibility';
import { interpretOffline } from './walk';

const deepest = 64;

/** The element of the same window that would take a click at `point` in place of `node`. */
export async function obstacleAt(node: Node, point: Point, apps: Apps, progress: Progress): Promise<Node | undefined> {
  const { hitTest, pageInPixels } = node.app.traits;
  const at = node.toNative(point, pageInPixels ? 1 : node.scale);
  const obstacle = hitTest === 'native' ? await askApp(node, at, apps, progress) : await byGeometry(node, at, progress);
  if (obstacle && !obstacle.name) interpretOffline([obstacle]);
  return obstacle;
}

/** The page that is asked what lies over a node. A browser's own controls have none. */
function pageOf(node: Node): Node | undefined {
  const { app } = node;
  return [node, ...node.containers].findLast((each) => each.app === app && each.nativeRole === 'document web');
}

async function askApp(node: Node, at: Point, apps: Apps, progress: Progress): Promise<Node | undefined> {
  const { app } = node;
  const { web, hitTestLagMs } = app.traits;
  // Popups that a page opens are drawn by the browser, which finds nothing in them. Nothing can cover their items.
  if (web && node.surface?.kind === 'popup') return undefined;
  const page = pageOf(node);
  const start = page ?? node.containers.findLast((container) => container.app === app);
  if (!start) return undefined;

  const ask = (point: Point): Promise<string | undefined> => hitBelow(start, node, point, progress);
  const late = page && hitTestLagMs;
  const look = async (): Promise<Node | undefined> => {
    const hit = await ask(at);
    // GTK 4 also answers with nothing where it finds an inner part, such as the text of an entry.
    if (hit === nullPath) return byGeometry(node, at, progress);
    const obstacle = hit === undefined ? undefined : await judge(hit, start, node, apps, progress);
    if (late) app.lateHits.note(node, hit, obstacle !== undefined);
    return obstacle;
  };
  const mixed = late && (await app.lateHits.settle(node, at, ask, late, progress));
  const obstacle = await look();
  return obstacle && mixed ? progress.pause(late).then(look) : obstacle;
}

/** The path of the innermost element at a point, or of `node` on the way there. `undefined` if another app draws it. */
async function hitBelow(start: Node, node: Node, at: Point, progress: Progress): Promise<string | undefined> {
  const { app } = node;
  let hit = start.path;
  for (let depth = 0; depth < deepest && hit !== node.path; depth++) {
    const next = await app.hitIn(progress, hit, at);
    if (depth === 0 && next?.[1] === nullPath && !app.traits.web) return nullPath;
    if (!next || next[1] === nullPath || next[1] === hit) break;
    if (next[0] !== app.name) return undefined;
    hit = next[1];
  }
  return hit;
}

async function judge(hit: string, start: Node, node: Node, apps: Apps, progress: Progress): Promise<Node | undefined> {
  const { app } = node;
  if (hit === node.path) return undefined;
  const container = node.containers.find((each) => each.app === app && each.path === hit);
  // Text and pictures pass clicks on to what they are drawn in, and a label to its control. Anything else that the hit falls through is not there.
  const passesOn = /^(text|img|generic)$/.test(node.role) || container?.nativeRole === 'label';
  if (container) return passesOn && container !== start ? undefined : container;
  if (await isInside(app, hit, node, progress)) return undefined;
  const obstacle = await Node.read(apps.named(app.name), hit, progress);
  return obstacle && Object.assign(obstacle, { parent: start });
}

async function isInside(app: App, path: string, node: Node, progress: Progress): Promise<boolean> {
  const above = new Set(ancestorsOf(node).map((ancestor) => ancestor.path));
  for (
    let depth = 0, at: string | undefined = path;
    depth < deepest && at && at !== nullPath && !above.has(at);
    depth++
  ) {
    if (at === node.path) return true;
    at = (await app.get<Reference>(progress, at, 'Accessible', 'Parent'))?.[1];
  }
  return false;
}

async function byGeometry(node: Node, at: Point, progress: Progress): Promise<Node | undefined> {
  const lineage = [node, ...node.containers];
  const found = await Promise.all(
    node.containers.map(async (parent, index) => {
      // Rows, cells and menu items never overlap, and there may be thousands.
      if (/^(table|tree|list|menu|popup menu)/.test(parent.nativeRole)) return [];
      const children = (await parent.call<Reference[]>(progress, 'Accessible', 'GetChildren')) ?? [];
      if (parent.app.traits.quick) return quickCover(node, lineage[index]!, children, at, progress);
      const rivals = rivalsOf(lineage[index]!, children).filter(([bus]) => bus === parent.app.name);
      return Promise.all(rivals.map(([, path]) => coverAt(parent, path, at, progress)));
    }),
  );
  return found.flat().find((cover) => cover !== undefined);
}

/** The siblings that may lie over a node. Of two children that overlap, the later is mostly on top. */
function rivalsOf(node: Node, siblings: Reference[]): Reference[] {
  const position = siblings.findIndex(([, path]) => path === node.path);
  if (position < 0) return [];
  const isSubwindow = node.nativeRole === 'frame' && node.parent?.nativeRole === 'layered pane';
  if (isSubwindow && node.app.traits.unstackedSubwindows)
    return node.is('focused') ? [] : siblings.toSpliced(position, 1);
  return siblings.slice(position + 1);
}

async function coverAt(parent: Node, path: string, at: Point, progress: Progress): Promise<Node | undefined> {
  const extents = await Node.extentsOf(parent.app, path, progress);
  // A GTK 3 popover is a child of its window, and while a modal one is open, a click elsewhere only closes it.
  if (!extents || (!contains(extents, at) && parent.parent)) return undefined;
  const sibling = await Node.read(parent.app, path, progress);
  const shown = parent.app.traits.visibility === 'size' ? isOverlay(parent) : sibling?.is('showing');
  if (!sibling || !shown || /^(menu|popup menu)$/.test(sibling.nativeRole)) return undefined;
  return contains(extents, at) || sibling.is('modal') ? Object.assign(sibling, { parent }) : undefined;
}

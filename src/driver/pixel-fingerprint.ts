import type { WindowInfo } from '../contract/backend';
import { contains, type Point, translate } from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import type { Call } from './call';
import { isField } from './content';
import { nameOf } from './elements';
import { assertSame, elementChanged, reread, sameValue } from './live-element';
import type { WindowTarget } from './targets';

/** Refuses a point that was read from a snapshot, if what stood there then is not what stands there now. */
export async function checkFingerprint(
  call: Call,
  { app, window }: WindowTarget,
  surface: WindowInfo,
  point: Point,
  snapshotId: string | null | undefined,
): Promise<void> {
  const { observations, actedOn } = call.client;
  const snapshot =
    snapshotId === undefined
      ? observations.latestOf(window.id)
      : snapshotId === null
        ? undefined
        : observations.byId(snapshotId);
  // A snapshot of an app that has gone says nothing of a new window that has its id.
  if (!snapshot || (snapshotId === undefined && snapshot.app !== app)) return;
  if (snapshot.windowId !== window.id) {
    throw new Refusal(
      'token_mismatch',
      `That snapshot is of window ${snapshot.windowId}, not ${window.id}. Give its own window.`,
    );
  }
  const shown = snapshot.nodes.filter((node) => node.surface?.id === surface.id);
  const then = shown[0]?.surface?.bounds;
  // A popup that has opened since is a surface of its own, which the snapshot says nothing of.
  if (!then) return;

  // The window may have moved, and the point with it.
  const pointThen = translate(point, { x: then.x - surface.bounds.x, y: then.y - surface.bounds.y });
  const there = shown.filter(({ bounds }) => bounds && contains(bounds, pointThen));
  const meaningful = there.findLast(
    ({ role, name, parent }) => parent && role !== 'generic' && (role !== 'text' || name !== parent.name),
  );
  if (!meaningful) return;
  const live = await reread(call, meaningful);
  // A label that only reports something may change its words without changing what a click there does.
  const { node } = meaningful.role === 'text' && live ? live : assertSame(meaningful, live);
  if (!node.bounds || !contains(node.bounds, point))
    throw elementChanged(meaningful, 'at that point is no longer there');
  const obstacle = node.states.enabled ? await call.accessibility.obstacle(node, point, call.progress) : undefined;
  if (obstacle && !there.some(({ ref }) => ref === obstacle.ref))
    throw elementChanged(meaningful, `is now under the ${nameOf(obstacle)}`);
  if (actedOn.has(snapshot)) return;
  await call.accessibility.load([node], ['text', 'value'], call.progress);
  const comparable = isField(node) || node.children.length === meaningful.children.length;
  if (comparable && !sameValue(node, meaningful))
    throw elementChanged(meaningful, 'at that point has another value now');
}

// Scrolls panes with real input.
import { ancestorsOf, type AxNode, flatten } from '../contract/accessibility';
import type { Direction } from '../contract/backend';
import { center, contains, intersect, type Point, type Rect, sameRect, translate } from '../contract/geometry';
import type { Aiming, PointSpot } from './aim';
import type { Call, DeliveryMode } from './call';
import { sendInput } from './dispatch';
import { flickTo, loneNotchPixels } from './flicks';
import type { Hands } from './hands';
import { type Live, reread } from './live-element';
import type { ElementTarget } from './targets';

type Axis = 'x' | 'y';
const sizeOn = { x: 'width', y: 'height' } as const;
const directions = { x: ['left', 'right'], y: ['up', 'down'] } as const;
const mostRounds = 8;
/** How far a scroll bar may be from its pane, and how far into the bar its arrow is. */
const [barGap, arrowInset] = [24, 6];

export function takesWheel({ role }: AxNode): boolean {
  return /^(slider|spinbutton|combobox|scrollbar)$/.test(role);
}

/** The wheel goes to whatever is innermost under the pointer, so it must be turned clear of what else would take it. */
export async function wheelPlaceIn(call: Call, pane: AxNode, axis: Axis): Promise<(area: Rect) => Point> {
  const { accessibility, progress } = call;
  const { windows } = await call.driver.scene();
  const whole = await accessibility.subtree(pane, windows, progress, { hidden: false, items: false, maxNodes: 500 });
  const inside = flatten(whole?.children ?? []);
  const scrolls = await Promise.all(
    inside.map(
      async (inner) =>
        (inner.children.length > 0 || inner.handling !== undefined) &&
        (await accessibility.scrollRange(inner, axis, windows, progress)) !== undefined,
    ),
  );
  const rivals = inside.filter((inner, index) => takesWheel(inner) || scrolls[index]);
  await accessibility.load(rivals, ['bounds'], progress);
  // What is inside a rival may reach over all of the pane, and yet be cut off by that rival.
  const outermost = rivals.filter((rival) => !ancestorsOf(rival).some((around) => rivals.includes(around)));
  const clearOf = (nodes: AxNode[], area: Rect): Point | undefined =>
    pointsOf(area).find((point) => !nodes.some(({ bounds }) => bounds && contains(bounds, point)));
  return (area) => clearOf(rivals, area) ?? clearOf(outermost, area) ?? center(area);
}

/** A grid over an area, from its middle outwards. */
function pointsOf({ x, y, width, height }: Rect): Point[] {
  const shares = [0.5, 0.3, 0.7, 0.15, 0.85, 0.03];
  return shares.flatMap((across) =>
    shares.map((down) => ({ x: Math.floor(x + width * across), y: Math.floor(y + height * down) })),
  );
}

interface Revealing {
  /** The point to bring into view, from the element's corner. Without it, any fair part of the element will do. */
  position?: Point | undefined;
  /** It is to come into the middle half of the pane, since bars may lie over the rest. */
  clearOfEdges?: boolean;
  delivery_mode?: DeliveryMode | undefined;
  aim: (call: Call, target: ElementTarget, aiming: Aiming) => Promise<PointSpot>;
}

/** Scrolls the panes around an element, innermost first, for a toolkit that does not. Gives whether anything moved. */
export async function revealByInput(call: Call, target: ElementTarget, live: Live, how: Revealing): Promise<boolean> {
  const { node, scene } = live;
  if (!node.bounds || call.client.held.buttons.size > 0) return false;
  const panes = ancestorsOf(node).filter(({ surface }) => surface?.id === node.surface?.id);
  const { bounds: own } = node;
  const whole = sameRect(live.inView, own) && panes.every(({ bounds = own }) => sameRect(intersect(bounds, own), own));
  if (whole && !how.clearOfEdges) return false;
  let moved = false;
  for (const pane of panes) {
    for (const axis of ['y', 'x'] as const) {
      const range = await call.accessibility.scrollRange(pane, axis, scene.windows, call.progress);
      if (range && range.max > range.min && !(moved && pane.flicks))
        moved = (await revealIn(call, { ...target, node }, pane, axis, how)) || moved;
    }
  }
  return moved;
}

type Nudge = (direction: Direction, times: number) => Promise<void>;

/** The wheel over the pane; over its scroll bar, since not every pane binds it; then finer means, for what a notch jumps. */
async function nudgesOf(call: Call, target: ElementTarget, pane: AxNode, axis: Axis, how: Revealing): Promise<Nudge[]> {
  const { delivery_mode } = how;
  const size = sizeOn[axis];
  const isBack = (direction: Direction): boolean => direction === directions[axis][0];
  const at = async (
    node: AxNode,
    aiming: Aiming,
    body: (hands: Hands, point: Point) => Promise<void>,
  ): Promise<void> => {
    const spot = await how.aim(call, { ...target, node }, { ...aiming, delivery_mode });
    await sendInput(call, [spot], { delivery_mode }, (hands) => body(hands, spot.point));
  };
  const wheelOver =
    (node: AxNode, pick: Aiming['pick']): Nudge =>
    (direction, times) =>
      at(node, { pick }, async (hands, point) => {
        hands.move(point);
        for (let notch = 0; notch < times; notch++) hands.wheel(direction);
      });
  const place = await wheelPlaceIn(call, pane, axis);
  if (pane.flicks) {
    // What really scrolls is not in the tree, and may be one of several in the pane.
    const lane = (area: Rect): Rect => ({ ...target.node.bounds!, [axis]: area[axis], [size]: area[size] });
    return [wheelOver(pane, (area) => place(intersect(area, lane(area)) ?? area))];
  }
  const nudges = [wheelOver(pane, place)];

  const bar = await barOf(call, pane, axis);
  if (bar?.bounds) {
    const own = { ...bar.bounds, x: 0, y: 0 };
    nudges.push(wheelOver(bar, center), (direction, times) => {
      const position = { ...center(own), [axis]: isBack(direction) ? arrowInset : own[size] - arrowInset };
      return at(bar, { position }, (hands, point) => hands.click(point, 'left', times));
    });
  }
  const gain = pane.handling?.panGain;
  if (gain) {
    const pixels = Math.ceil(target.node.bounds![size] / gain);
    nudges.push((direction, times) =>
      at(pane, {}, async (hands, point) => {
        hands.move(point);
        hands.button('middle', true);
        hands.move({ ...point, [axis]: point[axis] + (isBack(direction) ? 1 : -1) * pixels * times });
        hands.button('middle', false);
      }),
    );
  }
  return nudges;
}

async function revealIn(call: Call, target: ElementTarget, pane: AxNode, axis: Axis, how: Revealing): Promise<boolean> {
  const measure = (): Promise<number> => distanceToView(call, target.node, pane, axis, how);
  let distance = await measure();
  if (distance === 0) return false;
  const nudges = await nudgesOf(call, target, pane, axis, how);
  if (pane.flicks) {
    const flick = (way: 0 | 1, times: number): Promise<void> => nudges[0]!(directions[axis][way], times);
    return flickTo(call, flick, () => distanceToView(call, target.node, pane, axis, { ...how, clearOfEdges: true }));
  }
  let moved = false;
  for (const nudge of nudges) {
    // The first nudge shows how far one goes.
    for (let round = 0, stride = Infinity; distance !== 0 && round < mostRounds; round++) {
      const times = Math.max(1, Math.floor(Math.abs(distance) / stride));
      await nudge(directions[axis][distance < 0 ? 0 : 1], times);
      await call.catchUp(target.app);
      const before = distance;
      distance = await measure();
      if (distance === before) break;
      moved = true;
      // One nudge has jumped over it.
      if (times === 1 && distance * before < 0) break;
      stride = Math.abs(before - distance) / times;
    }
  }
  return moved;
}

/** How far the pane must scroll for the element's middle to be at its own; 0 if the element shows well enough. */
async function distanceToView(
  call: Call,
  node: AxNode,
  pane: AxNode,
  axis: Axis,
  { position, clearOfEdges }: Revealing,
): Promise<number> {
  const fresh = (await reread(call, node))?.node;
  const chain = fresh ? ancestorsOf(fresh) : [];
  const around = chain.slice(0, chain.findIndex(({ ref }) => ref === pane.ref) + 1);
  await call.accessibility.load(around, ['bounds'], call.progress);
  // Rows show in their group, below the headings.
  const view = (around.find(({ role }) => role === 'rowgroup' && around.at(-2)?.role === role) ?? around.at(-1))
    ?.bounds;
  if (!fresh?.bounds || !view) return 0;
  const goal = position ? { ...translate(position, fresh.bounds), width: 1, height: 1 } : fresh.bounds;
  const size = sizeOn[axis];
  const shown = Math.min(goal[axis] + goal[size], view[axis] + view[size]) - Math.max(goal[axis], view[axis]);
  const distance = center(goal)[axis] - center(view)[axis];
  const enough = clearOfEdges
    ? Math.abs(distance) <= Math.max(view[size] / 4, loneNotchPixels / 2)
    : shown >= Math.min(goal[size], view[size]) / 2;
  return enough ? 0 : distance;
}

/** The scroll bar that runs along a side of the pane. */
async function barOf(call: Call, pane: AxNode, axis: Axis): Promise<AxNode | undefined> {
  const bars = flatten([pane.parent?.parent ?? pane.parent ?? pane]).filter(({ role }) => role === 'scrollbar');
  await call.accessibility.load([pane, ...bars], ['bounds'], call.progress);
  if (!pane.bounds) return undefined;
  const across = axis === 'x' ? 'y' : 'x';
  const edge = pane.bounds[across] + pane.bounds[sizeOn[across]];
  // The far side first: a bar on the near side is more likely a neighbour's.
  const strips = [edge, pane.bounds[across] - barGap].map((at) => ({
    ...pane.bounds!,
    [across]: at,
    [sizeOn[across]]: barGap,
  }));
  return strips.flatMap((strip) =>
    bars.filter(({ bounds }) => bounds && bounds[sizeOn[axis]] > bounds[sizeOn[across]] && intersect(bounds, strip)),
  )[0];
}

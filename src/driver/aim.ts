// Works out where input is to go, and checks that it would arrive there.
import { ancestorsOf, type AxNode } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import {
  center,
  contains,
  intersect,
  middleOf,
  type Point,
  type Rect,
  sameRect,
  translate,
} from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import type { Call, DeliveryMode } from './call';
import { planDelivery, sendInput } from './dispatch';
import { nameOf } from './elements';
import {
  assertEnabled,
  assertNotBlocked,
  assertSame,
  assertVisible,
  blockedBy,
  type Live,
  readLive,
  reread,
} from './live-element';
import { revealByInput } from './panes';
import { checkFingerprint } from './pixel-fingerprint';
import { pressCheck } from './press-check';
import { type ElementTarget, resolveElement, resolveWindow, type WindowTarget } from './targets';
import type { TargetArguments } from './tool';

/** The last check holds up other apps' input, so it does not wait long. */
const lastCheckMs = 2000;

export interface Spot {
  /** Absent for input aimed at no window. */
  target?: WindowTarget;
  /** The window or popup that must be under `point`. */
  surface?: WindowInfo;
  point?: Point;
  node?: AxNode;
  /** It goes out whatever is in the way, and activates nothing. */
  unchecked?: boolean;
  /** The last check, made in one step with the input. `disturbed` says that something has happened since the first. */
  confirm?(disturbed: boolean): Promise<void>;
  /** Refuses unless the element says that the button went down on it. */
  confirmPress?: (() => Promise<void>) | undefined;
}

export interface PointSpot extends Spot {
  point: Point;
}

export interface Aiming {
  /** From the element's corner. */
  position?: Point | undefined;
  /** Skips the checks that the element is enabled, still and uncovered. */
  force?: boolean | undefined;
  /** A button will go down there: the element must be enabled, and the press must not merge with the last. */
  press?: boolean;
  /** With no place given, it stays where this client last put it. */
  orInPlace?: boolean;
  /** Picks the point, given the part of the element that is in view. */
  pick?: (area: Rect) => Point;
  /** Of the wheel, where that has to bring the element into view. */
  delivery_mode?: DeliveryMode | undefined;
}

/** The place that a pointer tool's arguments name: an element, a point of a window, or a point of the screen. */
export async function aimPointer(call: Call, args: TargetArguments & Aiming, aiming: Aiming = {}): Promise<PointSpot> {
  const { x, y, element_token, scope } = args;
  if ((x === undefined) !== (y === undefined)) throw new Refusal('invalid_arguments', 'Give both x and y, or neither.');
  const position = x === undefined || y === undefined ? undefined : { x: Math.floor(x), y: Math.floor(y) };
  if (scope === 'desktop') return aimAtScreen(call, args, position ?? (await call.backend.input.pointer()));
  if (element_token !== undefined) {
    return aimAtElement(call, await resolveElement(call, { ...args, element_token }), {
      position,
      force: args.force,
      delivery_mode: args.delivery_mode,
      ...aiming,
    });
  }
  const target = await resolveWindow(call, args);
  if (position) return aimAtPixel(call, target, position, args.snapshot_id);
  const { pointer } = call.client;
  const { bounds } = target.window;
  if (aiming.orInPlace && pointer)
    return aimAtPixel(call, target, translate(pointer, { x: -bounds.x, y: -bounds.y }), null);
  throw new Refusal('invalid_arguments', 'The pointer has nowhere to go. Give element_token, or x and y.');
}

export function assertUnbound({ pid, window_id, element_token, delivery_mode }: TargetArguments): void {
  if (pid !== undefined || window_id !== undefined || element_token !== undefined) {
    throw new Refusal(
      'invalid_arguments',
      'Scope "desktop" is aimed at no window. Leave out pid, window_id and element_token.',
    );
  }
  if (delivery_mode === 'background') {
    throw new Refusal(
      'background_unavailable',
      'Input that is aimed at no window always goes in the foreground. Aim it at a window.',
    );
  }
}

function aimAtScreen(call: Call, args: TargetArguments, point: Point): PointSpot {
  assertUnbound(args);
  const { width, height } = call.backend.windows.screen;
  if (contains({ x: 0, y: 0, width, height }, point)) return { point };
  throw new Refusal(
    'invalid_arguments',
    `The point (${point.x}, ${point.y}) is outside the screen, which is ${width}×${height}.`,
  );
}

/** The window in which this client holds something down, if it is still there. Nothing is checked. */
export async function aimAtHolder(call: Call): Promise<Spot> {
  const scene = await call.driver.scene();
  const window = scene.find(call.client.holding?.window?.id);
  return window ? { target: { app: scene.appOf(window), window, scene }, surface: window, unchecked: true } : {};
}

/** Keys go to a window, which must be able to take them. */
export async function aimAtWindow(call: Call, target: WindowTarget): Promise<Spot> {
  await call.catchUp(target.app, target.window);
  const scene = await call.driver.scene();
  const window = scene.require(target.window.id);
  scene.assertOnScreen(window);
  assertNotBlocked(scene, target);
  return { target: { ...target, window, scene }, surface: window };
}

async function aimAtPixel(
  call: Call,
  given: WindowTarget,
  position: Point,
  snapshot: string | null | undefined,
): Promise<PointSpot> {
  const target = (await aimAtWindow(call, given)).target!;
  const { window, scene } = target;
  const point = translate(position, window.bounds);
  const surface = scene.popupsOf(window).findLast(({ frame }) => contains(frame, point)) ?? window;
  const where = `The point (${position.x}, ${position.y})`;
  // A drag may leave its window.
  if (!contains(surface.bounds, point) && call.client.held.buttons.size === 0) {
    const { width, height } = window.bounds;
    throw new Refusal(
      'invalid_arguments',
      `${where} is outside the window, which is ${width}×${height}. Measure from the window's corner.`,
    );
  }
  if (!contains(scene.screen, point))
    throw new Refusal('window_not_visible', `${where} of the window is off the screen. Move the window first.`);
  const check = (): Promise<void> => checkFingerprint(call, target, surface, point, snapshot);
  await check();
  return { target, surface, point, confirm: async (disturbed) => (disturbed ? check() : undefined) };
}

export async function aimAtElement(call: Call, target: ElementTarget, aiming: Aiming): Promise<PointSpot> {
  const { force, press } = aiming;
  const check = (live: Live): Live => {
    live.scene.assertOnScreen(live.scene.require(target.window.id));
    assertVisible(live);
    if (press && !force) assertEnabled(live);
    if (!force) assertNotBlocked(live.scene, target);
    return live;
  };
  const obstacleAt = async (
    { node }: Live,
    at: Point | undefined,
    progress = call.progress,
  ): Promise<AxNode | undefined> =>
    // A disabled widget is transparent to some toolkits' hit tests.
    at && !force && node.states.enabled ? call.accessibility.obstacle(node, at, progress) : undefined;

  const lookAt = async (given: Live): Promise<[Live, Point | undefined, AxNode | undefined]> => {
    const at = pointIn(call, check(given), aiming);
    return [given, at, await obstacleAt(given, at)];
  };
  const readAgain = async ({ node }: Live): Promise<Live> => assertSame(node, await reread(call, node));

  let [live, point, obstacle] = await lookAt(await readLive(call, target));
  const middleInView = live.inView && live.node.bounds && contains(live.inView, center(live.node.bounds));
  const underBar = Boolean(live.node.flicks) && /bar$|^tablist$/.test(obstacle?.role ?? '');
  if (
    (!point || obstacle || !middleInView) &&
    ((await call.accessibility.scrollIntoView(live.node, live.scene.windows, call.progress)) ||
      ((!obstacle || underBar) && (await asPreparation(call, () => reveal(call, target, live, aiming, underBar)))))
  )
    [live, point, obstacle] = await lookAt(await readAgain(live));
  // A page reports late where its elements have gone. What was hit may only have taken this one's old place.
  const since = obstacle && (await readAgain(live));
  if (since && !sameRect(since.node.bounds, live.node.bounds)) [live, point, obstacle] = await lookAt(since);
  const { node, scene } = live;
  if (!point) throw outOfView(live);
  if (obstacle) throw obscured(node, obstacle);

  const [bounds, surface, at] = [node.bounds!, node.surface!, point];
  call.aimed.frame = bounds;
  call.element = { ref: node.ref, frame: bounds };
  // What moves is painted whole. Paint at its edge alone is a neighbour's shadow or focus ring.
  const sincePainted = call.backend.windows.sincePainted(surface, middleOf(live.inView ?? bounds));
  const doubtMs = force ? 0 : call.driver.stillness.doubtMs(node.ref, bounds, live.time, sincePainted);
  if (doubtMs > 0) await call.progress.pause(doubtMs);
  const seen = call.backend.changes.count;
  const confirm = async (disturbed: boolean): Promise<void> => {
    const progress = call.progress.within(lastCheckMs);
    const now = check(assertSame(node, await reread(call, node, progress)));
    if (!sameRect(now.node.bounds, bounds)) {
      throw new Refusal('element_unstable', `The ${nameOf(node)} is moving. Try again when it has come to rest.`);
    }
    const late =
      disturbed || doubtMs > 0 || call.backend.changes.count !== seen ? await obstacleAt(now, at, progress) : undefined;
    if (late) throw obscured(node, late);
  };
  const confirmPress = force || aiming.position ? undefined : pressCheck(call, target.window, node);
  return { target: { ...target, scene }, surface, point, node, confirm, confirmPress };
}

/** Brings an element into view with the wheel. Gives whether anything moved. */
export function reveal(
  call: Call,
  target: ElementTarget,
  live: Live,
  { position, delivery_mode }: Aiming,
  clearOfEdges = false,
): Promise<boolean> {
  if (live.node.role === 'cell' && !live.node.bounds) return revealCell(call, target, live.node, delivery_mode);
  return revealByInput(call, target, live, { position, clearOfEdges, delivery_mode, aim: aimAtElement });
}

/** A sheet gives no place for a cell out of view. It follows its cursor, once that has been moved by keys. */
async function revealCell(
  call: Call,
  target: ElementTarget,
  cell: AxNode,
  delivery_mode: DeliveryMode | undefined,
): Promise<boolean> {
  const quietly = planDelivery(call, delivery_mode).order[0] === 'background';
  let moved = false;
  await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode }, async (hands) => {
    moved = await call.accessibility.focus(cell, quietly, call.progress);
    if (moved) await hands.type(['ArrowDown', 'ArrowUp']);
  });
  await call.catchUp(target.app);
  return moved;
}

/** Scrolling to an element is safe to repeat, so it does not count as the action's having been sent. */
async function asPreparation<T>(call: Call, step: () => Promise<T>): Promise<T> {
  const before = { ...call.outcome };
  return step().finally(() => Object.assign(call.outcome, before));
}

function pointIn(
  call: Call,
  { node, inView, scene }: Live,
  { position = node.grip, press, pick }: Aiming,
): Point | undefined {
  const area = inView && intersect(inView, scene.screen);
  if (!position) {
    const wanted = area && (pick ?? center)(area);
    return area && press ? call.driver.clicks.placeIn(area, wanted) : wanted;
  }
  if (node.bounds && !contains(node.bounds, translate(position, node.bounds))) {
    const { width, height } = node.bounds;
    throw new Refusal(
      'invalid_arguments',
      `The point (${position.x}, ${position.y}) is outside the ${nameOf(node)}, which is ${width}×${height}.`,
    );
  }
  const point = node.bounds && translate(position, node.bounds);
  return area && point && contains(area, point) ? point : undefined;
}

function outOfView({ node, inView }: Live): Refusal {
  const why = !node.bounds
    ? 'has no size'
    : inView
      ? 'is off the screen. Move its window, or raise desktopSize'
      : 'is out of view, and scrolling did not bring it in';
  return new Refusal(inView ? 'window_not_visible' : 'element_not_visible', `The ${nameOf(node)} ${why}.`);
}

export function obscured(node: AxNode, obstacle: AxNode): Refusal {
  if (!obstacle.parent && obstacle.surface?.id !== node.surface?.id)
    return blockedBy(obstacle.name, node.surface?.title ?? '');
  const what = ancestorsOf(node).some(({ ref }) => ref === obstacle.ref)
    ? `Something in the ${nameOf(obstacle)}`
    : nameOf(obstacle) === 'generic'
      ? 'A popover or overlay'
      : `The ${nameOf(obstacle)}`;
  return new Refusal(
    'element_obscured',
    `${what} covers the ${nameOf(node)} and intercepts pointer events. Dismiss it first.`,
  );
}

// The one path by which real input leaves the driver.
import type { Delivery, WindowInfo } from '../contract/backend';
import { contains, sameRect } from '../contract/geometry';
import { Progress } from '../contract/progress';
import { isRefusal, Refusal } from '../contract/refusal';
import { Undo } from '../contract/undo';
import type { Spot } from './aim';
import type { Call, Client, DeliveryMode } from './call';
import type { Driver } from './driver';
import { activate, returnFocusLater, takeForeground } from './foreground';
import { Hands } from './hands';
import { isTopLevel, type Scene, titleOf } from './scene';

export interface Sending {
  delivery_mode?: DeliveryMode | undefined;
  /** A button goes down at the first spot, and must not merge with an earlier click. */
  separate?: boolean;
  /** How many presses the app is to count there. */
  count?: number;
  /** Makes every check, and sends nothing. */
  trial?: boolean | undefined;
}

/** The deliveries to try, in order, and whether the focus is given back after the foreground. */
export function planDelivery(
  { driver, client, backend }: Call,
  mode: DeliveryMode | undefined,
): { order: Delivery[]; giveBack: boolean } {
  const asked = mode ?? client.delivery;
  // What is held down must be moved and released by the same seat.
  if (client.holding && (asked === 'auto' || mode === undefined))
    return { order: [client.holding.delivery], giveBack: asked !== 'auto' || driver.mayDisturb };
  if (asked !== 'auto') return { order: [asked], giveBack: true };
  if (!driver.mayDisturb) return { order: ['foreground'], giveBack: false };
  return {
    order: backend.input.deliveries.includes('background') ? ['background', 'foreground'] : ['foreground'],
    giveBack: true,
  };
}

/** Makes the last checks of `spots`, and runs `body` with hands on the chosen seat. The keys go to the first spot's window. */
export async function sendInput(
  call: Call,
  spots: Spot[],
  sending: Sending,
  body: (hands: Hands) => Promise<void>,
): Promise<void> {
  const { driver, progress } = call;
  const first = spots[0]!;
  const { order, giveBack } = first.target
    ? planDelivery(call, sending.delivery_mode)
    : { order: [call.client.holding?.delivery ?? 'foreground'], giveBack: false };
  const gesturesBefore = driver.gestures;
  const delayMs = sending.separate && first.point ? driver.clicks.delayAt(first.point, sending.count) : 0;
  if (delayMs > 0) await progress.pause(delayMs);
  if (!sending.trial) await call.announce();

  const busy = (): never => {
    throw new Refusal(
      'app_not_responding',
      'Another action kept the keyboard and pointer until the time ran out. Raise the timeout.',
    );
  };
  await driver.inputLock.runWithin(call.progress, busy, async () => {
    const disturbed = delayMs > 0 || driver.gestures !== gesturesBefore;
    for (const [index, delivery] of order.entries()) {
      const sentBefore = call.outcome.sent;
      try {
        return await deliver(call, spots, { delivery, giveBack, disturbed, ...sending }, body);
      } catch (error) {
        const nothingSent = call.outcome.sent === sentBefore && sentBefore !== 'unknown';
        if (!isRefusal(error, 'background_unavailable') || !nothingSent || index === order.length - 1) throw error;
      }
    }
  });
}

interface Delivering extends Sending {
  delivery: Delivery;
  giveBack: boolean;
  disturbed: boolean;
}

async function deliver(
  call: Call,
  spots: Spot[],
  how: Delivering,
  body: (hands: Hands) => Promise<void>,
): Promise<void> {
  const { driver, client, backend } = call;
  const { delivery } = how;
  if (!backend.input.deliveries.includes(delivery) || (client.holding && client.holding.delivery !== delivery)) {
    const why = client.holding
      ? `Keys or buttons are held down in the ${client.holding.delivery}. Release them first`
      : 'This desktop has no second seat, so only accessibility actions can. Use the delivery auto or foreground';
    throw new Refusal('background_unavailable', `This input cannot go in the ${delivery}. ${why}.`);
  }
  const window = spots[0]!.target?.window;
  const undo = new Undo();
  await undo.unlessFails(async () => {
    const changed = delivery === 'foreground' && (await prepareForeground(call, spots, how, undo));
    await Promise.all(spots.map(async (spot) => spot.confirm?.(how.disturbed || changed)));
    const scene = await driver.scene();
    const coversIn = async (now: Scene): Promise<WindowInfo[]> =>
      (await Promise.all(spots.map((spot) => checkWayIsClear(call, now, spot, delivery)))).flat();
    const covers = await coversIn(scene);
    call.progress.throwIfAborted();
    if (how.trial) return;

    driver.gestures++;
    const targets = spots.flatMap(({ target }) => scene.find(target?.window.id) ?? []);
    const gesture = await backend.input.begin({ delivery, targets, covers: [...new Set(covers)] }, call.progress);
    const checkWindows = async (): Promise<void> => {
      const now = await driver.scene();
      if (now !== scene) await coversIn(now);
    };
    const hands = new Hands(call, gesture, delivery, window, checkWindows, spots[0]!.confirmPress);
    undo.add(() => noteInput(call, scene, spots, hands));
    undo.add(() => gesture.finish());
    undo.add(() => gesture.flush());
    undo.add(() => hands.release());
    await body(hands);
  });
  await undo.run();
  if (call.outcome.sent === 'unknown') call.outcome.sent = true;
}

/** Gives whether any window changed its place or its focus. */
async function prepareForeground(
  call: Call,
  spots: Spot[],
  { giveBack, separate }: Delivering,
  undo: Undo,
): Promise<boolean> {
  const [first, ...others] = spots as [Spot, ...Spot[]];
  // In the middle of a drag, activating a window would end it.
  if (call.client.held.buttons.size > 0 || first.unchecked) {
    if (first.target && giveBack) returnFocusLater(call, first.target.window);
    return false;
  }
  const scene = await call.driver.scene();
  if (!first.target) {
    await call.backend.input.rest();
    const reached = first.point ? scene.at(first.point) : scene.active;
    if (call.driver.host.shared && (reached?.foreign ?? true))
      throw new Refusal(
        'window_occluded',
        "That input would reach a window that is not the test's. Aim it at a window of the app.",
      );
    // The window manager is told not to focus what is clicked, so a click aimed at no window does that itself.
    const under = separate && first.point ? scene.at(first.point) : undefined;
    if (!under || !isTopLevel(under) || scene.blockerOf(under) || (await call.backend.input.grabbed('foreground')))
      return false;
    return takeForeground(call, under, false, undo);
  }
  const buried = others.filter(
    ({ target, point }) =>
      target && point && target.window.id !== first.target!.window.id && scene.at(point)?.id !== target.window.id,
  );
  for (const { target } of buried) await activate(call, target!.window);
  return (await takeForeground(call, first.target.window, giveBack, undo)) || buried.length > 0;
}

/** Refuses if another window would get the input. Gives the windows that background input has to pass through. */
async function checkWayIsClear(
  call: Call,
  scene: Scene,
  { target, surface, point, node, unchecked }: Spot,
  delivery: Delivery,
): Promise<WindowInfo[]> {
  if (!target || !surface) return [];
  const now = scene.find(surface.id);
  if (unchecked) return now && delivery === 'background' ? scene.above(now).filter(({ kind }) => kind !== 'popup') : [];
  if (!now || (point && !sameRect(now.bounds, surface.bounds))) {
    throw new Refusal(
      now ? 'element_unstable' : 'element_changed',
      `The window has just ${now ? 'moved' : 'closed'}. Try again.`,
    );
  }
  const isOwn = (window: WindowInfo): boolean => scene.appOf(window) === target.app;
  const popups = scene.windows.filter(({ kind }) => kind === 'popup');
  if (popups.length > 0 && call.client.held.buttons.size === 0 && (await call.backend.input.grabbed(delivery))) {
    if (!popups.some(isOwn)) {
      throw new Refusal(
        'window_occluded',
        `An open menu of ${scene.appOf(popups[0]!).name} takes all input. Close it first.`,
      );
    }
    if (node && now.kind !== 'popup' && !node.role.startsWith('menuitem')) {
      throw new Refusal(
        'element_obscured',
        'A menu or popup is open, and a click outside it would only close it. Press Escape first.',
      );
    }
  }
  const above = scene.above(now);
  const passable = (window: WindowInfo): boolean =>
    delivery === 'background' && !(isOwn(window) && window.kind === 'popup');
  const cover =
    point && call.client.held.buttons.size === 0
      ? above.findLast((window) => !passable(window) && contains(window.frame, point))
      : undefined;
  if (!cover) return above.filter(passable);
  const what = cover.kind === 'popup' ? 'A menu or popup' : titleOf(cover);
  throw new Refusal(
    isOwn(cover) ? 'element_obscured' : 'window_occluded',
    `${what} covers that point. Close it or move it first.`,
  );
}

/** Remembers who has input to catch up with, and what is still held. */
function noteInput({ client }: Call, scene: Scene, spots: Spot[], { delivery, events }: Hands): void {
  for (const { target, point } of spots) {
    const window = target?.window ?? (point ? scene.at(point) : scene.active);
    if (!window) continue;
    const app = target?.app ?? scene.appOf(window);
    if (point) app.owedFocus = undefined;
    app.unread = window;
    app.unreadEvents += events;
    const snapshot = client.observations.latestOf(window.id);
    if (snapshot) client.actedOn.add(snapshot);
  }
  const holds = client.held.keys.size + client.held.buttons.size > 0;
  client.holding = holds ? { delivery, window: client.holding?.window ?? spots[0]!.target?.window } : undefined;
}

/** Lets go of what a client left held down. */
export async function releaseHeld({ backend, inputLock, host }: Driver, client: Client): Promise<void> {
  const { holding, held } = client;
  if (!holding || host.fault) return;
  client.holding = undefined;
  await inputLock.run(async () => {
    const aim = { delivery: holding.delivery, targets: holding.window ? [holding.window] : [], covers: [] };
    const gesture = await backend.input.begin(aim, new Progress(5000));
    for (const button of held.buttons) gesture.button(button, false);
    for (const key of held.keys) gesture.key(key, false);
    held.buttons.clear();
    held.keys.clear();
    await gesture.finish();
  });
}

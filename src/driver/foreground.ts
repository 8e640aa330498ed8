import { identityOf, type WindowInfo } from '../contract/backend';
import { intersect } from '../contract/geometry';
import { Refusal, tolerate } from '../contract/refusal';
import type { Undo } from '../contract/undo';
import type { Call } from './call';
import type { Scene } from './scene';

const activationMs = 3000;

/** Whether the window manager and the keyboard agree that a window is in front. */
export async function hasFocus(call: Call, { id, focusable }: WindowInfo): Promise<boolean> {
  const [scene, focused] = await Promise.all([call.driver.scene(), call.backend.windows.focused()]);
  const window = scene.require(id);
  const holder = scene.find(focused);
  return (
    !window.minimized && (!focusable || (window.active && holder !== undefined && scene.topLevelOf(holder) === window))
  );
}

/** Activates and raises a window, and waits until both have happened. */
export async function activate(call: Call, window: WindowInfo): Promise<void> {
  await call.backend.input.rest();
  await call.backend.windows.request(window, { type: 'activate' });
  const done = await call.backend.changes.until(call.progress.renewed(activationMs), async () => {
    const scene = await call.driver.scene();
    return (coversOf(scene, window).length === 0 || window.alwaysOnTop !== coversOf(scene, window)[0]!.alwaysOnTop) &&
      (await hasFocus(call, window))
      ? true
      : undefined;
  });
  if (done || (await hasFocus(call, window))) return;
  const { active } = await call.driver.scene();
  const holder = active
    ? `${active.foreign ? 'another app' : JSON.stringify(active.title)} kept it`
    : 'no window has it';
  throw new Refusal(
    'focus_lost',
    `The window ${JSON.stringify(window.title)} did not get the focus: ${holder}. Try again.`,
  );
}

/** Other apps' windows over this one, and its own app's, but for those that always stay above it. */
function coversOf(scene: Scene, { id }: WindowInfo): WindowInfo[] {
  const window = scene.require(id);
  const staysAbove = (other: WindowInfo): boolean =>
    scene.appOf(other) === scene.appOf(window) && other.kind !== 'normal';
  return scene
    .above(window)
    .filter((other) => other.kind !== 'popup' && !staysAbove(other) && intersect(other.frame, window.content));
}

/**
 * Puts a window in front for one action, and gives whether that changed anything. With `giveBack`, the call's end returns
 * the focus to the window that had it, unless a third has taken it meanwhile.
 */
export async function takeForeground(call: Call, given: WindowInfo, giveBack: boolean, undo: Undo): Promise<boolean> {
  const { client, backend } = call;
  await backend.input.rest();
  const scene = await call.driver.scene();
  const window = scene.require(given.id);
  const covers = coversOf(scene, window);
  if (call.driver.host.shared) {
    assertNotCoveredAgain(call, window, covers);
    client.owedPointer ??= giveBack ? await backend.input.pointer() : undefined;
  }
  if (giveBack && scene.active !== window) client.owedFocus ??= scene.active?.id;
  if (giveBack) returnFocusLater(call, window);
  if (covers.length === 0 && (await hasFocus(call, window))) return false;

  if (!window.alwaysOnTop && covers.some(({ alwaysOnTop }) => alwaysOnTop)) {
    undo.add(() => backend.windows.request(window, { type: 'alwaysOnTop', on: false }));
    await backend.windows.request(window, { type: 'alwaysOnTop', on: true });
    await activate(call, { ...window, alwaysOnTop: true });
  } else {
    await activate(call, window);
  }
  return true;
}

/** A person's windows are put under ours once. If they then put another on top, that is their choice. */
function assertNotCoveredAgain({ driver }: Call, window: WindowInfo, covers: WindowInfo[]): void {
  const left = driver.uncovered.get(identityOf(window));
  if (left && covers.some(({ id, foreign }) => foreign && !left.has(id))) {
    throw new Refusal(
      'window_occluded',
      `${JSON.stringify(window.title)} has been covered again by someone at this desktop, and stays so. Uncover it, or use an accessibility action.`,
    );
  }
  if (covers.some(({ foreign }) => foreign))
    driver.uncovered.set(identityOf(window), new Set(covers.map(({ id }) => id)));
}

export function returnFocusLater(call: Call, from: WindowInfo): void {
  const { client, driver } = call;
  if (client.owedFocus === undefined && !client.owedPointer) return;
  call.afterwards = () =>
    driver.inputLock.run(() => returnFocus(call, from).catch(tolerate('window_not_found', 'focus_lost')));
}

async function returnFocus(call: Call, from: WindowInfo): Promise<void> {
  const { client, driver } = call;
  if (client.holding) return;
  // The app is to act on its input while it still has the focus.
  const progress = call.progress.renewed(activationMs);
  await call.backend.windows.acknowledge(from, progress);
  await call.accessibility.followInput?.(from, progress);
  const scene = await driver.scene();
  const window = scene.find(from.id);
  // Taking the focus away would close a menu that the action opened.
  if (window && scene.popupsOf(window).length > 0) return;
  await returnPointer(call);
  const owed = scene.find(client.owedFocus);
  client.owedFocus = undefined;
  // A person gets it back from the dialog that the action opened or closed, too.
  const stillOurs = window?.active || (owed?.foreign && !scene.active?.foreign);
  if (owed && stillOurs) await activate(call, owed);
  // The window that has the focus back is over it by our doing.
  if (driver.uncovered.has(identityOf(from)))
    driver.uncovered.set(identityOf(from), new Set(owed && stillOurs ? [owed.id] : []));
}

/** Unless the person has moved it on meanwhile. */
async function returnPointer({ client, backend, progress }: Call): Promise<void> {
  const { owedPointer, pointer } = client;
  client.owedPointer = undefined;
  const now = owedPointer && (await backend.input.pointer());
  if (!now || now.x !== pointer?.x || now.y !== pointer.y) return;
  const gesture = await backend.input.begin({ delivery: 'foreground', targets: [], covers: [] }, progress);
  gesture.move(owedPointer);
  await gesture.finish();
}

import type { WindowInfo } from '../contract/backend';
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
  const holder = active ? `${JSON.stringify(active.title)} kept it` : 'no window has it';
  throw new Refusal(
    'focus_lost',
    `The window ${JSON.stringify(window.title)} did not get the focus: ${holder}. Try again.`,
  );
}

/** Other apps' windows over this one, and its own app's, but for those that always stay above it. */
export function coversOf(scene: Scene, { id }: WindowInfo): WindowInfo[] {
  const window = scene.require(id);
  const staysAbove = (other: WindowInfo): boolean =>
    scene.appOf(other) === scene.appOf(window) && other.kind !== 'normal';
  return scene
    .above(window)
    .filter((other) => other.kind !== 'popup' && !staysAbove(other) && intersect(other.frame, window.content));
}

/**
 * Puts a window in front for one action, and gives whether that changed anything. With `giveBack`, `undo` returns the
 * focus to the window that had it, unless a third has taken it meanwhile.
 */
export async function takeForeground(call: Call, given: WindowInfo, giveBack: boolean, undo: Undo): Promise<boolean> {
  const { client, backend } = call;
  await backend.input.rest();
  const scene = await call.driver.scene();
  const window = scene.require(given.id);
  const covers = coversOf(scene, window);
  if (giveBack && scene.active !== window) client.owedFocus = scene.active?.id;
  if (giveBack) returnFocusLater(call, window, undo);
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

export function returnFocusLater(call: Call, from: WindowInfo, undo: Undo): void {
  if (call.client.owedFocus !== undefined)
    undo.add(() => returnFocus(call, from).catch(tolerate('window_not_found', 'focus_lost')));
}

async function returnFocus(call: Call, from: WindowInfo): Promise<void> {
  const { client } = call;
  if (client.holding) return;
  // The app is to read its input while it still has the focus.
  await call.backend.windows.acknowledge(from, call.progress.renewed(activationMs));
  const scene = await call.driver.scene();
  const window = scene.find(from.id);
  // Taking the focus away would close a menu that the action opened.
  if (window && scene.popupsOf(window).length > 0) return;
  const owed = scene.find(client.owedFocus);
  client.owedFocus = undefined;
  if (owed && window?.active) await activate(call, owed);
}

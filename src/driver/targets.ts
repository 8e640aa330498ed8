import type { AxNode } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { Refusal } from '../contract/refusal';
import type { App } from './apps';
import type { Call } from './call';
import { type Observation, staleToken } from './observations';
import { isTopLevel, type Scene } from './scene';
import { assertUsableBy } from './sight/sighting';

/** The one process and window that a call is bound to. */
export interface WindowTarget {
  app: App;
  window: WindowInfo;
  scene: Scene;
}

export interface ElementTarget extends WindowTarget {
  node: AxNode;
  observation: Observation;
}

interface Named {
  pid?: number | undefined;
  window_id?: number | undefined;
}

export async function resolveWindow(call: Call, { pid, window_id }: Named): Promise<WindowTarget> {
  if (pid === undefined && window_id === undefined) {
    throw new Refusal('invalid_arguments', 'The call is aimed at nothing. Give element_token, window_id or pid.');
  }
  const scene = await call.driver.scene();
  const app = pid === undefined ? undefined : call.driver.apps.find(pid);
  const eligible =
    window_id === undefined ? (app ? scene.of(app).filter(isTopLevel) : []) : [scene.find(window_id) ?? []].flat();
  const [window] = eligible;
  if (window?.foreign)
    throw new Refusal('window_not_found', `Window ${window.id} is not the test's. list_windows gives those that are.`);
  if (!window) {
    if (window_id !== undefined) scene.require(window_id);
    const state = !app ? 'is not on this desktop' : app.running ? 'has no window' : 'has exited';
    throw new Refusal('window_not_found', `Process ${pid} ${state}. list_windows gives the windows that are open.`);
  }
  if (pid !== undefined && scene.appOf(window) !== app) {
    throw new Refusal(
      'window_not_found',
      `Window ${window.id} belongs to process ${window.pid}, not ${pid}. Take both from list_windows.`,
    );
  }
  if (eligible.length > 1) {
    const list = eligible.map(({ id, title }) => `${id} ${JSON.stringify(title)}`).join(', ');
    throw new Refusal('ambiguous_window', `Process ${pid} has ${eligible.length} windows: ${list}. Give window_id.`, {
      candidates: eligible.map((candidate) => scene.describe(candidate)),
    });
  }
  call.aimed.window_id = window.id;
  return { app: scene.appOf(window), window: scene.topLevelOf(window), scene };
}

export async function resolveElement(
  call: Call,
  { pid, window_id, element_token }: Named & { element_token: string },
): Promise<ElementTarget> {
  const { observation, node, windowId } = call.client.observations.resolve(element_token);
  assertUsableBy(call.start.tool, node);
  const { app } = observation;
  const scene = await call.driver.scene();
  const otherWindow = window_id !== undefined && window_id !== windowId && window_id !== node.surface?.id;
  if (otherWindow || (pid !== undefined && call.driver.apps.find(pid) !== app)) {
    throw new Refusal(
      'token_mismatch',
      `The token is of window ${windowId} of process ${app.pid}. Give those, or the token alone.`,
    );
  }
  const window = scene.find(windowId);
  // An id can be given to a new window once the old one's client is gone.
  if (!window || scene.appOf(window) !== app) {
    if (observation.windowId !== undefined) call.client.observations.revoke(observation.windowId);
    throw staleToken(`is of a window that has closed`);
  }
  call.aimed.window_id = window.id;
  call.aimed.element ??= { role: node.role, label: node.name };
  return { app, window, scene, node, observation };
}

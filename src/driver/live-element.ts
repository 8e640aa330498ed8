import { type AxNode, flatten, type LiveElement } from '../contract/accessibility';
import { sameRect } from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import type { Call } from './call';
import { nameOf } from './elements';
import type { Scene } from './scene';
import type { ElementTarget, WindowTarget } from './targets';
import { gapIn, readTree, wholeTree } from './trees';

export interface Live extends LiveElement {
  scene: Scene;
  /** When the app had answered. */
  time: number;
}

/** Reads a token's element as it is now, and refuses unless it is still the one that was observed. */
export async function readLive(call: Call, target: ElementTarget): Promise<Live> {
  await call.catchUp(target.app, target.window);
  const live = await reread(call, target.node);
  if (live) return assertSame(target.node, live);
  // A locator looks its element up afresh; only a snapshot's element is worth finding again.
  const twin = target.observation.windowId === undefined ? undefined : await findTwin(call, target);
  return assertSame(target.node, twin && (await reread(call, twin)));
}

export async function reread(call: Call, node: AxNode, progress = call.progress): Promise<Live | undefined> {
  const scene = await call.driver.scene();
  const live = await call.accessibility.refresh(node, scene.windows, progress);
  return live && { ...live, scene, time: performance.now() };
}

/** Views use one object for whichever row is in its place, so the name must agree as well as the identity. */
export function assertSame(observed: AxNode, live: Live | undefined): Live {
  // An unlabelled combo box goes by its current choice.
  const sameName = live?.node.name === observed.name || observed.role === 'combobox';
  if (live?.node.role === observed.role && sameName) return live;
  throw elementChanged(observed, live ? `is now ${nameOf(live.node)}` : 'is gone');
}

export function elementChanged(observed: AxNode, how: string): Refusal {
  return new Refusal('element_changed', `The ${nameOf(observed)} that was observed ${how}. Observe the window again.`);
}

/** An app may rebuild a widget. Only one that agrees in everything, and has no rival, is taken for the same. */
async function findTwin(call: Call, { app, window, node, observation }: ElementTarget): Promise<AxNode | undefined> {
  const reading = await readTree(call, app, (scene) => [scene.find(window.id) ?? []].flat(), wholeTree);
  const known = new Set(observation.nodes.map(({ ref }) => ref));
  const alike = flatten(reading.roots).filter(
    (other) => other.role === node.role && other.name === node.name && other.depth === node.depth,
  );
  await call.accessibility.load(alike, ['bounds', 'text', 'value'], call.progress);
  const twins = alike.filter((other) => other.bounds && sameRect(other.bounds, node.bounds) && sameValue(other, node));
  // One that was observed too is a neighbour that has moved into the place.
  return twins.length === 1 && !gapIn(reading) && !known.has(twins[0]!.ref) ? twins[0] : undefined;
}

export function sameValue(a: AxNode, b: AxNode): boolean {
  return a.text === b.text && a.value?.now === b.value?.now && a.states.checked === b.states.checked;
}

export function assertVisible({ node }: LiveElement): void {
  if (!node.visible)
    throw new Refusal(
      'element_not_visible',
      `The ${nameOf(node)} is not visible. Open the menu or page that holds it first.`,
    );
}

export function assertEnabled({ node }: LiveElement): void {
  if (!node.states.enabled)
    throw new Refusal('element_disabled', `The ${nameOf(node)} is disabled. Do first what the app needs to enable it.`);
}

export function assertNotBlocked(scene: Scene, { window }: Pick<WindowTarget, 'window'>): void {
  const dialog = scene.blockerOf(scene.require(window.id));
  if (dialog) throw blockedBy(dialog.title, window.title);
}

export function blockedBy(dialog: string, window: string): Refusal {
  return new Refusal(
    'element_obscured',
    `The modal dialog ${JSON.stringify(dialog)} blocks ${JSON.stringify(window)}. Close it first.`,
  );
}

/** The checks of an action that needs no pointer. */
export async function readUsable(call: Call, target: ElementTarget, { visible = true } = {}): Promise<Live> {
  const live = await readLive(call, target);
  if (visible) assertVisible(live);
  assertEnabled(live);
  assertNotBlocked(live.scene, target);
  call.aimed.frame = live.node.bounds;
  return live;
}

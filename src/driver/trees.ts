import type { AxTree, WalkOptions } from '../contract/accessibility';
import { identityOf, type WindowInfo } from '../contract/backend';
import type { App } from './apps';
import type { Call } from './call';
import type { Scene } from './scene';

/** How long a new window's content may take to be published. A window is waited for only once. */
const publishMs = 3000;

export const wholeTree: WalkOptions = { hidden: false, items: true, maxMs: Infinity, maxNodes: 250_000, maxDepth: 512 };

export interface Reading extends AxTree {
  scene: Scene;
  /** The windows that were read, popups included. */
  windows: WindowInfo[];
}

/** Reads those windows of an app that `choose` picks, after the app has caught up with its input. */
export async function readTree(
  call: Call,
  app: App,
  choose: (scene: Scene) => WindowInfo[],
  options: WalkOptions,
): Promise<Reading> {
  const { driver, progress } = call;
  await call.catchUp(app);
  let reading: Reading | undefined;
  const ready = await call.backend.changes.until(
    progress.within(Math.min(publishMs, progress.remaining / 2)),
    async () => {
      const scene = await driver.scene();
      const windows = choose(scene);
      const nothing = { roots: [], truncated: undefined, failed: undefined, missing: [] };
      reading = {
        ...(windows.length > 0 ? await call.accessibility.tree(windows, scene.windows, options, progress) : nothing),
        scene,
        windows,
      };
      return (
        reading.truncated !== undefined ||
        reading.missing.every((window) => driver.awaited.has(identityOf(window))) ||
        undefined
      );
    },
  );
  if (!ready) for (const window of reading!.missing) driver.awaited.add(identityOf(window));
  if (reading!.roots.length > 0) driver.lastReading = { ...reading!, time: performance.now() };
  return reading!;
}

/** Why a reading is no evidence that something is absent; `undefined` if it is. */
export function gapIn({ truncated, failed, missing }: AxTree): string | undefined {
  if (failed) return `the tree could not be read: ${failed}`;
  if (truncated) return `the tree was cut short by its limit on ${truncated}`;
  if (missing.length === 0) return undefined;
  return (
    `the window ${JSON.stringify(missing[0]!.title)} has no accessibility tree. Plain X11 apps have none, nor has a Tk app without its send command; ` +
    'Chromium and Electron need --force-renderer-accessibility when a script starts them. ' +
    'Without a tree, use getByImage() or getByScreenText()'
  );
}

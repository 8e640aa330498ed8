import { type AxNode, flatten } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { tolerate } from '../contract/refusal';
import type { Call } from './call';
import { wholeTree } from './trees';

/** A web page reports its focus some time after it has moved. */
const focusLagMs = 300;

/** Where keys would go now: `near` if the window has a password field, but the focus seems to be elsewhere. */
export type Exposure = 'password' | 'near' | 'none';

export async function exposureOf(call: Call, window: WindowInfo | undefined): Promise<Exposure> {
  const fields = (await nodesOf(call, window)).filter(({ password }) => password);
  return fields.some(({ states }) => states.focused) ? 'password' : fields.length > 0 ? 'near' : 'none';
}

/** For text that was typed `near` a password field. If the app cannot say where it went, it is taken for a password. */
export async function wentIntoPassword(call: Call, window: WindowInfo, text: string): Promise<boolean> {
  const verdict = call.readBack(focusLagMs, async () => {
    const focused = (await nodesOf(call, window)).filter(({ states }) => states.focused);
    if (focused.some(({ password }) => password)) return true;
    await call.accessibility.load(focused, ['text'], call.progress);
    return focused.some((node) => node.text?.includes(text)) ? false : undefined;
  });
  return verdict.then(Boolean, () => true);
}

async function nodesOf(call: Call, window: WindowInfo | undefined): Promise<AxNode[]> {
  if (!window) return [];
  const progress = call.progress;
  if (call.outcome.sent) await call.backend.windows.acknowledge(window, progress);
  const scene = await call.driver.scene();
  const open = scene.find(window.id);
  const reading = open && call.accessibility.tree([open], scene.windows, { ...wholeTree, items: false }, progress);
  return flatten((await reading?.catch(tolerate('accessibility_unavailable')))?.roots ?? []);
}

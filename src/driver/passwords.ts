import { type AxNode, flatten } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { tolerate } from '../contract/refusal';
import type { Role } from '../contract/roles';
import type { Call } from './call';
import { reread } from './live-element';
import { wholeTree } from './trees';

/** A web page reports its focus some time after it has moved. */
const focusLagMs = 300;

/** Where keys would go now: `near` if the window has a password field, but the focus seems to be elsewhere. */
export type Exposure = 'password' | 'near' | 'none';

/** The field of each call's window that was last seen to have the focus. */
const focusedFields = new WeakMap<Call, AxNode | undefined>();

export async function exposureOf(call: Call, window: WindowInfo | undefined): Promise<Exposure> {
  const nodes = await nodesOf(call, window, ['textbox']);
  focusedFields.set(
    call,
    nodes.find(({ states }) => states.focused && states.editable),
  );
  const fields = nodes.filter(({ password }) => password);
  return fields.some(({ states }) => states.focused) ? 'password' : fields.length > 0 ? 'near' : 'none';
}

/** For text that was typed `near` a password field. If the app cannot say where it went, it is taken for a password. */
export async function wentIntoPassword(call: Call, window: WindowInfo, text: string): Promise<boolean> {
  const judge = async (nodes: AxNode[]): Promise<boolean | undefined> => {
    const focused = nodes.filter(({ states }) => states.focused);
    if (focused.some(({ password }) => password)) return true;
    await call.accessibility.load(focused, ['text'], call.progress);
    const holder = focused.find((node) => node.text?.includes(text));
    focusedFields.set(call, holder);
    return holder ? false : undefined;
  };
  const verdict = call.readBack(focusLagMs, async () => {
    if (call.outcome.sent) await call.backend.windows.acknowledge(window, call.progress);
    const known = focusedFields.get(call);
    const field = known && (await reread(call, known).catch(tolerate('element_changed')))?.node;
    return (await judge(field ? [field] : [])) ?? judge(await nodesOf(call, window));
  });
  return verdict.then(Boolean, () => true);
}

async function nodesOf(call: Call, window: WindowInfo | undefined, roles?: Role[]): Promise<AxNode[]> {
  if (!window) return [];
  const progress = call.progress;
  if (call.outcome.sent) await call.backend.windows.acknowledge(window, progress);
  const scene = await call.driver.scene();
  const open = scene.find(window.id);
  const options = { ...wholeTree, items: false, sought: roles && { roles } };
  const reading = open && call.accessibility.tree([open], scene.windows, options, progress);
  return flatten((await reading?.catch(tolerate('accessibility_unavailable')))?.roots ?? []);
}

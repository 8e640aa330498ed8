import { type AxNode, flatten } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { tolerate } from '../contract/refusal';
import type { Role } from '../contract/roles';
import type { Call } from './call';
import { reread } from './live-element';
import { wholeTree } from './trees';

/** A web page reports its focus some time after it has moved. */
const focusLagMs = 300;

/** Where keys would go now: `near` if the window has what is or may be a password field, and only typing can tell. */
export type Exposure = 'password' | 'near' | 'none';

/** The field of each call's window that was last seen to have the focus. */
const focusedFields = new WeakMap<Call, AxNode | undefined>();

/** With `movesOn`, for keys that go on after a Tab or Enter. */
export async function exposureOf(call: Call, window: WindowInfo | undefined, movesOn = false): Promise<Exposure> {
  const nodes = await nodesOf(call, window, ['textbox']);
  focusedFields.set(
    call,
    nodes.find(({ states, parent }) => states.focused && states.editable && parent),
  );
  if (nodes.some(({ password, states }) => password && states.focused)) return 'password';
  return nodes.some(({ password, mayBePassword, hidesFields }) => password || mayBePassword || (movesOn && hidesFields))
    ? 'near'
    : 'none';
}

/** The same for keys that are aimed at a field. */
export function exposureIn(call: Call, field: AxNode): Exposure {
  focusedFields.set(call, field);
  return field.password ? 'password' : field.mayBePassword ? 'near' : 'none';
}

/** For text that was typed `near` a password field. If the app cannot say where it went, it is taken for a password. */
export async function wentIntoPassword(call: Call, window: WindowInfo, text: string): Promise<boolean> {
  const judge = async (suspects: AxNode[]): Promise<boolean | undefined> => {
    if (suspects.some(({ password }) => password)) return true;
    await call.accessibility.load(suspects, ['text'], call.progress);
    const holder = suspects.find((node) => node.text?.includes(text));
    focusedFields.set(call, holder?.parent && holder);
    return holder ? false : undefined;
  };
  let focusUnknown = false;
  const verdict = call.readBack(focusLagMs, async () => {
    if (call.outcome.sent) await call.backend.windows.acknowledge(window, call.progress);
    const known = focusedFields.get(call);
    const field = known && (await reread(call, known).catch(tolerate('element_changed')))?.node;
    const early = field?.states.focused ? await judge([field]) : undefined;
    if (early !== undefined) return early;
    const nodes = await nodesOf(call, window);
    if (!nodes.some(({ password }) => password)) return false;
    const focused = nodes.filter(({ states }) => states.focused);
    // Some fields never say that they have the focus.
    focusUnknown = focused.length === 0;
    return judge(focusUnknown ? nodes.filter(({ states, password }) => states.editable && !password) : focused);
  });
  return verdict.then(
    (secret) => secret ?? focusUnknown,
    () => true,
  );
}

async function nodesOf(call: Call, window: WindowInfo | undefined, roles?: Role[]): Promise<AxNode[]> {
  if (!window) return [];
  const progress = call.progress;
  if (call.outcome.sent) await call.backend.windows.acknowledge(window, progress);
  const scene = await call.driver.scene();
  const open = scene.find(window.id);
  const options = { ...wholeTree, items: false, sought: roles && { roles } };
  const reading = open && call.accessibility.tree([open], scene.windows, options, progress);
  const nodes = flatten((await reading?.catch(tolerate('accessibility_unavailable')))?.roots ?? []);
  const view = nodes.find(({ hidesFields }) => hidesFields);
  const focused = view && (await call.accessibility.focusInView?.(view, progress));
  return focused && !nodes.some(({ ref }) => ref === focused.ref) ? [...nodes, focused] : nodes;
}

import { ancestorsOf, type AxNode, flatten } from '../contract/accessibility';
import { center, type Point, type Rect } from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import { textRoles } from '../contract/roles';
import { aimAtElement, aimAtWindow, obscured } from './aim';
import type { Call, DeliveryMode } from './call';
import { toEdge } from './caret';
import { planDelivery, sendInput } from './dispatch';
import { nameOf } from './elements';
import type { Hands } from './hands';
import { type Live, reread } from './live-element';
import type { ElementTarget } from './targets';

const focusMs = 2000;
const [blindTabStops, mostTabStops] = [50, 250];

/** The part of a control that takes typed text: itself, or the field inside an editable combo box. */
export function fieldOf(node: AxNode): AxNode | undefined {
  return flatten([node]).find(
    (inner) =>
      inner.visible &&
      (textRoles.has(inner.role) || inner.states.editable) &&
      (inner === node || node.role === 'combobox'),
  );
}

function holdsFocus(node: AxNode): boolean {
  return flatten([node]).some(({ states }) => states.focused);
}

/**
 * Gives an element the keyboard focus of its window, without activating it, and leaves a field's text unselected.
 * Some fields, such as libadwaita's entry row, never say that they have it. If no keys follow, it is enough that such a
 * field has been clicked and nothing else has the focus.
 */
export async function focusElement(
  call: Call,
  target: ElementTarget,
  { node }: Live,
  delivery_mode: DeliveryMode | undefined,
  { keysFollow = true } = {},
): Promise<void> {
  if (holdsFocus(node)) return;
  const { accessibility } = call;
  if (node.handling && node.bounds) {
    // Keys would go to a dialog that holds a grab, though the desktop does not know it to be modal.
    const obstacle = await accessibility.obstacle(node, center(node.bounds), call.progress);
    if (obstacle && obstacle.surface?.id !== node.surface?.id) throw obscured(node, obstacle);
  }
  const isFocused = async (ms: number): Promise<boolean> =>
    (await call.readBack(ms, async () => {
      const live = await reread(call, node);
      return (live && holdsFocus(live.node)) || undefined;
    })) ?? false;
  const field = fieldOf(node);
  const quietly = planDelivery(call, delivery_mode).order[0] === 'background';

  let asked = false;
  // Within a gesture, since an app has no focused element until it believes that its window has the focus.
  await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode }, async (hands) => {
    await hands.wait();
    await call.catchUp(target.app, target.window);
    if (await isFocused(0)) return void (asked = true);
    asked = (await accessibility.focus(field ?? node, quietly, call.progress)) && (await isFocused(focusMs));
    if (asked && field) await putCaretAtEnd(call, hands, field);
    if (asked || field) return;
    for (let stops = 0; !asked && stops < mostTabStops; stops++) {
      await hands.press(await nextStopKeys(call, node, stops));
      await hands.wait();
      await call.catchUp(target.app, target.window);
      asked = await isFocused(0);
    }
  });
  if (!asked && field) {
    const spot = await aimAtElement(call, { ...target, node: field }, { press: true, pick: textArea, delivery_mode });
    await sendInput(call, [spot], { delivery_mode, separate: true }, async (hands) => {
      await hands.click(spot.point);
      await hands.wait();
      await call.catchUp(target.app, target.window);
      asked =
        (await isFocused(0)) ||
        (!keysFollow && (await focusedBeside(call, node)).length === 0) ||
        (await isFocused(focusMs));
      if (asked) await putCaretAtEnd(call, hands, field);
    });
  }
  if (!asked)
    throw new Refusal(
      'unsupported',
      `The ${nameOf(node)} did not take the keyboard focus. Aim at a control that can, or click it.`,
    );
}

/** A field's ends may hold icons and buttons, and a spin button's take up its whole right half. */
function textArea(area: Rect): Point {
  return { x: area.x + Math.floor(area.width / 4), y: center(area).y };
}

/** Gaining the focus selects all of a one-line field, and a click puts the caret anywhere; typing would then spoil the text. */
async function putCaretAtEnd(call: Call, hands: Hands, field: AxNode): Promise<void> {
  if (!(await call.accessibility.selectText(field, Infinity, Infinity, call.progress)))
    await hands.press(toEdge(field, 'End'));
}

/**
 * Control+Tab, unlike Tab, also leaves a text editor, so it needs no look at where the focus is. But it can get stuck in
 * a list. An element may know better how to leave it.
 */
async function nextStopKeys(call: Call, goal: AxNode, stops: number): Promise<string[]> {
  const fresh = goal.handling && (await reread(call, goal))?.node;
  if (!fresh) return stops >= blindTabStops && (await isOutsideEditors(call, goal)) ? ['Tab'] : ['Control', 'Tab'];
  const root = ancestorsOf(fresh).at(-1) ?? fresh;
  return (flatten([root]).find(({ states }) => states.focused) ?? root).handling!.leave;
}

/** Whether the focus of an element's window is known to be where a Tab types nothing. */
async function isOutsideEditors(call: Call, node: AxNode): Promise<boolean> {
  const focused = await focusedBeside(call, node);
  return focused.length > 0 && focused.every(({ role, states }) => role !== 'textbox' || !states.multiline);
}

/** What says that it has the focus in an element's window. */
async function focusedBeside(call: Call, node: AxNode): Promise<AxNode[]> {
  const { windows } = await call.driver.scene();
  const window = await call.accessibility.subtree(ancestorsOf(node).at(-1) ?? node, windows, call.progress, {});
  return flatten(window ? [window] : []).filter(({ states }) => states.focused);
}

import { type AxNode, flatten } from '../contract/accessibility';
import { center, type Point, type Rect } from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import { textRoles } from '../contract/roles';
import { aimAtElement, aimAtWindow } from './aim';
import type { Call, DeliveryMode } from './call';
import { planDelivery, sendInput } from './dispatch';
import { nameOf } from './elements';
import { type Live, reread } from './live-element';
import type { ElementTarget } from './targets';

const focusMs = 2000;
const mostTabStops = 200;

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

/** Gives an element the keyboard focus of its window, without activating it, and leaves a field's text unselected. */
export async function focusElement(
  call: Call,
  target: ElementTarget,
  { node }: Live,
  delivery_mode: DeliveryMode | undefined,
): Promise<void> {
  if (holdsFocus(node)) return;
  const { accessibility } = call;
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
    if (asked && field) await putCaretAtEnd(call, field);
    if (asked || field) return;
    // Control+Tab, unlike Tab, also leaves a text editor.
    for (let stops = 0; !asked && stops < mostTabStops; stops++) {
      await hands.press(['Control', 'Tab']);
      await hands.wait();
      await call.catchUp(target.app, target.window);
      asked = await isFocused(0);
    }
  });
  if (!asked && field) {
    const spot = await aimAtElement(call, { ...target, node: field }, { press: true, pick: textArea });
    await sendInput(call, [spot], { delivery_mode, separate: true }, async (hands) => {
      await hands.click(spot.point);
      await hands.wait();
      await call.catchUp(target.app, target.window);
      asked = await isFocused(focusMs);
    });
    if (asked) await putCaretAtEnd(call, field);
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
async function putCaretAtEnd(call: Call, field: AxNode): Promise<void> {
  await call.accessibility.selectText(field, Infinity, Infinity, call.progress);
}

import { type AxNode, flatten } from '../contract/accessibility';
import { keysOfText, longestText } from '../contract/keys';
import { Refusal, tolerate } from '../contract/refusal';
import { normalize, shorten } from '../contract/text';
import { aimAtWindow } from './aim';
import type { Call, DeliveryMode } from './call';
import { selectAllKeys } from './caret';
import { Content } from './content';
import { planDelivery, sendInput } from './dispatch';
import { nameOf } from './elements';
import { focusElement } from './focus';
import { type Live, reread } from './live-element';
import { prefersAccessibility } from './no-pointer';
import type { ElementTarget } from './targets';

const readBackMs = 2000;
/** Beyond this, pasting is much the faster. */
const mostTyped = 1000;

interface Setting {
  delivery_mode?: DeliveryMode | undefined;
  focus: boolean;
  /** The app is not to see the text grow key by key, if there is any other way. */
  atOnce?: boolean;
}

/** Replaces a field's text by the route that its app takes for an edit by a person. Gives whether it was read back. */
export async function setText(
  call: Call,
  target: ElementTarget,
  live: Live,
  field: AxNode,
  text: string,
  { delivery_mode, focus, atOnce }: Setting,
): Promise<boolean> {
  if (!field.states.multiline && /[\r\n]/.test(text)) {
    throw new Refusal(
      'invalid_arguments',
      `The ${nameOf(field)} takes one line, and the text has a line break. Press Enter apart.`,
    );
  }
  if (/[\0\p{Cs}]/u.test(text))
    throw new Refusal('invalid_arguments', 'The text has a NUL or half a surrogate pair, which no field holds.');
  const confirm = async (): Promise<boolean> => !field.password && awaitText(call, field, text);

  if (field.role === 'cell') {
    // Typing in a sheet replaces the cell under its cursor, and Enter commits that. A formula reads back as its result.
    const keys = text === '' ? ['Delete'] : [...keysOfText(text), 'Enter'];
    await focusElement(call, target, live, delivery_mode);
    await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode }, (hands) => hands.type(keys));
    return !text.startsWith('=') && confirm();
  }
  if (call.accessibility.takesText(field, atOnce || prefersAccessibility(call, delivery_mode))) {
    if (focus) await focusElement(call, target, live, delivery_mode, { keysFollow: false });
    if (await call.send('accessibility', 'background', () => call.accessibility.setText(field, text, call.progress))) {
      // GTK leaves the caret at the start. The last digit of a PIN may end the app.
      await call.accessibility.selectText(field, Infinity, Infinity, call.progress).catch(tolerate('element_changed'));
      return confirm();
    }
  }

  // Tab would leave the field, and an editor may indent after Enter.
  const background =
    planDelivery(call, delivery_mode).order.every((delivery) => delivery === 'background') || call.driver.mayDisturb;
  const paste =
    text.includes('\t') ||
    text.length > longestText ||
    (!background && !field.password && (text.length > mostTyped || text.includes('\n')));
  if (paste && background) {
    throw new Refusal(
      'background_unavailable',
      'This text can only be pasted, which would change the clipboard. Use the foreground.',
    );
  }
  const keys = paste ? [] : keysOfText(text);
  await focusElement(call, target, live, delivery_mode);
  const spot = await aimAtWindow(call, target);
  const replace = (): Promise<boolean> =>
    sendInput(call, [spot], { delivery_mode }, async (hands) => {
      for (const chord of selectAllKeys(field)) await hands.press(chord);
      // Some editors paste beside the selection, not over it.
      if (paste && field.handling) await hands.press(['Backspace']);
      if (paste) await hands.press(['Control', 'v']);
      else await hands.type(keys.length > 0 ? keys : ['Backspace']);
    }).then(confirm);
  return paste ? call.backend.clipboard.lend(text, call.progress, replace) : replace();
}

/** What a field shows now, with the paragraphs of a rich editor joined. */
export async function textNow(
  call: Call,
  field: AxNode,
): Promise<{ text: string; rich: boolean; password?: boolean } | undefined> {
  const progress = call.progress;
  const live = await reread(call, field, progress);
  if (!live) return undefined;
  await call.accessibility.load([live.node], ['text'], progress);
  if (!live.node.text?.includes('\ufffc'))
    return { text: live.node.text ?? '', rich: false, password: live.node.password };
  const whole = await call.accessibility.subtree(field, live.scene.windows, progress, {});
  await call.accessibility.load(flatten(whole ? [whole] : []), ['text'], progress);
  return whole && { text: new Content().of(whole), rich: true };
}

/** Gives `false` if the field turns out to hold a password. */
async function awaitText(call: Call, field: AxNode, wanted: string): Promise<boolean> {
  const lines = (text: string): string => text.replaceAll('\r\n', '\n');
  const limit = call.progress;
  let shown: string | undefined;
  // A slow app gets time for as long as the field keeps changing.
  for (let before: string | undefined | null = null; shown !== before && !limit.expired;) {
    before = shown;
    const arrived = await call.readBack(readBackMs + wanted.length / 100, async () => {
      const now = await textNow(call, field);
      shown = now?.text;
      if (!now) return undefined;
      if (now.password) return false;
      const sameNumber = field.role === 'spinbutton' && wanted !== '' && Number.parseFloat(now.text) === Number(wanted);
      return (
        lines(now.text) === lines(wanted) ||
        sameNumber ||
        (now.rich && normalize(now.text) === normalize(wanted)) ||
        undefined
      );
    });
    if (arrived !== undefined) return arrived;
  }
  const state = shown === undefined ? 'is gone' : `shows ${JSON.stringify(shorten(shown, 200))}`;
  throw new Refusal(
    'value_mismatch',
    `The ${nameOf(field)} ${state} after it was set. If the app rewrites what is entered, type it with pressSequentially.`,
  );
}

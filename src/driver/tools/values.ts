import { z } from 'zod';
import { actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { aimAtWindow } from '../aim';
import type { Call, DeliveryMode } from '../call';
import { pressAll, selectRangeKeys } from '../caret';
import { planDelivery, sendInput } from '../dispatch';
import { nameOf } from '../elements';
import { fieldOf, focusElement } from '../focus';
import { type Live, readUsable } from '../live-element';
import { actionOf, prefersAccessibility } from '../no-pointer';
import { selectOption } from '../select-option';
import { enterNumber, numberNow, sameNumber } from '../set-number';
import { setText, textNow } from '../set-text';
import { type ElementTarget, resolveElement } from '../targets';
import { argumentsOf, defineTool, elementArguments } from '../tool';

const readBackMs = 2000;
const longestValue = 16 * 1024 * 1024;

/** An accessibility call needs no focus, but `foreground` promises that the window is activated. */
async function viaAccessibility(
  call: Call,
  target: ElementTarget,
  mode: DeliveryMode | undefined,
  change: () => Promise<boolean>,
): Promise<boolean> {
  if ((mode ?? call.client.delivery) !== 'foreground' || !target.scene.isOnScreen(target.window))
    return call.send('accessibility', 'background', change);
  let accepted = false;
  await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode: 'foreground' }, async () => {
    accepted = await call.send('accessibility', 'foreground', change);
  });
  return accepted;
}

async function setNumber(
  call: Call,
  target: ElementTarget,
  live: Live,
  wanted: number,
  mode: DeliveryMode | undefined,
): Promise<void> {
  const { node } = live;
  const { min, max } = node.value!;
  if (max > min && (wanted < min || wanted > max)) {
    throw new Refusal(
      'invalid_arguments',
      `${wanted} is outside the range of the ${nameOf(node)}, which is ${min} to ${max}.`,
    );
  }
  if (!(await viaAccessibility(call, target, mode, () => call.accessibility.setValue(node, wanted, call.progress))))
    await enterNumber(call, target, live, wanted, mode);
  let now: number | undefined;
  const arrived = await call.readBack(readBackMs, async () => {
    now = await numberNow(call, node);
    return sameNumber(now, wanted) || undefined;
  });
  if (!arrived)
    throw new Refusal(
      'value_mismatch',
      `The ${nameOf(node)} is at ${now} after it was set to ${wanted}. Use a value on one of its steps.`,
    );
}

export const valueTools = {
  set_value: defineTool({
    kind: 'action',
    description: "Replaces a field's text, or sets a slider, spin button or combo box, and reads the value back.",
    input: argumentsOf({
      ...elementArguments,
      value: z.union([z.string().max(longestValue), z.number()]),
      focus: z
        .boolean()
        .default(false)
        .describe('Leaves the keyboard focus in the field, even where setting it needs none.'),
    }),
    output: actionResult,
    sensitive: 'value',
    async run(call, args) {
      const text = String(args.value);
      const { password, mayBePassword } = call.client.observations.resolve(args.element_token).node;
      if (password) call.driver.secrets.add(text);
      call.textIsPublic = !password && !mayBePassword;
      const target = await resolveElement(call, args);
      const live = await readUsable(call, target);
      const { node } = live;
      const field = fieldOf(node);
      const later = args.focus && prefersAccessibility(call, args.delivery_mode);
      const focus = args.focus && !later && live.scene.isOnScreen(target.window);
      if (later) target.app.owedFocus = field;
      await call.accessibility.load([node], ['value'], call.progress);

      const number = text.trim() === '' ? Number.NaN : Number(text);
      // A spin button that is given text would wait for Enter before it told its app.
      if (
        node.value &&
        /^(slider|spinbutton|scrollbar|generic)$/.test(node.role) &&
        (Number.isFinite(number) || !field)
      ) {
        if (!Number.isFinite(number))
          throw new Refusal(
            'invalid_arguments',
            `The ${nameOf(node)} takes a number, and ${JSON.stringify(text)} is none.`,
          );
        if (focus && field) await focusElement(call, target, live, args.delivery_mode);
        await setNumber(call, target, live, number, args.delivery_mode);
      } else if (field?.states.editable) {
        const readBack = await setText(call, target, live, field, text, { ...args, focus });
        if (mayBePassword && readBack) call.textIsPublic = true;
        else if (mayBePassword) call.driver.secrets.add(text);
        if (!readBack) return call.done();
      } else if (!field && !args.focus && /^(combobox|listbox)$/.test(node.role)) {
        await selectOption(call, target, live, { ...args, label: text });
      } else if (field) {
        throw new Refusal('element_not_editable', `The ${nameOf(node)} is read-only.`);
      } else {
        throw new Refusal(
          'invalid_arguments',
          `The ${nameOf(node)} holds no text or number. Aim at a field; for a combo box, use selectOption.`,
        );
      }
      return call.done('confirmed');
    },
  }),

  select_option: defineTool({
    kind: 'action',
    description:
      'Chooses the one option of a combo box or list that has this label or index, and reads the choice back.',
    input: argumentsOf({
      ...elementArguments,
      label: z.string().optional(),
      index: z.int().min(0).optional(),
      add: z.boolean().optional().describe('In a list, keeps what is selected already.'),
    }).refine(({ label, index }) => label !== undefined || index !== undefined, 'give label or index'),
    output: actionResult.extend({ selected: z.string() }),
    async run(call, args) {
      const target = await resolveElement(call, args);
      const selected = await selectOption(call, target, await readUsable(call, target), args);
      return { ...call.done('confirmed'), selected };
    },
  }),

  select_text: defineTool({
    kind: 'action',
    description:
      'Focuses a field and selects its text: all, a range of characters, or the one place that has the given text.',
    input: argumentsOf({
      ...elementArguments,
      text: z.string().min(1).optional(),
      start: z.int().min(0).optional(),
      end: z.int().min(0).optional(),
    }),
    output: actionResult,
    async run(call, args) {
      const target = await resolveElement(call, args);
      const live = await readUsable(call, target);
      const field = fieldOf(live.node);
      const node = field ?? live.node;
      const whole = node.password ? '' : ((await textNow(call, node))?.text ?? '');
      const [start, end] = node.password ? [0, Infinity] : rangeIn(whole, args);
      if (field) await focusElement(call, target, live, args.delivery_mode);
      if (
        !(await viaAccessibility(call, target, args.delivery_mode, () =>
          call.accessibility.selectText(node, start, end, call.progress),
        ))
      ) {
        if (!field) throw new Refusal('unsupported', `The text of the ${nameOf(node)} cannot be selected.`);
        await pressAll(call, target, selectRangeKeys(field, start, end, Array.from(whole).length), args.delivery_mode);
      }
      if (node.password || start === end) return call.done();
      const selected = await call.readBack(
        readBackMs,
        async () =>
          String(await call.accessibility.selection(node, call.progress)) === String([start, end]) || undefined,
      );
      // Chromium counts a character beyond 16 bits wrongly as it reports a selection.
      if (!selected && /[^\0-\uffff]/u.test(whole) && (await call.accessibility.selection(node, call.progress)))
        return call.done();
      if (!selected)
        throw new Refusal(
          'value_mismatch',
          `The ${nameOf(node)} does not say that characters ${start} to ${end} are selected.`,
        );
      return call.done('confirmed');
    },
  }),

  focus_element: defineTool({
    kind: 'action',
    description: 'Gives an element the keyboard focus of its window.',
    input: argumentsOf(elementArguments),
    output: actionResult,
    async run(call, args) {
      const target = await resolveElement(call, args);
      await focusElement(call, target, await readUsable(call, target), args.delivery_mode);
      // For other tools a move of the focus is only a preparation, which is safe to repeat. Here it is the action.
      const [delivery] = planDelivery(call, args.delivery_mode).order;
      return call.outcome.sent
        ? call.done('confirmed')
        : ({ sent: true, effect: 'confirmed', route: 'accessibility', delivery: delivery! } as const);
    },
  }),

  invoke_action: defineTool({
    kind: 'action',
    description:
      'Performs an accessibility action, by its name; by default the one that a click would perform. It uses no pointer.',
    input: argumentsOf({ ...elementArguments, action: z.string().optional() }),
    output: actionResult.extend({ action: z.string() }),
    async run(call, args) {
      const target = await resolveElement(call, args);
      const { node } = await readUsable(call, target, { visible: false });
      const action = await actionOf(call, node, args.action);
      if (action === undefined) {
        const which = args.action === undefined ? 'default action' : `action ${JSON.stringify(args.action)}`;
        throw new Refusal(
          'invalid_arguments',
          `The ${nameOf(node)} has no ${which}. It has: ${node.actions?.join(', ') || 'none, so click it instead'}.`,
        );
      }
      if (
        !(await viaAccessibility(call, target, args.delivery_mode, () =>
          call.accessibility.invoke(node, action, call.progress),
        ))
      ) {
        throw new Refusal(
          'unsupported',
          `The app declined the action "${action}" of the ${nameOf(node)}. Click it instead.`,
        );
      }
      return { ...call.done(), action };
    },
  }),
};

function rangeIn(
  whole: string,
  { text, start = 0, end }: { text?: string | undefined; start?: number | undefined; end?: number | undefined },
): [number, number] {
  const count = (part: string): number => Array.from(part).length;
  if (text === undefined) {
    if (start <= (end ?? count(whole)) && (end ?? 0) <= count(whole)) return [start, end ?? count(whole)];
    throw new Refusal('invalid_arguments', `The range is not within the text, which has ${count(whole)} characters.`);
  }
  const at = whole.indexOf(text);
  if (at >= 0 && at === whole.lastIndexOf(text)) return [count(whole.slice(0, at)), count(whole.slice(0, at) + text)];
  throw new Refusal(
    'invalid_arguments',
    `The field has that text ${at < 0 ? 'nowhere' : 'more than once'}. Give start and end.`,
  );
}

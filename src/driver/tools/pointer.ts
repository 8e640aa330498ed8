import { z } from 'zod';
import type { Button } from '../../contract/backend';
import { isModifier, parseChord } from '../../contract/keys';
import { type ActionResult, actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { aimAtHolder, aimPointer, type Spot } from '../aim';
import type { Call } from '../call';
import { sendInput } from '../dispatch';
import { clickByAction, prefersAccessibility } from '../no-pointer';
import { argumentsOf, defineTool, type TargetArguments, targetArguments } from '../tool';

export const button = z.enum(['left', 'middle', 'right']).default('left');
export const modifier = z.array(z.string()).max(8).optional().describe('Keys held throughout, such as ["Shift"].');
export const force = z
  .boolean()
  .optional()
  .describe('Skips the checks that the element is enabled, still and uncovered.');
const trial = z.boolean().optional().describe('Makes the checks, and sends nothing.');

export function parseModifiers(names: string[] = []): string[] {
  const keys = parseChord(names);
  const other = keys.find((key) => !isModifier(key));
  if (other)
    throw new Refusal(
      'invalid_arguments',
      `"${other}" is not a modifier. Valid: Alt, Control, ControlOrMeta, Meta, Shift.`,
    );
  return keys;
}

const clickArguments = {
  ...targetArguments,
  modifier,
  force,
  trial,
  hold_ms: z.number().min(0).max(60_000).optional(),
  real_input: z
    .boolean()
    .optional()
    .describe(
      "Without it, a desktop that has no second seat clicks a token in the background by the element's action.",
    ),
};

async function click(
  call: Call,
  args: z.output<z.ZodObject<typeof clickArguments>>,
  which: Button,
  count: number,
): Promise<ActionResult> {
  const modifiers = parseModifiers(args.modifier);
  const spot = await aimPointer(call, args, { press: true });
  const plain = which === 'left' && count === 1 && modifiers.length === 0 && args.x === undefined && !args.hold_ms;
  if (
    spot.node &&
    plain &&
    !args.trial &&
    !args.real_input &&
    prefersAccessibility(call, args.delivery_mode) &&
    (await clickByAction(call, spot.node))
  )
    return call.done();
  await sendInput(call, [spot], { ...args, separate: true, count }, (hands) =>
    hands.holding(modifiers, () => hands.click(spot.point, which, count, args.hold_ms)),
  );
  return call.done();
}

/** A release goes out whatever has become of the window, or the button would stay down. */
async function aimRelease(call: Call, args: TargetArguments): Promise<Spot> {
  if (args.element_token !== undefined || args.x !== undefined || args.y !== undefined) {
    const bound = args.element_token ?? args.pid ?? args.window_id ?? args.scope;
    return aimPointer(
      call,
      { ...args, ...(bound === undefined && { window_id: call.client.holding?.window?.id }), snapshot_id: null },
      { force: true },
    );
  }
  return aimAtHolder(call);
}

export const pointerTools = {
  click: defineTool({
    kind: 'action',
    description:
      'Clicks an element or a point with real pointer events, once it is enabled, still, in view and uncovered.',
    input: argumentsOf({ ...clickArguments, button, count: z.int().min(1).max(10).default(1) }),
    output: actionResult,
    run: (call, args) => click(call, args, args.button, args.count),
  }),

  double_click: defineTool({
    kind: 'action',
    description: 'Clicks twice with the left button.',
    input: argumentsOf(clickArguments),
    output: actionResult,
    run: (call, args) => click(call, args, 'left', 2),
  }),

  right_click: defineTool({
    kind: 'action',
    description: 'Clicks with the right button.',
    input: argumentsOf(clickArguments),
    output: actionResult,
    run: (call, args) => click(call, args, 'right', 1),
  }),

  move_cursor: defineTool({
    kind: 'action',
    description: 'Moves the pointer over an element or to a point.',
    input: argumentsOf({ ...targetArguments, modifier, force, trial }),
    output: actionResult,
    async run(call, args) {
      const modifiers = parseModifiers(args.modifier);
      const spot = await aimPointer(call, args);
      await sendInput(call, [spot], args, (hands) => hands.holding(modifiers, async () => hands.move(spot.point)));
      return call.done();
    },
  }),

  mouse_button_down: defineTool({
    kind: 'action',
    description: 'Presses a button and keeps it down, until mouse_button_up or the end of the session.',
    input: argumentsOf({ ...targetArguments, button }),
    output: actionResult,
    async run(call, args) {
      if (call.client.held.buttons.has(args.button)) {
        throw new Refusal('invalid_arguments', `The ${args.button} button is down already. Release it first.`);
      }
      const spot = await aimPointer(call, args, { press: true, orInPlace: true });
      await sendInput(call, [spot], { ...args, separate: true }, async (hands) => {
        hands.move(spot.point);
        hands.button(args.button, true);
        await hands.wait();
        hands.keepHolding();
      });
      return call.done();
    },
  }),

  mouse_button_up: defineTool({
    kind: 'action',
    description: 'Releases a button, where the pointer is or after a move to the place given.',
    input: argumentsOf({ ...targetArguments, button }),
    output: actionResult,
    async run(call, args) {
      if (!call.client.held.buttons.has(args.button)) {
        throw new Refusal(
          'invalid_arguments',
          `The ${args.button} button is not down. Press it with mouse_button_down first.`,
        );
      }
      const spot = await aimRelease(call, args);
      await sendInput(call, [spot], args, async (hands) => {
        if (spot.point) hands.move(spot.point);
        hands.button(args.button, false);
      });
      return call.done();
    },
  }),
};

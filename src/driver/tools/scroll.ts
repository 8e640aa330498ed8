import { z } from 'zod';
import { ancestorsOf, type AxNode, type NumericValue } from '../../contract/accessibility';
import type { Direction } from '../../contract/backend';
import { actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { aimAtElement, aimPointer, type PointSpot, reveal } from '../aim';
import type { Call, DeliveryMode } from '../call';
import { sendInput } from '../dispatch';
import { nameOf } from '../elements';
import { assertVisible, readLive, reread } from '../live-element';
import { takesWheel, wheelPlaceIn } from '../panes';
import { type ElementTarget, resolveElement } from '../targets';
import { argumentsOf, defineTool, elementArguments, targetArguments } from '../tool';
import { modifier, parseModifiers } from './pointer';

const notchesPerPage = 8;

export const scrollTools = {
  scroll: defineTool({
    kind: 'action',
    description:
      'Turns the wheel over a point, or over the innermost scrollable pane that is or holds an element. By element, it refuses at the end of the range.',
    input: argumentsOf({
      ...targetArguments,
      modifier,
      direction: z.enum(['up', 'down', 'left', 'right']),
      amount: z.int().min(1).max(1000).default(3).describe('Notches of the wheel.'),
      by: z.enum(['line', 'page']).default('line').describe(`A page is ${notchesPerPage} notches.`),
    }),
    output: actionResult,
    async run(call, args) {
      const { element_token, direction } = args;
      const modifiers = parseModifiers(args.modifier);
      // With a modifier the wheel zooms, or does whatever else the app likes.
      const semantic =
        element_token !== undefined && args.x === undefined && args.scope !== 'desktop' && modifiers.length === 0;
      const spot = semantic
        ? await aimAtPane(call, await resolveElement(call, { ...args, element_token }), direction, args.delivery_mode)
        : await aimPointer(call, args, { orInPlace: true });
      await sendInput(call, [spot], args, (hands) =>
        hands.holding(modifiers, async () => {
          hands.move(spot.point);
          for (let notch = 0; notch < args.amount * (args.by === 'page' ? notchesPerPage : 1); notch++) {
            if (notch > 0) await hands.wait();
            hands.wheel(direction);
          }
        }),
      );
      return call.done();
    },
  }),

  scroll_into_view: defineTool({
    kind: 'action',
    description: 'Scrolls the panes around an element until it is in view.',
    input: argumentsOf(elementArguments),
    output: actionResult,
    async run(call, args) {
      const target = await resolveElement(call, args);
      const live = await readLive(call, target);
      assertVisible(live);
      const moved =
        (await call.send('accessibility', 'background', () =>
          call.accessibility.scrollIntoView(live.node, live.scene.windows, call.progress),
        )) || (await reveal(call, target, live, args));
      const after = moved ? await reread(call, live.node) : live;
      if (!after?.inView)
        throw new Refusal(
          moved ? 'value_mismatch' : 'element_not_visible',
          `The ${nameOf(live.node)} could not be scrolled into view.`,
        );
      return call.done('confirmed');
    },
  }),
};

async function aimAtPane(
  call: Call,
  target: ElementTarget,
  direction: Direction,
  delivery_mode: DeliveryMode | undefined,
): Promise<PointSpot> {
  const { node, scene } = await readLive(call, target);
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const rangeOf = (pane: AxNode): Promise<NumericValue | undefined> =>
    call.accessibility.scrollRange(pane, axis, scene.windows, call.progress);
  let pane = node;
  // A frame around one view and its scroll bars stands for that view.
  const views = node.children.filter(({ role }) => role !== 'scrollbar');
  const framed = views.length === 1 && node.children.length > 1 ? views : [];
  // A slider or a spin button takes the wheel itself.
  for (const candidate of takesWheel(node) ? [] : [node, ...framed, ...ancestorsOf(node)]) {
    const range = await rangeOf(candidate);
    if (!range || range.max <= range.min) continue;
    if (direction === 'up' || direction === 'left' ? range.now <= range.min : range.now >= range.max) {
      throw new Refusal('scroll_at_end', `The ${nameOf(candidate)} cannot scroll ${direction} any further.`);
    }
    pane = candidate;
    break;
  }

  return aimAtElement(call, { ...target, node: pane }, { pick: await wheelPlaceIn(call, pane, axis), delivery_mode });
}

import { z } from 'zod';
import { ancestorsOf, type AxNode, flatten, type NumericValue } from '../../contract/accessibility';
import type { Direction } from '../../contract/backend';
import { center, contains, type Point, type Rect } from '../../contract/geometry';
import { actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { aimAtElement, aimPointer, type PointSpot } from '../aim';
import type { Call } from '../call';
import { sendInput } from '../dispatch';
import { nameOf } from '../elements';
import { assertVisible, readLive, reread } from '../live-element';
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
        ? await aimAtPane(call, await resolveElement(call, { ...args, element_token }), direction)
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
      const live = await readLive(call, await resolveElement(call, args));
      assertVisible(live);
      const moved = await call.send('accessibility', 'background', () =>
        call.accessibility.scrollIntoView(live.node, live.scene.windows, call.progress),
      );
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

async function aimAtPane(call: Call, target: ElementTarget, direction: Direction): Promise<PointSpot> {
  const { node, scene } = await readLive(call, target);
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const rangeOf = (pane: AxNode): Promise<NumericValue | undefined> =>
    call.accessibility.scrollRange(pane, axis, scene.windows, call.progress);
  let pane = node;
  // A slider or a spin button takes the wheel itself.
  for (const candidate of takesWheel(node) ? [] : [node, ...ancestorsOf(node)]) {
    const range = await rangeOf(candidate);
    if (!range || range.max <= range.min) continue;
    if (direction === 'up' || direction === 'left' ? range.now <= range.min : range.now >= range.max) {
      throw new Refusal('scroll_at_end', `The ${nameOf(candidate)} cannot scroll ${direction} any further.`);
    }
    pane = candidate;
    break;
  }

  // The wheel goes to whatever is innermost under the pointer, so it must be turned clear of what else would take it.
  const inside = flatten(
    (
      await call.accessibility.subtree(pane, scene.windows, call.progress, {
        hidden: false,
        items: false,
        maxNodes: 500,
      })
    )?.children ?? [],
  );
  const scrolls = await Promise.all(
    inside.map(async (inner) => inner.children.length > 0 && (await rangeOf(inner)) !== undefined),
  );
  const rivals = inside.filter((inner, index) => takesWheel(inner) || scrolls[index]);
  await call.accessibility.load(rivals, ['bounds'], call.progress);
  const pick = (area: Rect): Point =>
    pointsOf(area).find((point) => !rivals.some(({ bounds }) => bounds && contains(bounds, point))) ?? center(area);
  return aimAtElement(call, { ...target, node: pane }, { pick });
}

function takesWheel({ role }: AxNode): boolean {
  return /^(slider|spinbutton|combobox|scrollbar)$/.test(role);
}

/** A grid over an area, from its middle outwards. */
function pointsOf({ x, y, width, height }: Rect): Point[] {
  const shares = [0.5, 0.3, 0.7, 0.15, 0.85, 0.03];
  return shares.flatMap((across) =>
    shares.map((down) => ({ x: Math.floor(x + width * across), y: Math.floor(y + height * down) })),
  );
}

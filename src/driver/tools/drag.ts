import { z } from 'zod';
import type { Point } from '../../contract/geometry';
import { actionResult } from '../../contract/records';
import { aimPointer } from '../aim';
import { sendInput } from '../dispatch';
import { argumentsOf, defineTool, targetArguments } from '../tool';
import { button, force, modifier, parseModifiers } from './pointer';

/** An app that is dragging may not answer; the drag then goes on at this pace. */
const stepAnswerMs = 250;

const { x, y, element_token, pid, window_id, ...shared } = targetArguments;

export const dragTools = {
  drag: defineTool({
    kind: 'action',
    description:
      'Presses at one place, moves in steps and releases at another, in the same window or that of another app.',
    input: argumentsOf({
      ...shared,
      pid,
      window_id,
      element_token,
      from_x: x,
      from_y: y,
      to_pid: pid,
      to_window_id: window_id,
      to_element_token: element_token,
      to_x: x,
      to_y: y,
      button,
      modifier,
      force,
      steps: z.int().min(1).max(1000).default(10),
      duration_ms: z.number().min(0).max(60_000).default(100),
    }),
    output: actionResult,
    async run(call, args) {
      const modifiers = parseModifiers(args.modifier);
      const from = await aimPointer(call, { ...args, x: args.from_x, y: args.from_y }, { press: true });
      const elsewhere = args.to_element_token ?? args.to_window_id ?? args.to_pid;
      const window =
        elsewhere === undefined
          ? { window_id: from.target?.window.id }
          : { pid: args.to_pid, window_id: args.to_window_id };
      const end = { ...window, element_token: args.to_element_token, x: args.to_x, y: args.to_y };
      const to = await aimPointer(call, { ...end, scope: args.scope, force: args.force, snapshot_id: null });
      call.aimed.window_id = from.target?.window.id;

      const scene = await call.driver.scene();
      const windows = new Set([from, to].flatMap(({ target, point }) => target?.window ?? scene.at(point) ?? []));
      await sendInput(call, [from, to], { ...args, separate: true }, async (hands) => {
        // Drag and drop is a conversation between the two apps, so each step waits until both have read the last.
        const step = async (): Promise<void> => {
          await hands.wait(args.duration_ms / (args.steps + 3));
          for (const each of windows) await call.backend.windows.acknowledge(each, call.progress.renewed(stepAnswerMs));
        };
        await hands.holding(modifiers, async () => {
          hands.move(from.point);
          hands.button(args.button, true);
          await step();
          for (const point of pathBetween(from.point, to.point, args.steps)) {
            hands.move(point);
            await step();
          }
          hands.button(args.button, false);
        });
      });
      return call.done();
    },
  }),
};

/** A target learns of a drag from one move and accepts it at the next, so the path ends with two more on the target. */
function pathBetween(from: Point, to: Point, steps: number): Point[] {
  const line = Array.from({ length: steps }, (_, index) => ({
    x: Math.round(from.x + ((to.x - from.x) * (index + 1)) / steps),
    y: Math.round(from.y + ((to.y - from.y) * (index + 1)) / steps),
  }));
  return [...line, { x: to.x + Math.sign(from.x - to.x), y: to.y + Math.sign(from.y - to.y) }, to];
}

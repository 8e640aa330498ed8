import { z } from 'zod';
import type { WindowChange, WindowInfo } from '../../contract/backend';
import { sameRect } from '../../contract/geometry';
import { actionResult, windowRecord } from '../../contract/records';
import { Refusal, tolerate } from '../../contract/refusal';
import type { Call } from '../call';
import { activate } from '../foreground';
import { isTopLevel } from '../scene';
import { resolveWindow, type WindowTarget } from '../targets';
import { argumentsOf, defineTool, windowArguments } from '../tool';

const managerMs = 2000;
const widestBorder = 8;
const catchUpMs = 500;
const coordinate = z.number().min(-32_000).max(32_000).optional();
const length = z.number().min(1).max(32_000).optional();
const windowResult = actionResult.extend({ window: windowRecord.optional() });

/** Asks the window manager for a change, and waits until `made` holds of the window. */
async function change(
  call: Call,
  { app, window }: WindowTarget,
  what: WindowChange,
  made: (now: WindowInfo) => boolean,
): Promise<WindowInfo> {
  await call.backend.input.rest();
  await call.send('window_manager', 'foreground', () => call.backend.windows.request(window, what));
  app.unread = window;
  let now = window;
  if (
    await call.readBack(
      managerMs,
      async () => made((now = (await call.driver.scene()).require(window.id))) || undefined,
    )
  )
    return now;
  const { x, y, width, height } = now.bounds;
  const state =
    what.type === 'frame'
      ? `is ${width}×${height} at (${x}, ${y}): the app limits its size or place`
      : `did not ${what.type}`;
  throw new Refusal('value_mismatch', `The window ${JSON.stringify(window.title)} ${state}.`, { bounds: now.bounds });
}

async function confirmed(call: Call, { window }: WindowTarget): Promise<z.output<typeof windowResult>> {
  const scene = await call.driver.scene();
  return { ...call.done('confirmed'), window: scene.describe(scene.require(window.id)) };
}

async function close(call: Call, { app, window, scene }: WindowTarget): Promise<z.output<typeof windowResult>> {
  await call.backend.input.rest();
  await call.send('window_manager', 'background', () => call.backend.windows.request(window, { type: 'close' }));
  // The app may ask a question first, or decline.
  const answer = await call.readBack(managerMs, async () => {
    const now = await call.driver.scene();
    return !now.find(window.id) ? 'closed' : now.of(app).some(({ id }) => !scene.find(id)) ? 'asked' : undefined;
  });
  if (!answer)
    throw new Refusal(
      'value_mismatch',
      `The window ${JSON.stringify(window.title)} was asked to close, and is still open.`,
    );
  return call.done(answer === 'closed' ? 'confirmed' : 'unverifiable');
}

export const windowTools = {
  list_windows: defineTool({
    kind: 'observation',
    description: 'Lists the open windows, oldest first. Menus and tooltips count as parts of their windows.',
    input: argumentsOf({ pid: windowArguments.pid, on_screen_only: z.boolean().default(false) }),
    output: z.object({ windows: z.array(windowRecord) }),
    unordered: true,
    async run(call, { pid, on_screen_only }) {
      const app = pid === undefined ? undefined : call.driver.apps.find(pid);
      // Windows that input has opened or closed should show, but a busy app's windows can still be listed.
      const brief = call.withDeadline(catchUpMs);
      await Promise.all(
        (app ? [app] : call.driver.apps.all).map((each) => brief.catchUp(each).catch(tolerate('app_not_responding'))),
      );
      const scene = await call.driver.scene();
      const wanted = (window: WindowInfo): boolean =>
        isTopLevel(window) &&
        (pid === undefined || scene.appOf(window) === app) &&
        (!on_screen_only || scene.isOnScreen(window));
      return {
        windows: scene.windows
          .filter(wanted)
          .sort((a, b) => a.age - b.age)
          .map((window) => scene.describe(window)),
      };
    },
  }),

  bring_to_front: defineTool({
    kind: 'action',
    description: 'Activates and raises a window, and leaves it so.',
    input: argumentsOf(windowArguments),
    output: windowResult,
    async run(call, args) {
      const target = await resolveWindow(call, args);
      const front = target.scene.blockerOf(target.window) ?? target.window;
      await call.driver.inputLock.run(() => call.send('window_manager', 'foreground', () => activate(call, front)));
      return confirmed(call, target);
    },
  }),

  set_window_frame: defineTool({
    kind: 'action',
    description: 'Moves or resizes the area that the app draws, and reads the result back.',
    input: argumentsOf({ ...windowArguments, x: coordinate, y: coordinate, width: length, height: length }),
    output: windowResult,
    async run(call, args) {
      let target = await resolveWindow(call, args);
      const given = (['x', 'y', 'width', 'height'] as const).filter((key) => args[key] !== undefined);
      const bounds = Object.fromEntries(given.map((key) => [key, Math.round(args[key]!)]));
      if (target.window.maximized) {
        await change(call, target, { type: 'restore' }, ({ maximized }) => !maximized);
        target = await resolveWindow(call, args);
      }
      // A window manager counts a border that the app asked for, though it draws none, so the first try may be off by that.
      const offBy = (now: WindowInfo, key: 'x' | 'y' | 'width' | 'height'): number =>
        now.bounds[key] - (bounds[key] ?? now.bounds[key]);
      const exact = (now: WindowInfo): boolean => given.every((key) => offBy(now, key) === 0);
      const near = (now: WindowInfo): boolean =>
        !sameRect(now.bounds, target.window.bounds) &&
        given.every((key) => Math.abs(offBy(now, key)) <= (key.length === 1 ? widestBorder : 0));
      const landed = await change(call, target, { type: 'frame', bounds }, (now) => exact(now) || near(now));
      const corrected = {
        ...landed.bounds,
        x: landed.bounds.x - 2 * offBy(landed, 'x'),
        y: landed.bounds.y - 2 * offBy(landed, 'y'),
      };
      if (!exact(landed)) await change(call, target, { type: 'frame', bounds: corrected }, exact);
      return confirmed(call, target);
    },
  }),

  set_window_state: defineTool({
    kind: 'action',
    description: 'Minimises, maximises or restores a window, or asks it to close as its close button does.',
    input: argumentsOf({ ...windowArguments, state: z.enum(['minimized', 'maximized', 'normal', 'closed']) }),
    output: windowResult,
    async run(call, args) {
      const target = await resolveWindow(call, args);
      if (args.state === 'closed') return close(call, target);
      if (args.state === 'minimized') {
        await change(call, target, { type: 'minimize' }, ({ minimized }) => minimized);
        return confirmed(call, target);
      }
      if (target.window.minimized) await change(call, target, { type: 'activate' }, ({ minimized }) => !minimized);
      const maximize = args.state === 'maximized';
      await change(
        call,
        target,
        { type: maximize ? 'maximize' : 'restore' },
        ({ maximized }) => maximized === maximize,
      );
      return confirmed(call, target);
    },
  }),
};

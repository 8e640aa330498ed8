// Breaks each oracle on purpose. One that stays quiet now would stay quiet in a cell too.
import type { Gesture, WindowInfo } from '../../contract/backend';
import type { Violation } from '../../contract/desktop';
import { Progress } from '../../contract/progress';
import { OracleViolation } from '../../oracles/violation';
import type { Rig } from '../../runner/rig';

const stepMs = 5000;

/** Real input from the user's own keyboard and pointer, past the driver's checks. */
async function asUser({ host }: Rig, act: (gesture: Gesture) => unknown): Promise<void> {
  const gesture = await host.backend.input.begin(
    { delivery: 'foreground', targets: [], covers: [] },
    new Progress(stepMs),
  );
  await act(gesture);
  await gesture.flush();
  await gesture.finish();
}

async function until({ host: { backend } }: Rig, holds: (windows: WindowInfo[]) => boolean): Promise<void> {
  await backend.changes.until(new Progress(stepMs), async () => holds(await backend.windows.list()) || undefined);
}

export interface Sabotage {
  what: string;
  oracles: Violation['oracle'][];
  run(rig: Rig, window: WindowInfo): Promise<void>;
}

export const sabotages: Sabotage[] = [
  {
    what: 'a leaked key',
    oracles: ['input'],
    run: (rig) =>
      asUser(rig, async (gesture) => {
        await gesture.prepare(['x'], new Progress(stepMs));
        for (const down of [true, false]) gesture.key('x', down);
      }),
  },
  {
    what: 'a moved pointer',
    oracles: ['pointer'],
    run: (rig) => asUser(rig, (gesture) => gesture.move({ x: 5, y: 5 })),
  },
  {
    what: 'a stolen focus',
    oracles: ['focus', 'active_window'],
    async run(rig, window) {
      await rig.host.backend.windows.request(window, { type: 'activate' });
      await until(rig, (windows) => windows.some(({ id, active }) => active && id === window.id));
    },
  },
  {
    what: 'a raised window',
    oracles: ['stacking'],
    async run(rig, window) {
      const { windows } = rig.host.backend;
      await windows.request(window, { type: 'alwaysOnTop', on: true });
      await windows.request(window, { type: 'activate' });
      await until(rig, (stack) => stack.at(-1)?.id === window.id);
      await windows.request(window, { type: 'alwaysOnTop', on: false });
    },
  },
  {
    what: 'a dead sentinel',
    oracles: ['heartbeat'],
    run: ({ host, sentinel }) => host.launcher.launches.find(({ pid }) => pid === sentinel.pid)!.end(),
  },
];

export async function assertCaught(rig: Rig, window: WindowInfo, sabotage: Sabotage): Promise<void> {
  const violations = await rig.sentinel
    .guard(() => sabotage.run(rig, window))
    .then(
      (): Violation[] => [],
      (error: unknown) => {
        if (!(error instanceof OracleViolation) || error.violations[0]!.oracle === 'availability') throw error;
        return error.violations;
      },
    );
  const quiet = sabotage.oracles.filter((name) => !violations.some(({ oracle }) => oracle === name));
  if (quiet.length > 0) throw new Error(`the oracle ${quiet.join(' and ')} did not notice`);
}

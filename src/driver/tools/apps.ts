import { z } from 'zod';
import type { WindowInfo } from '../../contract/backend';
import { describeExit } from '../../contract/processes';
import { exit, windowRecord } from '../../contract/records';
import { Refusal, tolerate } from '../../contract/refusal';
import type { App } from '../apps';
import type { Call } from '../call';
import { activate } from '../foreground';
import { isTopLevel } from '../scene';
import { argumentsOf, defineTool } from '../tool';

const focusMs = 300;

const argument = z.string().refine((text) => !text.includes('\0'), 'must not hold a NUL character');

export const appTools = {
  list_apps: defineTool({
    kind: 'observation',
    description: 'Lists the apps that were launched, and any other process that has a window.',
    input: argumentsOf({}),
    output: z.object({
      apps: z.array(
        z.object({
          pid: z.int(),
          launch_pid: z.int().optional().describe('Of the process that was started, which may be a launcher.'),
          name: z.string(),
          running: z.boolean(),
          exit: exit.optional(),
        }),
      ),
    }),
    async run(call) {
      await call.driver.scene();
      return {
        apps: call.driver.apps.all.map((app) => ({
          pid: app.pid,
          launch_pid: app.launch?.pid,
          name: app.name,
          running: app.running,
          exit: app.exit,
        })),
      };
    },
  }),

  launch_app: defineTool({
    kind: 'lifecycle',
    description:
      'Starts a program on the desktop, and waits for its first window. The pid is that of the process that shows it.',
    input: argumentsOf({
      name: argument.min(1).describe('A program on the PATH, or the path of one.'),
      additional_arguments: z.array(argument).default([]),
      env: z.record(argument, argument).default({}),
      cwd: argument.optional(),
      wait_for_window: z.boolean().default(true),
    }),
    output: z.object({ pid: z.int(), windows: z.array(windowRecord) }),
    timeoutMs: 30_000,
    async run(call, { name, additional_arguments, env, cwd, wait_for_window }) {
      await call.driver.rest();
      const { active } = await call.driver.scene();
      const app = call.driver.apps.add(
        await call.driver.host.launcher.launch({ command: name, args: additional_arguments, env, cwd }),
      );
      if (!wait_for_window) return { pid: app.pid, windows: [] };
      try {
        const windows = await firstWindows(call, app);
        // The window manager gives a new window the focus, which was the person's.
        if (active?.foreign) await giveBackAfterLaunch(call, app, active);
        return { pid: app.pid, windows };
      } catch (error) {
        await app.launch!.end();
        throw error;
      }
    },
  }),

  kill_app: defineTool({
    kind: 'lifecycle',
    description: 'Ends every process of a launch, by force if need be, and answers when they are gone.',
    input: argumentsOf({ pid: z.int().positive() }),
    output: z.object({ pid: z.int(), exit: exit.optional() }),
    unordered: true,
    async run(call, { pid }) {
      const app = call.driver.apps.require(pid);
      if (!app.launch)
        throw new Refusal(
          'app_not_found',
          `Process ${pid} was not launched here, so it is not ours to end. Close its window.`,
        );
      await call.announce();
      await app.launch.end();
      // The display learns of an exit a moment after the kernel does.
      await call.backend.changes.until(
        call.progress,
        async () => (await call.driver.scene()).of(app).length === 0 || undefined,
      );
      return { pid, exit: app.exit };
    },
  }),
};

async function giveBackAfterLaunch(call: Call, app: App, theirs: WindowInfo): Promise<void> {
  const taken = await call.readBack(focusMs, async () =>
    (await call.driver.scene()).of(app).find(({ active }) => active),
  );
  if (taken) await activate(call, theirs).catch(tolerate('window_not_found', 'focus_lost'));
}

async function firstWindows(call: Call, app: App): Promise<z.output<typeof windowRecord>[]> {
  const launch = app.launch!;
  const windows = await call.backend.changes.until(call.progress, async () => {
    const scene = await call.driver.scene();
    const shown = scene.of(app).filter(isTopLevel);
    if (shown.length > 0) return shown.map((window) => scene.describe(window));
    // A launcher that exits with 0 may have left the app running; any other exit is a failure.
    const own = launch.exitOf(launch.pid);
    const ended = launch.exit ?? (own?.code === 0 ? undefined : own);
    if (!ended) return undefined;
    const twin = call.driver.apps.all.find((other) => other !== app && other.name === app.name && other.running);
    const handOver =
      twin && ended.code === 0
        ? ` It seems to allow one instance, and to have handed over to pid ${twin.pid}; use that app.`
        : call.driver.host.shared && ended.code === 0
          ? ' It seems to allow one instance, and to have handed over to a copy that was already running on this desktop. Close that copy, or use a private desktop.'
          : '';
    const details = { exit: ended, ...(handOver && twin && { handed_over_to: twin.pid }) };
    throw new Refusal(
      'launch_failed',
      `${app.name} ${describeExit(ended)} before it showed a window.${handOver}${app.outputTail()}`,
      details,
    );
  });
  if (windows) return windows;
  throw new Refusal(
    'launch_failed',
    `${app.name} showed no window in the time allowed. Raise the timeout, or pass waitForWindow: false.${app.outputTail()}`,
  );
}

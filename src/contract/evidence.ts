// The records that one test leaves behind. Each carries the version of its format.
import { z } from 'zod';
import { desktopOptions } from './desktop';
import { actionResult, rect } from './records';
import { roles } from './roles';

export const formatVersion = 1;
export const version = z.literal(formatVersion);

export const files = {
  transcript: 'tool-calls.jsonl',
  trajectory: 'trajectory.json',
  video: 'recording.mp4',
  fixtureState: 'fixture-state.json',
  sentinelEvents: 'sentinel-events.jsonl',
  observation: 'desktop-observation.txt',
  processes: 'processes.json',
  timing: 'timing.json',
  manifest: 'manifest.json',
} as const;

export const evidenceMode = z.enum(['on', 'retain-on-failure', 'off']);

const moment = { time: z.iso.datetime(), offset_ms: z.number() };
const stamp = z.object({ id: z.int(), ...moment, duration_ms: z.number() });

/** A line of `tool-calls.jsonl`. */
export const toolCall = stamp.extend({
  version,
  transport: z.string(),
  tool: z.string(),
  arguments: z.unknown(),
  is_error: z.boolean(),
  result: z.record(z.string(), z.unknown()),
  images: z.array(z.object({ length: z.int(), sha256: z.string() })),
  folded: z
    .int()
    .optional()
    .describe('How many calls before this one had the same request and answer, and are left out.'),
});

const turnSummary = stamp.extend({
  turn: z.string().regex(/^turn-\d+$/),
  tool: z.string(),
  ...actionResult.shape,
  code: z.string().optional(),
});

const shot = z.union([
  z.object({ offset_ms: z.number(), under_sentinel: z.boolean().describe('Covered windows are drawn over it.') }),
  z.object({ missing: z.string() }),
]);

/** `turn-NNN/action.json`. Its `id` is that of the call in the transcript. */
export const turnRecord = turnSummary.extend({
  version,
  arguments: z.unknown(),
  result: z.record(z.string(), z.unknown()),
  aimed: z.object({
    window_id: z.int().optional(),
    element: z.object({ role: z.string(), label: z.string() }).optional(),
    frame: rect.optional(),
  }),
  pointer: z.array(z.object({ x: z.number(), y: z.number(), pressed: z.boolean(), offset_ms: z.number() })),
  before: shot,
  after: shot,
  step: z
    .object({ title: z.string(), file: z.string().optional(), line: z.int().optional(), code: z.string().optional() })
    .optional()
    .describe('The call of the test that made it.'),
  tree: z
    .object({ file: z.string().regex(/^turn-\d+\/tree\.json$/), offset_ms: z.number() })
    .optional()
    .describe('The last tree that had been read. One that is the same as an earlier one is not saved again.'),
});

/** `turn-NNN/tree.json`: the visible elements, in document order. */
export const treeRecord = z.object({
  version,
  truncated: z.boolean().describe('Some are left out.'),
  nodes: z.array(
    z.object({
      role: z.enum(roles),
      alias: z.enum(roles).optional(),
      name: z.string(),
      depth: z.int(),
      flags: z.string().optional(),
      frame: rect.optional(),
    }),
  ),
});

/** `timing.json`: for each app's output and journal, how many lines it had by each of some offsets. */
export const timing = z.object({ version, files: z.record(z.string(), z.array(z.tuple([z.number(), z.int()]))) });

/** `trajectory.json`. */
export const trajectory = z.object({
  version,
  started: z.iso.datetime().describe('Where every offset, and the video, start.'),
  duration_ms: z.number(),
  screen: z.object({ width: z.int(), height: z.int() }),
  video: z.literal(files.video).optional(),
  video_ms: z.number().optional().describe('The offset of its last frame.'),
  turns: z.array(turnSummary),
  omitted_turns: z.int(),
  error: z.string().optional(),
});

/** A line of `sentinel-events.jsonl`. */
export const sentinelEvent = z.looseObject({ version, event: z.string(), ...moment });

/** `processes.json`: every process that a test's desktop is known to have held. */
export const ownedProcesses = z.object({
  version,
  processes: z.array(
    z.object({ boot_id: z.string(), pid_namespace: z.string(), uid: z.int(), pid: z.int(), start_time: z.number() }),
  ),
  teardown: z
    .enum(['clean', 'survivors', 'shared'])
    .describe('A shared desktop outlasts the test; if one of its processes survives, the whole run fails.'),
});

/** `fixture-state.json`: the merged journal of each app that kept one. */
export const fixtureState = z.object({
  version,
  apps: z.array(
    z.object({ command: z.string(), state: z.record(z.string(), z.unknown()), problem: z.string().optional() }),
  ),
});

/** Where a test ran. */
export const setting = z.object({
  deskwright: z.string(),
  node: z.string(),
  system: z.string(),
  boot_id: z.string(),
  shard: z.object({ current: z.int(), total: z.int() }).optional(),
  desktop: z.object(desktopOptions.pick({ desktopKind: true, desktopSize: true, compositor: true }).shape).optional(),
});

/** A path that stays inside its folder. */
export const innerPath = z.string().regex(/^(?!.*(^|\/)\.\.(\/|$))[^/]/, 'expected a path inside the folder');

/** `manifest.json`: written last, so evidence that has one is whole. */
export const manifest = z.object({
  version,
  test_id: z.string(),
  retry: z.int(),
  started: z.iso.datetime(),
  recorded: z.boolean().describe('False if the option evidence turned recording off, or dropped what was recorded.'),
  setting,
  files: z.record(innerPath, z.string()).describe('The digest of each file.'),
});

export type EvidenceMode = z.output<typeof evidenceMode>;
export type Stamp = z.output<typeof stamp>;
export type ToolCall = z.output<typeof toolCall>;
export type Shot = z.output<typeof shot>;
export type TurnSummary = z.output<typeof turnSummary>;
export type TurnRecord = z.output<typeof turnRecord>;
export type TreeRecord = z.output<typeof treeRecord>;
export type Timing = z.output<typeof timing>;
export type Trajectory = z.output<typeof trajectory>;
export type OwnedProcesses = z.output<typeof ownedProcesses>;
export type FixtureState = z.output<typeof fixtureState>;
export type Setting = z.output<typeof setting>;
export type Manifest = z.output<typeof manifest>;

// The records of a whole run, and of its cells.
import { z } from 'zod';
import { innerPath, setting, version } from './evidence';
import { refusalCodes } from './refusal';
import { slugOf } from './text';

export const runFiles = {
  launchLog: 'launch.log',
  version: 'version.txt',
  doctor: 'doctor.json',
  environment: 'environment.jsonl',
  cases: 'cases.jsonl',
  results: 'results.jsonl',
  summary: 'summary.md',
  viewer: 'index.html',
  seal: 'run.json',
} as const;

/** What a verification lane adds. */
export const laneFiles = {
  preflightLog: 'preflight.log',
  busAddress: 'at-spi-address.txt',
  health: 'health_report.json',
  permissions: 'check_permissions.json',
  daemon: 'daemon.json',
} as const;

/** Holds a folder for each case, with one for each attempt in it. */
export const casesFolder = 'cases';

/** The folder of the preflight's own recording and processes. */
export const preflightFolder = 'preflight';

/** How a test tells reporters about itself: annotations travel in a blob report. */
export const annotations = {
  cell: 'cell',
  outcome: 'cell outcome',
  driver: 'driver',
  environment: 'environment error',
} as const;

export const expectation = z.union(
  [z.enum(['delivered', 'observed']), z.strictObject({ refused: z.array(z.enum(refusalCodes)).min(1) })],
  `expected 'delivered', 'observed', or { refused: [...] } with some of: ${refusalCodes.join(', ')}`,
);

/** What a cell declares. */
export const cellFacts = z.object({
  cell_id: z.string(),
  app: z.string(),
  action: z.string(),
  targeting: z.enum(['ax', 'px']),
  delivery: z.enum(['background', 'foreground']),
  expected: expectation,
  upstream: z.string().optional(),
});

/** What a cell saw. */
export const cellOutcome = z.object({
  observed_behavior: z.enum(['delivered', 'observed', 'refused', 'no_effect', 'error', 'not_run']),
  refusal_code: z.string().optional(),
  violated_oracles: z.array(z.string()).optional(),
  inexpressible: z.string().optional().describe('What the cell asks that its outside driver has no way to be asked.'),
  action_ms: z.number().optional().describe('How long the driver took over its actions.'),
});

const ofRun = { version, run_id: z.string() };

/** A line of `cases.jsonl`: a test that was to run. Only a cell has the optional keys. */
export const caseRecord = z.object({
  ...ofRun,
  ...cellFacts.partial().shape,
  case_id: z.string().describe('Unique in its run, and the name of its folder.'),
  cell_id: z.string().describe('For an ordinary test, its case_id.'),
  title: z.string(),
  project: z.string(),
  driver: z.string().optional().describe('Absent if the option was not set.'),
});

const testStatus = z.enum(['pass', 'fail', 'skip', 'environment_error']);

const attemptRecord = z.object({
  retry: z.int(),
  test_status: testStatus,
  started: z.iso.datetime(),
  folder: innerPath.optional().describe('Absent if the test used no desktop.'),
  manifests: z.record(innerPath, z.string()).describe('The digest of the manifest of each desktop.'),
});

/** A line of `results.jsonl`: how a case ended. */
export const resultRecord = caseRecord.extend({
  test_status: testStatus,
  ...cellOutcome.shape,
  duration_ms: z.number(),
  error: z.string().optional(),
  evidence: innerPath.optional().describe('The folder of the last attempt.'),
  attempts: z.array(attemptRecord),
});

/** A line of `environment.jsonl`: each setting in which tests ran, and each way in which one was broken, once. */
export const environmentRecord = z.discriminatedUnion('status', [
  setting.extend({ ...ofRun, status: z.literal('ready') }),
  z.object({ ...ofRun, status: z.literal('absent'), message: z.string() }),
  z.object({ ...ofRun, status: z.literal('error'), message: z.string() }),
]);

/** `run.json`: written last, so a run that has one has ended. */
export const runSeal = z.object({
  ...ofRun,
  lane: z.boolean().describe('A verification lane, which allows no skips and no retries.'),
  shard: setting.shape.shard.describe('Set if the directory is of this one shard.'),
  started: z.iso.datetime(),
  ended: z.iso.datetime(),
  errors: z.array(z.string()).describe('What went wrong outside any one test.'),
  files: z.record(innerPath, z.string()).describe('The digest of each file that belongs to no case.'),
});

/** `daemon.json`: the daemon that the preflight started. */
export const daemonRecord = z.object({
  pid: z.int(),
  socket: z.string(),
  type: z.literal('socket'),
  owner: z.int(),
  mode: z.literal('0600'),
  version: z.string().describe("Deskwright's, as the daemon gave it."),
  format_version: version,
});

/** The id of a cell's case. `project` is given where the run has cells in more than one. */
export function caseIdOf(cell_id: string, project?: string): string {
  return [cell_id.replace(/[^a-z\d-]/g, '-'), slugOf(project ?? '')].filter(Boolean).join('--');
}

export type CellFacts = z.output<typeof cellFacts>;
export type CellOutcome = z.output<typeof cellOutcome>;
export type CaseRecord = z.output<typeof caseRecord>;
export type AttemptRecord = z.output<typeof attemptRecord>;
export type ResultRecord = z.output<typeof resultRecord>;
export type EnvironmentRecord = z.output<typeof environmentRecord>;
export type RunSeal = z.output<typeof runSeal>;

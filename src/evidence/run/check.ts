// The checker. It believes nothing of a run that the run's files do not bear out.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { files } from '../../contract/evidence';
import {
  type CaseRecord,
  caseRecord,
  casesFolder,
  daemonRecord,
  type EnvironmentRecord,
  environmentRecord,
  laneFiles,
  preflightFolder,
  type ResultRecord,
  resultRecord,
  runFiles,
  type RunSeal,
  runSeal,
} from '../../contract/run';
import { shorten } from '../../contract/text';
import { assertPresent, videoEncoder } from '../../desktop/requirements';
import { checkAttempt, checkEarlierAttempt, checkRecording } from './check-attempt';
import { problemOfVideo } from './decode';
import { Inspection } from './inspection';

export interface CheckReport {
  /** A line for each thing wrong. */
  problems: string[];
  results: ResultRecord[];
  videos: number;
  processes: number;
}

export async function checkRun(directory: string): Promise<CheckReport> {
  assertIsRun(directory);
  assertPresent([videoEncoder]);
  const inspection = new Inspection(directory);
  for (const name of Object.values(runFiles)) inspection.require(name);
  const [seal] = inspection.read(runFiles.seal, runSeal);
  const ofThisRun = <T extends { run_id: string }>(name: string, records: T[]): T[] => {
    const stranger = seal && records.find(({ run_id }) => run_id !== seal.run_id);
    if (stranger) inspection.report(name, `has lines from another run, ${stranger.run_id}`);
    return records;
  };
  const environment = ofThisRun(runFiles.environment, inspection.read(runFiles.environment, environmentRecord));
  const cases = ofThisRun(runFiles.cases, inspection.read(runFiles.cases, caseRecord));
  const results = ofThisRun(runFiles.results, inspection.read(runFiles.results, resultRecord));

  const broken = environment.filter((each) => each.status === 'error');
  for (const { message } of broken) inspection.report('the environment is broken', shorten(message, 500));
  if (seal) checkSeal(inspection, seal, broken.length > 0);
  if (seal && !seal.shard) checkShards(inspection, environment);
  checkPairs(inspection, cases, results);
  const unrun = results.filter(({ test_status, attempts }) => test_status === 'fail' && attempts.length === 0);
  if (unrun[0])
    inspection.report('the run', `ended before ${unrun.length} of its cases did, the first being ${unrun[0].case_id}`);
  for (const result of results)
    checkResult(inspection, result, { lane: seal?.lane === true, broken: broken.length > 0 });
  if (results.length > 0 && results.every(({ inexpressible }) => inexpressible))
    inspection.report('the run', 'proves nothing: its driver can express none of its cells');
  if (inspection.processes === 0 && broken.length === 0)
    inspection.report('the run', 'records no process, so no desktop is shown to have run');
  await checkVideos(inspection);
  return { problems: inspection.problems, results, videos: inspection.videos.length, processes: inspection.processes };
}

function assertIsRun(directory: string): void {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${directory} is not a directory. Give the path that a run printed after "Evidence:".`);
  if (Object.values(runFiles).some((name) => existsSync(join(directory, name)))) return;
  const inner = readdirSync(directory).find((name) => name.startsWith('run-'));
  throw new Error(
    `${directory} holds no run. Give a run's own directory${inner ? `, such as ${join(directory, inner)}` : ''}.`,
  );
}

function checkSeal(inspection: Inspection, seal: RunSeal, broken: boolean): void {
  inspection.compare('', seal.files);
  for (const error of seal.errors) inspection.report('the run failed', shorten(error, 500));
  const processes = join(preflightFolder, files.processes);
  if (processes in seal.files || (seal.lane && !broken)) inspection.checkProcesses(processes);
  // A preflight that failed has said so, and stopped there.
  if (!seal.lane || broken) return;
  for (const name of Object.values(laneFiles)) inspection.require(name);
  inspection.read(laneFiles.daemon, daemonRecord);
  checkRecording(inspection, preflightFolder);
}

/** Playwright merges whichever reports it is given, and does not know of one that was lost. */
function checkShards(inspection: Inspection, environment: EnvironmentRecord[]): void {
  const shards = environment.flatMap((each) => (each.status === 'ready' && each.shard) || []);
  for (const total of new Set(shards.map((shard) => shard.total))) {
    for (let current = 1; current <= total; current++) {
      if (!shards.some((shard) => shard.current === current && shard.total === total))
        inspection.report(
          `shard ${current}/${total}`,
          'has no evidence here: its report was not merged, or it ran no desktop',
        );
    }
  }
}

function checkPairs(inspection: Inspection, cases: CaseRecord[], results: ResultRecord[]): void {
  if (cases.length === 0) inspection.report(runFiles.cases, 'has no case, so nothing was tested');
  const counts = new Map<string, number>();
  for (const { case_id } of cases) {
    if (counts.has(case_id)) inspection.report(case_id, `is in ${runFiles.cases} twice`);
    counts.set(case_id, 0);
  }
  for (const { case_id } of results) {
    if (counts.has(case_id)) counts.set(case_id, counts.get(case_id)! + 1);
    else inspection.report(case_id, `has a result, but is not in ${runFiles.cases}`);
  }
  for (const [id, count] of counts)
    if (count !== 1) inspection.report(id, count === 0 ? 'has no result' : `has ${count} results`);
  const folder = join(inspection.root, casesFolder);
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (!counts.has(name)) inspection.report(join(casesFolder, name), 'belongs to no case of this run');
}

function checkResult(inspection: Inspection, result: ResultRecord, run: { lane: boolean; broken: boolean }): void {
  const { case_id, test_status, observed_behavior, expected, refusal_code, attempts } = result;
  const report = (problem: string): void => inspection.report(case_id, problem);
  if (test_status === 'fail' && attempts.length > 0)
    report(`failed (${observed_behavior}): ${shorten(result.error ?? '', 200)}`);
  if (test_status === 'environment_error' && !run.broken) report('was stopped by the environment');
  if (run.lane && test_status === 'skip' && !result.inexpressible)
    report('was skipped, and a verification lane allows no skips');
  if (run.lane && attempts.length > 1) report('was retried, and a verification lane allows no retries');
  if (test_status === 'pass' && attempts.at(-1)?.test_status !== 'pass')
    report('is said to pass, but its last attempt did not');
  const asDeclared =
    typeof expected === 'object'
      ? observed_behavior === 'refused' && expected.refused.some((code) => code === refusal_code)
      : expected === undefined || observed_behavior === expected;
  if (test_status === 'pass' && !asDeclared)
    report(`is said to pass, but ${observed_behavior} is not what it declares`);
  for (const attempt of attempts.slice(0, -1)) checkEarlierAttempt(inspection, attempt);
  for (const attempt of attempts.slice(-1)) checkAttempt(inspection, result, attempt);
}

async function checkVideos(inspection: Inspection): Promise<void> {
  const queue = inspection.videos.values();
  const work = async (): Promise<void> => {
    for (const { name, durationMs } of queue) {
      const problem = await problemOfVideo(join(inspection.root, name), durationMs);
      if (problem) inspection.report(name, problem);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

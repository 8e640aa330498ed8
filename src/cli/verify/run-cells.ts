import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { describeExit } from '../../contract/processes';
import { Progress } from '../../contract/progress';
import { resultRecord, runFiles } from '../../contract/run';
import { temporaryBase } from '../../desktop/folders';
import { readRecords } from '../../evidence/records';
import type { RunDirectory } from '../../evidence/run/directory';
import { ProcessScope } from '../../process/scope';
import { type Lane, laneVariable } from './lane';

/** At the deadline the runner stops by itself, and has this long to save what it has. */
const windDownMs = 15_000;
const graceMs = 3000;

/** These would give the runner another reporter, or make it wait for a debugger. */
const ofAnotherRun = /^(PW_|PWTEST_|PWDEBUG$|PLAYWRIGHT_|FORCE_COLOR$)/;

/** Runs the cells in Playwright, as an owned process. Rejects if it fails in a way that no cell's result says. */
export async function runCells(
  run: RunDirectory,
  lane: Pick<Lane, 'projects' | 'desktop' | 'workers'>,
  progress: Progress,
): Promise<void> {
  const scratch = mkdtempSync(join(temporaryBase(), 'deskwright-lane-'));
  const scope = new ProcessScope([scratch]);
  try {
    const settings: Lane = {
      ...lane,
      directory: run.path,
      scratch,
      root: process.cwd(),
      timeoutMs: Math.max(1, Math.ceil(progress.remaining)),
    };
    const inherited = Object.entries(process.env).filter(([name]) => !ofAnotherRun.test(name));
    const log = run.file(runFiles.launchLog);
    const pid = await scope.start({
      command: process.execPath,
      args: [require.resolve('@playwright/test/cli'), 'test', '--config', require.resolve('./lane-config')],
      env: { ...(Object.fromEntries(inherited) as Record<string, string>), [laneVariable]: JSON.stringify(settings) },
      cwd: scratch,
      stdout: log,
      stderr: log,
    });
    const exit = await scope.changes.until(new Progress(settings.timeoutMs + windDownMs, progress.signal), () =>
      scope.exitOf(pid),
    );
    const { records } = readRecords(run.file(runFiles.results), resultRecord);
    const explained =
      records.some(({ test_status }) => test_status !== 'pass') &&
      records.length === lane.projects.flatMap(({ cells }) => cells).length;
    if (exit?.code === 0 || (exit?.code === 1 && explained)) return;
    throw new Error(
      exit ? `The test runner ${describeExit(exit)}. See ${runFiles.launchLog}.` : 'The test runner hung.',
    );
  } finally {
    await scope.end(graceMs, { withFiles: true });
  }
}

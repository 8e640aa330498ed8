import { dirname, join, resolve } from 'node:path';
import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from '@playwright/test/reporter';
import { type AttemptRecord, casesFolder, runFiles } from '../src/contract/run';
import { diagnose } from '../src/desktop/doctor';
import { explainFailedWrite, writeJson } from '../src/evidence/records';
import type { Case, RunDirectory } from '../src/evidence/run/directory';
import { brokenEnvironmentOf, casesOf, driverOf, outcomeOf, statusOf, textOf } from './cases';
import { collect } from './collect';
import { addPicturesToTrace } from './trace-pictures';
import { ViewedRun } from './viewer/viewed-run';

interface Options {
  /** Where each run gets its directory: by default `artifacts`, beside the configuration file. */
  outputFolder?: string;
  /** @internal The directory of a verification lane, which begins and finishes it itself. */
  laneDirectory?: string;
}

/** `deskwright/reporter`: gathers what the tests left behind into one directory for the run. */
class EvidenceReporter implements Reporter {
  readonly #options: Options;
  readonly #attempts = new Map<TestCase, AttemptRecord[]>();
  readonly #errors: string[] = [];
  /** The encoder of a killed worker is still closing its file as the test ends. */
  readonly #copyAgain: (() => unknown)[] = [];
  #cases = new Map<TestCase, Case>();
  #config: FullConfig | undefined;
  #directory: RunDirectory | undefined;
  #unsaved: string | undefined;

  constructor(options: Options = {}) {
    this.#options = options;
  }

  printsToStdio(): boolean {
    return this.#options.laneDirectory !== undefined;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.#config = config;
    this.#cases = casesOf(suite.allTests());
  }

  onTestBegin(): void {
    this.#save(() => {});
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    // Playwright calls a test that it never reached skipped. A lane has no skips, so there it is left as not run.
    if (result.status === 'skipped' && !driverOf(result) && this.#options.laneDirectory !== undefined) return;
    addPicturesToTrace(result);
    this.#save((run) => {
      const own = this.#cases.get(test)!;
      const folder = join(casesFolder, own.case_id, `attempt-${result.retry + 1}`);
      const { any, manifests, settings } = collect(result, run.file(folder));
      if (any && settings.length === 0) this.#copyAgain.push(() => collect(result, run.file(folder)));
      for (const setting of settings) run.note({ status: 'ready', ...setting });
      const broken = brokenEnvironmentOf(test, result);
      if (broken !== undefined) run.note({ status: 'error', message: broken });

      const test_status = statusOf(test, result, own.action !== undefined);
      const started = result.startTime.toISOString();
      const attempt = { retry: result.retry, test_status, started, folder: any ? folder : undefined, manifests };
      const attempts = [...(this.#attempts.get(test) ?? []), attempt];
      this.#attempts.set(test, attempts);
      const error = result.errors.map(textOf).join('\n\n') || undefined;
      const outcome = outcomeOf(result, attempt);
      run.record({
        ...own,
        driver: driverOf(result),
        test_status,
        ...outcome,
        duration_ms: result.duration,
        error,
        evidence: attempt.folder,
        attempts,
      });
      const line = `[${this.#attempts.size}/${this.#cases.size}] ${outcome.inexpressible ? 'cannot express' : test_status} ${own.case_id} (${(result.duration / 1000).toFixed(1)} s)`;
      run.log(test_status === 'fail' ? `${line}\n${error ?? ''}` : line);
    });
  }

  onError(error: TestError): void {
    this.#errors.push(textOf(error));
  }

  async onEnd({ status }: FullResult): Promise<{ status: FullResult['status'] } | undefined> {
    // Listing the tests is no run.
    if (!this.#directory && !this.#unsaved && status === 'passed') return undefined;
    let broken = false;
    this.#save((run) => {
      for (const copy of this.#copyAgain) copy();
      const errors = [...this.#errors, ...(this.#unsaved ? [this.#unsaved] : [])];
      if (status === 'interrupted' || status === 'timedout') errors.push(`The run ended early: ${status}.`);
      for (const error of errors) run.log(error);
      const [message] =
        this.#attempts.size === 0
          ? errors.filter((error) => /This machine lacks|desktopKind native needs|runs on Linux only/.test(error))
          : [];
      if (message) run.note({ status: 'error', message });
      if (this.#options.laneDirectory !== undefined) return;
      const shard = this.#config?.shard ?? undefined;
      ({ broken } = run.finish({ lane: false, shard, errors: errors.filter((error) => error !== message) }));
    });
    // A retry may pass on a machine that was broken a moment ago. That is not a good run.
    return status === 'passed' && (this.#unsaved || broken) ? { status: 'failed' } : undefined;
  }

  async onExit(): Promise<void> {
    if (this.#unsaved) console.error(this.#unsaved);
    if (this.#directory && !this.#options.laneDirectory) console.log(`Evidence: ${this.#directory.path}`);
  }

  /** Playwright only prints what a reporter throws. Here it fails the run. */
  #save(step: (run: RunDirectory) => void): void {
    try {
      step(this.#directory ?? this.#open());
    } catch (error) {
      this.#unsaved ??= `The run's evidence could not be saved: ${explainFailedWrite(error)}`;
    }
  }

  #open(): RunDirectory {
    const { outputFolder = 'artifacts', laneDirectory } = this.#options;
    if (laneDirectory !== undefined) return (this.#directory = new ViewedRun(laneDirectory));
    const configFile = this.#config?.configFile;
    const run = (this.#directory = ViewedRun.create(resolve(configFile ? dirname(configFile) : '.', outputFolder)));
    run.declare([...this.#cases.values()]);
    writeJson(run.file(runFiles.doctor), diagnose());
    return run;
  }
}

export = EvidenceReporter;

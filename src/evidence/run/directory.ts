import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { formatVersion, type Setting } from '../../contract/evidence';
import { packageVersion } from '../../contract/package';
import {
  type CaseRecord,
  caseRecord,
  casesFolder,
  type EnvironmentRecord,
  environmentRecord,
  type ResultRecord,
  resultRecord,
  runFiles,
  type RunSeal,
} from '../../contract/run';
import { digestsOf, filesIn, readRecords, toJsonLines, writeJson } from '../records';
import { summarize } from './summary';

type OfRun = 'version' | 'run_id';
export type Case = Omit<CaseRecord, OfRun>;
export type Result = Omit<ResultRecord, OfRun>;
export type EnvironmentNote = ({ status: 'ready' } & Setting) | { status: 'absent' | 'error'; message: string };

/** The directory of one run. All that it knows is in its files, so one process can finish what another began. */
export class RunDirectory {
  readonly id: string;
  readonly #started = new Date().toISOString();

  /** Makes a new one in `parent`. */
  static create<Run extends RunDirectory>(this: new (path: string) => Run, parent: string): Run {
    mkdirSync(parent, { recursive: true });
    const run = new this(resolve(parent, `run-${randomBytes(4).toString('hex')}`));
    // Not recursive, so that it fails before it would use a directory twice.
    mkdirSync(run.path);
    for (const name of [runFiles.environment, runFiles.results]) writeFileSync(run.file(name), '');
    writeFileSync(run.file(runFiles.version), `deskwright ${packageVersion}\n`);
    run.log(
      `${run.id}: ${process.argv
        .slice(1)
        .map((word, index) => (index === 0 ? basename(word) : word))
        .join(' ')}`,
    );
    return run;
  }

  constructor(readonly path: string) {
    this.id = basename(path);
  }

  file(name: string): string {
    return join(this.path, name);
  }

  log(text: string, name: string = runFiles.launchLog): void {
    appendFileSync(this.file(name), `${new Date().toISOString()} ${text.trimEnd().replaceAll('\n', '\n    ')}\n`);
  }

  /** Says each thing once, however many tests meet it. */
  note(environment: EnvironmentNote): void {
    const line = toJsonLines([this.#own(environment)]);
    const file = this.file(runFiles.environment);
    if (!readFileSync(file, 'utf8').includes(line)) appendFileSync(file, line);
  }

  declare(cases: Case[]): void {
    writeFileSync(this.file(runFiles.cases), toJsonLines(cases.map((each) => this.#own(each))));
  }

  /** Call after each attempt. The last result of a case stands. */
  record(result: Result): void {
    appendFileSync(this.file(runFiles.results), toJsonLines([this.#own(result)]));
  }

  /** Leaves one result for each case, and writes the summary and then the seal. */
  finish(end: Pick<RunSeal, 'lane' | 'shard' | 'errors'>): { results: ResultRecord[]; broken: boolean } {
    if (!existsSync(this.file(runFiles.cases))) this.declare([]);
    const cases = readRecords(this.file(runFiles.cases), caseRecord);
    const recorded = readRecords(this.file(runFiles.results), resultRecord);
    const environment: EnvironmentRecord[] = readRecords(this.file(runFiles.environment), environmentRecord).records;
    const broken = environment.some(({ status }) => status === 'error');
    const latest = new Map(recorded.records.map((result) => [result.case_id, result]));
    const results = cases.records.map((each) => latest.get(each.case_id) ?? notRun(each, broken));
    const errors = [...end.errors, ...recorded.problems.map((problem) => `${runFiles.results} ${problem}`)];
    writeFileSync(this.file(runFiles.results), toJsonLines(results));
    writeFileSync(this.file(runFiles.summary), summarize({ id: this.id, results, environment, errors }));
    const own = filesIn(this.path).filter((name) => !name.startsWith(`${casesFolder}/`));
    const times = { started: this.#started, ended: new Date().toISOString() };
    const seal: RunSeal = this.#own({ ...end, ...times, errors, files: digestsOf(this.path, own) });
    writeJson(this.file(runFiles.seal), seal);
    return { results, broken };
  }

  #own<T>(record: T): Pick<CaseRecord, OfRun> & T {
    return { version: formatVersion, run_id: this.id, ...record };
  }
}

function notRun(each: CaseRecord, broken: boolean): ResultRecord {
  return {
    ...each,
    test_status: broken ? 'environment_error' : 'fail',
    observed_behavior: 'not_run',
    duration_ms: 0,
    error: 'The run ended before this case did.',
    attempts: [],
  };
}

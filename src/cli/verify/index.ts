import { availableParallelism } from 'node:os';
import { StringDecoder } from 'node:string_decoder';
import { z } from 'zod';
import { ViewedRun } from '../../../reporters/viewer/viewed-run';
import { desktopOptions } from '../../contract/desktop';
import { nameOfDriver } from '../../contract/driver-choice';
import { readFrom } from '../../contract/files';
import { Progress } from '../../contract/progress';
import { messageOf } from '../../contract/refusal';
import { caseIdOf, runFiles } from '../../contract/run';
import { validate } from '../../contract/validation';
import { checkDesktop } from '../../desktop';
import { diagnose } from '../../desktop/doctor';
import { assertPresent, sentinelRuntime, videoEncoder } from '../../desktop/requirements';
import { explainFailedWrite, writeJson } from '../../evidence/records';
import type { RunDirectory } from '../../evidence/run/directory';
import { tallyOf } from '../../evidence/run/summary';
import { fixtureApps } from '../../runner/cells/fixture-apps';
import { check } from '../check';
import type { LaneDesktop } from './lane';
import { preflight } from './preflight';
import { runCells } from './run-cells';
import { projectsOf, select, type Selection } from './selection';

const deadline = { baseSeconds: 120, secondsForEachCell: 10 };
const progressMs = 200;

const verifyOptions = z.object({
  kind: desktopOptions.shape.desktopKind,
  disposable: z.boolean().default(false),
  grep: z.string().min(1).optional(),
  driver: z.array(z.string().min(1)).default([]),
  all: z.boolean().optional(),
  compositor: z.boolean().default(false),
  requireElectron: z.boolean().optional(),
  commit: z
    .string()
    .regex(/^[\da-f]{7,64}$/i, 'expected at least 7 digits of a commit hash')
    .optional(),
  deadline: z.coerce.number().positive().max(86_400).optional(),
  workers: z.coerce.number().int().min(1).max(64).default(Math.min(4, availableParallelism())),
  output: z.string().min(1).default('artifacts'),
});
type Options = z.output<typeof verifyOptions>;

/** Doctor, preflight, cells, teardown, and then the checker, whose verdict is the command's. */
export async function verify(given: object): Promise<void> {
  const options = validate(verifyOptions, given, 'options for verify');
  if (options.kind === 'native' && !options.disposable)
    throw new Error(
      'verify takes the screen, the focus and the pointer. If nobody is at this desktop, say so with --disposable.',
    );
  const selection = select(options);
  projectsOf(selection, options.driver);
  const seconds =
    options.deadline ??
    deadline.baseSeconds + deadline.secondsForEachCell * selection.cells.length * Math.max(1, options.driver.length);
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interruption.abort());
  const progress = new Progress(seconds * 1000, interruption.signal);

  let run: RunDirectory | undefined;
  try {
    run = ViewedRun.create(options.output);
    const stopShowing = show(run.file(runFiles.launchLog));
    const failure = await runLane(run, options, selection, progress).finally(stopShowing);
    const cause = interruption.signal.aborted
      ? 'The run was interrupted.'
      : progress.expired && `The deadline of ${seconds} s passed. Raise --deadline.`;
    const { results } = run.finish({
      lane: true,
      errors: failure === undefined ? [] : [cause || failure].filter(Boolean),
    });
    console.log(`${tallyOf(results)}. Checking the evidence.`);
    await check(run.path);
  } catch (error) {
    throw new Error(explainFailedWrite(error), { cause: error });
  } finally {
    if (run) console.log(`Evidence: ${run.path}`);
  }
}

/** Gives what went wrong, if anything did; that is empty where the directory already says it. */
async function runLane(
  run: RunDirectory,
  options: Options,
  selection: Selection,
  progress: Progress,
): Promise<string | undefined> {
  const { compositor, commit } = options;
  const desktop = { desktopKind: options.kind, desktopDisposable: options.disposable, compositor };
  // A test that waits for its turn would count as slow.
  const workers = options.kind === 'native' ? 1 : options.workers;
  const { cells, absent } = selection;
  const projects = projectsOf(selection, options.driver);
  const cases = projects.flatMap(({ name, driver, selected }) =>
    selected.map(({ facts }) => ({
      case_id: caseIdOf(facts.cell_id, name),
      ...facts,
      title: facts.cell_id,
      project: name,
      driver: driver && nameOfDriver(driver),
    })),
  );
  run.declare(cases);
  try {
    await examine(run, desktop);
    for (const note of absent) {
      run.note(note);
      run.log(note.message);
    }
    if (absent.some(({ status }) => status === 'error')) return '';
    // The first that is on the accessibility bus, and the quickest to start of those.
    const app = (['gtk3', ...cells.map(({ declaration }) => declaration.app)] as const).find(
      (name) => name !== 'tk' && !fixtureApps[name].absence(),
    );
    if (!app) throw new Error(fixtureApps.gtk3.absence());
    await preflight(run, { app, desktop, commit, drivers: options.driver }, progress);
  } catch (error) {
    run.note({ status: 'error', message: messageOf(error) });
    return '';
  }
  run.log(`running ${cases.length} cells${compositor ? ', with picom' : ''}`);
  const lane = { projects: projects.map(({ selected: _selected, ...project }) => project), desktop, workers };
  return runCells(run, lane, progress).then(() => undefined, messageOf);
}

async function examine(run: RunDirectory, desktop: LaneDesktop): Promise<void> {
  writeJson(run.file(runFiles.doctor), diagnose());
  await checkDesktop(desktopOptions.parse(desktop));
  assertPresent([videoEncoder, sentinelRuntime]);
  run.log('doctor: ok');
}

/** Prints a log as it grows, whichever process writes it. Gives the function that ends this. */
function show(file: string): () => void {
  const decoder = new StringDecoder();
  let offset = 0;
  const print = (): void => {
    const bytes = readFrom(file, offset);
    offset += bytes.length;
    process.stdout.write(decoder.write(bytes).replace(/^\d{4}-\S+Z /gm, ''));
  };
  const timer = setInterval(print, progressMs);
  return () => {
    clearInterval(timer);
    print();
  };
}

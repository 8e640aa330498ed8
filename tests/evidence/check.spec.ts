import { appendFileSync, cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'deskwright';
import { identify } from '#native/linux/procfs';
import { digestOf, readRecords } from '#src/evidence/records';
import { toolCall } from '#src/contract/evidence';
import { checkRun } from '#src/evidence/run/check';
import { InnerProject } from '../support/inner-run';
import { directoryIn, readJson, readLines, reported, withTk } from './support';

// One worker makes the two runs that every test here starts from.
test.describe.configure({ mode: 'default' });

let project, good, other;
let run, attempt;

test.beforeAll(async () => {
  test.setTimeout(90_000);
  project = new InnerProject();
  project.link();
  const make = async () => {
    const spec = `${withTk} test('clicks', async ({ desktop }) => press(await launch(desktop)));`;
    const { code, output } = await project.run(spec, reported());
    expect(code, output).toBe(0);
    return directoryIn(output);
  };
  [good, other] = [await make(), await make()];
});
test.afterAll(() => project.dispose());

test.beforeEach(({}, { testId }) => {
  run = project.path(`copy-${testId}`);
  cpSync(good, run, { recursive: true });
  attempt = readLines(run, 'results.jsonl')[0].evidence;
});

const inRun = (name) => join(run, name);
const inAttempt = (name) => join(run, attempt, name);
const edit = (file, change) => writeFileSync(file, change(readFileSync(file, 'utf8')));
const editJson = (file, change) =>
  edit(file, (text) => JSON.stringify({ ...JSON.parse(text), ...change(JSON.parse(text)) }));
const fromOther = (name) => cpSync(join(other, name), inRun(name), { recursive: true });

/** Brings every digest up to date, so that only the check of the content itself can fail. */
function reseal() {
  const redigest =
    (folder) =>
    ({ files }) => ({
      files: Object.fromEntries(Object.keys(files).map((name) => [name, digestOf(join(folder, name))])),
    });
  editJson(inAttempt('manifest.json'), redigest(inAttempt('')));
  editJson(inRun('results.jsonl'), ({ attempts }) => ({
    attempts: [{ ...attempts[0], manifests: { 'manifest.json': digestOf(inAttempt('manifest.json')) } }],
  }));
  editJson(inRun('run.json'), redigest(run));
}

function setProcesses(record) {
  editJson(inAttempt('processes.json'), () => record);
  reseal();
}

const elsewhere = { ...identify(process.pid), boot_id: 'another machine' };

const damages = {
  'a missing video': [() => rmSync(inAttempt('recording.mp4')), /recording\.mp4: is missing/],
  'a video cut in half': [
    () => truncateSync(inAttempt('recording.mp4'), statSync(inAttempt('recording.mp4')).size >> 1),
    /recording\.mp4: (does not decode|is cut)/,
  ],
  'a video that is not one': [() => (writeFileSync(inAttempt('recording.mp4'), 'text'), reseal()), /does not decode/],
  'a video that ends early': [
    () => (editJson(inAttempt('trajectory.json'), () => ({ video_ms: 60_000 })), reseal()),
    /recording\.mp4: is cut: it ends at/,
  ],
  'a missing picture': [() => rmSync(inAttempt('turn-001/after.png')), /after\.png: is missing/],
  'a missing attempt': [() => rmSync(inAttempt(''), { recursive: true }), /attempt-1: is missing/],
  'a dropped result': [() => writeFileSync(inRun('results.jsonl'), ''), /clicks-\w+: has no result/],
  'a doubled result': [() => edit(inRun('results.jsonl'), (text) => text + text), /clicks-\w+: has 2 results/],
  'a case dropped with its result': [
    () => ['cases.jsonl', 'results.jsonl'].forEach((name) => writeFileSync(inRun(name), '')),
    /has no case, so nothing was tested/,
  ],
  'a failed result': [() => (editJson(inRun('results.jsonl'), () => ({ test_status: 'fail' })), reseal()), /: failed/],
  'an edited summary': [() => appendFileSync(inRun('summary.md'), 'All is well.'), /summary\.md: is not the file/],
  "another run's video": [() => fromOther(`${attempt}/recording.mp4`), /recording\.mp4: .* from another run/],
  "another run's attempt": [() => fromOther(attempt), /manifest\.json: .* from another run/],
  "another run's results": [() => fromOther('results.jsonl'), /results\.jsonl: has lines from another run/],
  'a file that the attempt did not write': [
    () => writeFileSync(inAttempt('extra.png'), ''),
    /extra\.png: is in no manifest/,
  ],
  'a cut transcript': [() => appendFileSync(inAttempt('tool-calls.jsonl'), '{"version":1,"id'), /line \d+ is cut off/],
  'a cut journal': [
    () => (
      editJson(inAttempt('fixture-state.json'), ({ apps }) => ({ apps: [{ ...apps[0], problem: 'cut off' }] })),
      reseal()
    ),
    /fixture-state\.json: cut off/,
  ],
  'a run that never ended': [() => rmSync(inRun('run.json')), /run\.json: is missing/],
  'a path that leaves the directory': [
    () => editJson(inRun('run.json'), () => ({ files: { '../x': '' } })),
    /run\.json: is not a valid record/,
  ],
  'no pids': [() => setProcesses({ processes: [] }), /records no process/],
  'a pid that is alive': [
    () => setProcesses({ processes: [identify(process.pid)] }),
    `process ${process.pid} is still alive`,
  ],
  'a failed teardown on another machine': [
    () => setProcesses({ processes: [elsewhere], teardown: 'survivors' }),
    /still alive after teardown/,
  ],
};

for (const [name, [damage, words]] of Object.entries(damages)) {
  test(`finds ${name}`, async () => {
    damage();
    expect((await checkRun(run)).problems.join('\n')).toMatch(words);
  });
}

const harmless = {
  'a clean teardown on another machine': () => setProcesses({ processes: [elsewhere] }),
  'a pid that a later process has taken': () =>
    setProcesses({ processes: [{ ...identify(process.pid), start_time: 1 }] }),
  'CRLF, a byte order mark and blank lines': () => {
    for (const file of [inRun('results.jsonl'), inRun('run.json'), inAttempt('tool-calls.jsonl')])
      edit(file, (text) => `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`);
  },
};

for (const [name, change] of Object.entries(harmless)) {
  test(`accepts ${name}`, async () => {
    change();
    expect((await checkRun(run)).problems).toEqual([]);
  });
}

test('keeps the lines before one that is cut off', () => {
  const whole = readLines(inAttempt('tool-calls.jsonl'));
  appendFileSync(inAttempt('tool-calls.jsonl'), '{"version":1,"id');
  expect(readRecords(inAttempt('tool-calls.jsonl'), toolCall).records).toEqual(whole);
});

test('the command gives a line for each thing wrong, and its exit code', async () => {
  const pids = readJson(inAttempt('processes.json')).processes.length;
  expect(await project.deskwright(['check', run])).toMatchObject({
    code: 0,
    output: `The evidence is whole: 1 passed, 0 failed; 1 videos decode; ${pids} processes have ended.\n`,
  });
  for (const file of [inRun('doctor.json'), inAttempt('recording.mp4')]) rmSync(file);
  expect(await project.deskwright(['check', run])).toMatchObject({
    code: 1,
    output: `doctor.json: is missing\n${attempt}/recording.mp4: is missing\n`,
  });
  expect(await project.deskwright(['check', 'artifacts'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('holds no run'),
  });
});

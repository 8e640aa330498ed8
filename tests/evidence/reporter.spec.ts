import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'deskwright';
import { filesIn } from '#src/evidence/records';
import { checkRun } from '#src/evidence/run/check';
import { problemOfVideo } from '#src/evidence/run/decode';
import { test } from '../support/inner-run';
import { directoryIn, readJson, readLines, reported, withTk } from './support';

test.describe.configure({ timeout: 90_000 });

const playwright = require.resolve('@playwright/test/cli');
const byTitle = (run) =>
  Object.fromEntries(readLines(run, 'results.jsonl').map((result) => [result.title.split(' › ').at(-1), result]));
const ofRecording = [
  'recording.mp4',
  'tool-calls.jsonl',
  'trajectory.json',
  'turn-001/action.json',
  'turn-001/after.png',
  'turn-001/before.png',
];

test('gathers a run of journeys, whatever their titles and however they end', async ({ inner }) => {
  const odd = `../../<img src=x> | [a](b) \`c\` ${'長'.repeat(300)}`;
  const { code, output, tests } = await inner.run(
    `${withTk}
    test('passes', async ({ desktop }) => press(await launch(desktop)));
    test('times out', async ({ desktop }, info) => {
      const app = await launch(desktop);
      await press(app);
      info.setTimeout(1);
      await new Promise(() => {});
    });
    test.describe(() => {
      test.describe.configure({ retries: 1 });
      test('is flaky', async ({ desktop }, { retry }) => expect(desktop.secret('hunter22')).toBe(retry ? 'hunter22' : 'hunter'));
    });
    test.skip('is skipped', () => {});
    for (const end of ['!', '?']) test(${JSON.stringify(odd)} + end, () => {});`,
    reported(),
  );
  expect(code, output).toBe(1);
  const run = directoryIn(output);
  expect(run).toMatch(new RegExp(`^${inner.dir}/artifacts/run-[\\da-f]{8}$`));
  expect(readdirSync(run)).toEqual([
    'cases',
    'cases.jsonl',
    'doctor.json',
    'environment.jsonl',
    'index.html',
    'launch.log',
    'results.jsonl',
    'run.json',
    'summary.md',
    'version.txt',
    'viewer',
  ]);
  const results = byTitle(run);
  expect(Object.values(results).map(({ test_status }) => test_status)).toEqual([
    'pass',
    'fail',
    'pass',
    'skip',
    'pass',
    'pass',
  ]);
  const ids = Object.values(results).map(({ case_id }) => case_id);
  expect(new Set(ids).size).toBe(6);
  for (const id of ids) expect(id).toMatch(/^[a-z\d-]{1,80}$/);

  for (const title of ['passes', 'times out'])
    expect(filesIn(join(run, results[title].evidence))).toEqual(
      expect.arrayContaining([...ofRecording, 'fixture-state.json', 'processes.json']),
    );
  expect(tests[0].attachments.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['video', ...ofRecording.slice(1)]),
  );
  expect(
    results['is flaky'].attempts.map(({ folder }) => [
      basename(folder),
      existsSync(join(run, folder, 'recording.mp4')),
    ]),
  ).toEqual([
    ['attempt-1', true],
    ['attempt-2', true],
  ]);
  expect(filesIn(run).filter((name) => readFileSync(join(run, name), 'latin1').includes('hunter22'))).toEqual([]);

  const summary = readFileSync(join(run, 'summary.md'), 'utf8');
  expect(summary).toContain('FAILED');
  expect(summary).toContain('&lt;img src=x&gt; \\| \\[a\\](b) \\`c\\`');
  const links = [...summary.matchAll(/[^\\]\]\((.*?)\)/g)].map(([, path]) => path);
  expect(links.length).toBeGreaterThan(3);
  expect(links.filter((path) => !existsSync(join(run, path)))).toEqual([]);
  expect((await checkRun(run)).problems).toEqual([
    expect.stringMatching(/^times-out-\w+: failed \(error\): Test timeout/),
  ]);
});

test(
  'keeps what each value of the option says, and keeps a hook apart from its test',
  { tag: '@full' },
  async ({ inner }) => {
    const { output } = await inner.run(
      `${withTk}
    let app;
    test.beforeAll(async ({ sharedDesktop }) => { app = await launch(sharedDesktop); });
    test('shared', () => press(app));
    for (const evidence of ['retain-on-failure', 'off']) test.describe(() => {
      test.use({ evidence });
      test(evidence + ' passing', () => press(app));
    });
    test.describe(() => {
      test.use({ evidence: 'retain-on-failure' });
      test('retain-on-failure failing', async () => { await press(app); throw new Error('on purpose'); });
    });`,
      reported(),
    );
    const run = directoryIn(output);
    const results = byTitle(run);
    const kept = (title) => filesIn(join(run, results[title].evidence));
    expect(kept('shared'), output).toEqual(expect.arrayContaining([...ofRecording, 'hook-1/recording.mp4']));
    expect(readLines(run, results.shared.evidence, 'hook-1/tool-calls.jsonl')[0].tool).toBe('launch_app');
    expect(kept('retain-on-failure failing')).toEqual(expect.arrayContaining([...ofRecording, 'failure.png']));
    for (const title of ['retain-on-failure passing', 'off passing'])
      expect(kept(title)).toEqual(['manifest.json', 'processes.json']);
    expect(filesIn(inner.path('test-results')).filter((name) => /passing.*(mp4|png|jsonl)$/.test(name))).toEqual([]);
    expect((await checkRun(run)).problems).toEqual([expect.stringContaining('on purpose')]);
  },
);

test('a killed worker leaves a video that plays, and evidence that is known not to be whole', async ({ inner }) => {
  const { output } = await inner.run(
    `${withTk}
    test('dies', async ({ desktop }, info) => {
      await press(await launch(desktop));
      const written = () => require('fs').existsSync(info.outputPath('recording.mp4')) && require('fs').readFileSync(info.outputPath('recording.mp4')).includes('mdat');
      await expect.poll(written, { intervals: [20] }).toBe(true);
      process.kill(process.pid, 'SIGKILL');
    });`,
    reported(),
  );
  const run = directoryIn(output);
  const { evidence, test_status } = byTitle(run).dies;
  expect(test_status).toBe('fail');
  expect(await problemOfVideo(join(run, evidence, 'recording.mp4'))).toBeUndefined();
  expect(readLines(run, evidence, 'tool-calls.jsonl').map(({ tool }) => tool)).toContain('click');
  expect((await checkRun(run)).problems).toContainEqual(expect.stringContaining('has no manifest'));
});

test('a full disk fails the run, and says so', { tag: '@full' }, async ({ inner }) => {
  const { code, tests, output } = await inner.run(
    `for (const name of ['turn-001/before.png', 'processes.json']) test(name, async ({ desktop }, info) => {
      require('fs').mkdirSync(info.outputPath('turn-001'));
      require('fs').symlinkSync('/dev/full', info.outputPath(name));
      await desktop.clipboard.write('x');
    });`,
    { config: { preserveOutput: 'never' } },
  );
  expect(code, output).toBe(1);
  expect(tests.map(({ error }) => error)).toEqual(Array(2).fill(expect.stringContaining('The disk is full')));
});

test('a full disk under the run directory alone fails the run too', { tag: '@full' }, async ({ inner }) => {
  const { code, output } = await inner.run(
    `const fs = require('fs');
    test('passes', async () => {
      await expect.poll(() => fs.existsSync('artifacts') && fs.readdirSync('artifacts').length).toBe(1);
      fs.symlinkSync('/dev/full', 'artifacts/' + fs.readdirSync('artifacts')[0] + '/summary.md');
    });`,
    reported(),
  );
  expect([code, output]).toEqual([1, expect.stringContaining('The disk is full')]);
  expect(existsSync(join(directoryIn(output), 'run.json'))).toBe(false);
});

test(
  'without ffmpeg the run fails once, before its first test, unless evidence is off',
  { tag: '@full' },
  async ({ inner }) => {
    mkdirSync(inner.path('bin'));
    for (const name of readdirSync('/usr/bin'))
      if (name !== 'ffmpeg') symlinkSync(join('/usr/bin', name), inner.path(`bin/${name}`));
    const spec = `for (const title of ['one', 'two']) test(title, ({ desktop }) => console.log('RAN', desktop.home));`;
    const env = { PATH: inner.path('bin') };
    const { code, output } = await inner.run(spec, { ...reported(), env });
    expect([code, output.includes('RAN /')]).toEqual([1, false]);
    expect(output).toContain('lacks ffmpeg (package ffmpeg). Run: npx deskwright install-deps');
    expect(readLines(directoryIn(output), 'environment.jsonl')).toMatchObject([
      { status: 'error', message: expect.stringContaining('ffmpeg') },
    ]);
    expect((await inner.run(spec, { config: { use: { evidence: 'off' } }, env })).code).toBe(0);
  },
);

test('listing the tests makes no directory', { tag: '@full' }, async ({ inner }) => {
  const { code } = await inner.run(`test('one', () => {});`, { ...reported(), args: ['--list'] });
  expect([code, existsSync(inner.path('artifacts'))]).toEqual([0, false]);
});

test(
  'shards merge into one directory through blob reports, and a lost one is noticed',
  { tag: '@full' },
  async ({ inner }) => {
    const spec = `${withTk}
    for (const title of ['one', 'two']) test(title, async ({ desktop }) => press(await launch(desktop)));`;
    for (const shard of [1, 2]) {
      const config = { fullyParallel: true, reporter: [['blob']] };
      const { code, output } = await inner.run(spec, { config, args: [`--shard=${shard}/2`] });
      expect(code, output).toBe(0);
      cpSync(inner.path('blob-report'), inner.path('all'), { recursive: true });
      // As on another machine, only the blob is left.
      rmSync(inner.path('test-results'), { recursive: true });
    }
    const merge = async (blobs) =>
      directoryIn(
        (await inner.exec(process.execPath, [playwright, 'merge-reports', '--reporter=deskwright/reporter', blobs]))
          .output,
      );
    const run = await merge('all');
    expect(dirname(run)).toBe(inner.path('artifacts'));
    expect(await checkRun(run)).toMatchObject({
      problems: [],
      videos: 2,
      results: [{ test_status: 'pass' }, { test_status: 'pass' }],
    });
    expect(readJson(run, byTitle(run).two.evidence, 'manifest.json').setting.shard).toEqual({ current: 2, total: 2 });
    expect((await checkRun(await merge('blob-report'))).problems).toEqual([
      expect.stringMatching(/^shard 1\/2: has no evidence/),
    ]);
  },
);

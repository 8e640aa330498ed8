import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { expect } from 'deskwright';
import { checkout, test } from '../support/inner-run';
import { directoryIn, readJson, readLines } from './support';

test.describe.configure({ timeout: 180_000 });

const oneCell = ['--grep', 'tk-left-click-px-background'];
const statusesOf = (run) =>
  readLines(run, 'results.jsonl').map(({ test_status, observed_behavior }) => [test_status, observed_behavior]);

test('runs the preflight, the cells and the checker, here with picom', { tag: '@full' }, async ({ project }) => {
  const { code, output } = await project.deskwright(['verify', 'x11', '--compositor', ...oneCell]);
  expect(code, output).toBe(0);
  const run = directoryIn(output);
  expect(output).toContain('[1/1] pass linux-tk-left-click-px-background');
  expect(output.trimEnd().split('\n').slice(-2)).toEqual([
    expect.stringContaining('The evidence is whole'),
    `Evidence: ${run}`,
  ]);
  expect(statusesOf(run)).toEqual([['pass', 'delivered']]);
  expect(readLines(run, 'environment.jsonl').map(({ desktop }) => desktop.compositor)).toEqual([true]);
  expect(readFileSync(join(run, 'at-spi-address.txt'), 'utf8')).toMatch(/^unix:/);
  expect([readJson(run, 'health_report.json').ok, readJson(run, 'check_permissions.json').accessibility]).toEqual([
    true,
    true,
  ]);
  expect(readJson(run, 'daemon.json')).toMatchObject({ type: 'socket', owner: process.getuid(), mode: '0600' });
  const caught = [...readFileSync(join(run, 'preflight.log'), 'utf8').matchAll(/ok: .* is caught by: (.*)/g)].map(
    ([, names]) => names,
  );
  expect(caught).toEqual(['input', 'pointer', 'focus, active_window', 'stacking', 'heartbeat']);
});

test('by default delivers the short set, Electron included', { tag: '@full' }, async ({ project }) => {
  const commit = existsSync(join(checkout, '.git'))
    ? ['--commit', execFileSync('git', ['rev-parse', 'HEAD'], { cwd: checkout, encoding: 'utf8' }).trim()]
    : [];
  const { code, output } = await project.deskwright(['verify', '--require-electron', ...commit]);
  expect(code, output).toBe(0);
  expect(statusesOf(directoryIn(output))).toEqual(Array(12).fill(['pass', 'delivered']));
  const transportOf = (id) =>
    readLines(directoryIn(output), `cases/${id}/attempt-1/tool-calls.jsonl`).findLast(({ tool }) => tool === 'click')
      .transport;
  const id = 'linux-gtk3-left-click-ax-background';
  expect([transportOf(id), transportOf(`${id}-typed-sdk`)]).toEqual(['mcp', 'in-process']);
  expect(readFileSync(join(directoryIn(output), 'summary.md'), 'utf8')).toContain(
    '[delivered](cases/linux-electron-left-click-ax-background/attempt-1/)',
  );
});

test('says that Electron is absent, and goes on without it', { tag: '@full' }, async ({ project }) => {
  const { code, output } = await project.deskwright(['verify'], { env: { XDG_CACHE_HOME: project.path('empty') } });
  expect([code, output]).toEqual([0, expect.stringContaining("Electron's cells are left out")]);
  expect(readFileSync(join(directoryIn(output), 'summary.md'), 'utf8')).toContain('Electron is not installed');
  expect(statusesOf(directoryIn(output))).toEqual(Array(6).fill(['pass', 'delivered']));
});

for (const [name, args, words] of [
  ['an absent Electron that is required', ['--require-electron'], 'Electron is not installed'],
  ['the wrong commit', ['--commit', '0000000', ...oneCell], 'The preflight failed at "commit 0000000"'],
]) {
  test(`${name} is a broken environment, said once`, async ({ project }) => {
    const { code, output } = await project.deskwright(['verify', ...args], {
      env: { XDG_CACHE_HOME: project.path('empty') },
    });
    const run = directoryIn(output);
    expect(code, output).toBe(1);
    expect(new Set(statusesOf(run).map(String))).toEqual(new Set(['environment_error,not_run']));
    expect((await project.deskwright(['check', run])).output.trimEnd().split('\n')).toEqual([
      expect.stringContaining(words),
    ]);
  });
}

test('an oracle that notices nothing fails the preflight', { tag: '@full' }, async ({ project }) => {
  project.write({
    'blind.js': `const { X11Observer } = require(${JSON.stringify(join(checkout, 'dist/native/x11/observer'))});
      X11Observer.prototype.report = async () => ({ violations: [], log: [] });`,
  });
  const { code, output } = await project.deskwright(['verify', ...oneCell], {
    env: { NODE_OPTIONS: `--require ${project.path('blind.js')}` },
  });
  expect([code, output]).toEqual([1, expect.stringContaining('the oracle active_window did not notice')]);
  expect(statusesOf(directoryIn(output))).toEqual([['environment_error', 'not_run']]);
});

test('stops at its deadline, and leaves nothing running', { tag: '@full' }, async ({ project }) => {
  const { code, output } = await project.deskwright([
    'verify',
    '--grep',
    'gtk|qt',
    '--deadline',
    '12',
    '--workers',
    '1',
  ]);
  expect([code, output]).toEqual([1, expect.stringContaining('The deadline of 12 s passed')]);
  expect(output).not.toContain('still alive');
  expect(output.split('\n').length).toBeLessThan(100);
  expect(statusesOf(directoryIn(output)).at(-1)[1]).toBe('not_run');
});

test(
  'refuses a filter that matches nothing, and other bad options, before it starts',
  { tag: '@full' },
  async ({ project }) => {
    for (const [args, words] of [
      [['--grep', 'nothing-like-it'], 'No cell matches'],
      [['native'], '--disposable'],
      [['--grep', '('], 'takes a regular expression'],
      [['--deadline', 'soon'], 'deadline'],
      [['amiga'], '"amiga" is not one of: x11, wayland, native'],
    ]) {
      expect(await project.deskwright(['verify', ...args])).toMatchObject({
        code: 1,
        output: expect.stringContaining(words),
      });
    }
    expect(readdirSync(project.dir)).toEqual([]);
  },
);

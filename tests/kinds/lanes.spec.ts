import { join } from 'node:path';
import { expect } from 'deskwright';
import { directoryIn, readLines } from '../evidence/support';
import { checkout, test } from '../support/inner-run';
import { startPersonsDesktop } from './persons-desktop';

test.describe.configure({ timeout: 900_000 });

const config = (desktopKind, workers) => ({
  testDir: join(checkout, 'tests/journeys'),
  // Sway 1.7 may take the focus back from a popup of Tk's, which then closes.
  testIgnore: desktopKind === 'wayland' ? ['office.*', 'gitk.*'] : 'office.*',
  outputDir: 'results',
  reporter: [['dot']],
  workers,
  timeout: 60_000,
  use: { desktopKind, actionTimeout: 20_000 },
});
const behaviours = (output) =>
  readLines(directoryIn(output), 'results.jsonl').map(({ observed_behavior }) => observed_behavior);

test('the journeys pass unchanged on Wayland', { tag: '@full' }, async ({ inner }) => {
  const { code, output } = await inner.run({}, { config: config('wayland', 1) });
  expect(code, output).toBe(0);
});

test('the tray and notifications work on Wayland', { tag: '@full' }, async ({ inner }) => {
  const { code, output } = await inner.run(
    {},
    { config: { ...config('wayland', 1), testDir: join(checkout, 'tests/shell') } },
  );
  expect(code, output).toBe(0);
});

test(
  'the journeys pass unchanged on a native desktop, at which two workers take turns',
  { tag: '@full' },
  async ({ inner }) => {
    const theirs = await startPersonsDesktop('openbox');
    const env = { ...theirs.session, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
    const { code, output } = await inner.run({}, { config: config('native', 2), env }).finally(theirs.stop);
    expect(code, output).toBe(0);
  },
);

test('on Wayland each cell is delivered, or refused with its code', { tag: '@full' }, async ({ project }) => {
  const { code, output } = await project.deskwright([
    'verify',
    'wayland',
    '--grep',
    'electron|gtk|qt',
    '--workers',
    '1',
  ]);
  expect(code, output).toBe(0);
  const delivered = readLines(directoryIn(output), 'results.jsonl').filter(({ delivery }) => delivery === 'foreground');
  expect(new Set(delivered.map(({ observed_behavior }) => observed_behavior))).toEqual(new Set(['delivered']));
  expect(delivered.length).toBeGreaterThanOrEqual(104);
});

test('verify runs on a disposable native desktop', { tag: '@full' }, async ({ project }) => {
  const theirs = await startPersonsDesktop('icewm');
  const env = { ...theirs.session, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
  const { code, output } = await project.deskwright(['verify', 'native', '--disposable'], { env }).finally(theirs.stop);
  expect(code, output).toBe(0);
  expect(new Set(behaviours(output))).toEqual(new Set(['delivered', 'refused']));
});

for (const [desktopKind, env, words] of [
  ['native', { DISPLAY: '', WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: '' }, 'DISPLAY is not set'],
  ['wayland', { PATH: '/nowhere' }, 'sway (package sway)'],
]) {
  test(`a ${desktopKind} desktop that cannot be had fails once, before any test`, async ({ inner }) => {
    const tests = 'for (const name of "ab") test(name, async ({ desktop }) => {});';
    const {
      code,
      output,
      tests: results,
    } = await inner.run(tests, { config: { use: { desktopKind, evidence: 'off' } }, env });
    expect([code, results, output.split(words).length - 1], output).toEqual([1, [], 1]);
  });
}

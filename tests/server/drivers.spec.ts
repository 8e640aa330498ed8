import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { directoryIn, readJson, readLines, reported } from '../evidence/support';
import { test as direct } from '../support/direct';
import { launchFixture } from '../support/fixture-apps';
import { cli, test } from '../support/inner-run';

test.describe.configure({ timeout: 180_000 });

direct.describe('with the driver mcp', () => {
  direct.use({ driver: 'mcp' });

  direct(
    'locators and the driver fixture go through a daemon, which knows how an app ended',
    async ({ desktop, driver, rig }) => {
      const calls = [];
      rig.session.listen({ afterCall: (record) => calls.push(record) });
      const app = await launchFixture(desktop, 'gtk3');
      await app.getByLabel('Password').fill('tr0ub4dor');
      await app.getByRole('button', { name: 'Click target' }).click();
      await expect(app.journal).toHaveState({ activations: 1, password: 'tr0ub4dor' });
      expect(await driver.getConfig()).toMatchObject({ transport: 'mcp-socket' });
      expect(calls.find(({ tool }) => tool === 'click')).toMatchObject({
        transport: 'mcp',
        aimed: {
          element: { label: 'Click target' },
          path: expect.arrayContaining([expect.objectContaining({ pressed: true })]),
        },
      });
      expect(rig.context.secrets.redact('tr0ub4dor')).toBe('[redacted]');
      await app.menu('File', 'Quit');
      await expect(app.getByRole('button', { name: 'Click target' })).toBeHidden();
    },
  );

  for (const signal of ['SIGKILL', 'SIGSTOP']) {
    direct(
      `an action during which the daemon gets ${signal} has an unknown outcome`,
      { tag: '@full' },
      async ({ desktop, driver, rig }) => {
        const app = await launchFixture(desktop, 'gtk3');
        const holding = driver.call('press_key', { pid: app.pid, key: 'F5', hold_ms: 20_000, timeout_ms: 2000 });
        await expect(app.journal).toHaveState({ last_key: 'F5' });
        process.kill(rig.connection.daemon.pid, signal);
        expect((await holding).structuredContent).toMatchObject({
          code: 'outcome_unknown',
          message: expect.stringContaining('the daemon'),
        });
      },
    );
  }
});

const clickCell = `import { cell, expect } from 'deskwright';
cell({ app: 'gtk3', action: 'click', targeting: 'px', delivery: 'foreground', expected: 'delivered' }, async ({ driver, target, journal }) => {
  await driver.click(await target('click-target'));
  await expect(journal).toHaveState({ activations: 1 }, { timeout: 2000 });
});
cell({ app: 'gtk3', action: 'password', targeting: 'px', delivery: 'foreground', expected: 'delivered' }, async ({ driver, target }) => {
  await driver.typeText({ ...(await target('password-field')), text: 'tr0ub4dor' });
});`;

const byXdotool = `import { execFileSync } from 'node:child_process';
console.log('chatter that is no protocol');
export const listTools = () => [{ name: 'click' }, { name: 'type_text' }];
export function callTool(name, { window_id, x, y, text }) {
  execFileSync('xdotool', ['mousemove', '--window', window_id, x, y, 'click', 1, ...(text ? ['type', text] : [])].map(String));
  return { content: [{ type: 'text', text: 'done' }] };
}`;

test('several drivers get the same cells, and are shown side by side', { tag: '@full' }, async ({ inner }) => {
  const drivers = {
    ours: 'in-process',
    command: { command: process.execPath, args: [cli, 'mcp'], name: 'command' },
    xdotool: './xdotool.mjs',
    liar: { module: './liar.cjs' },
    mute: './mute.mjs',
    absent: 'no-such-server --stdio',
  };
  const files = {
    'cells.spec.ts': clickCell,
    'xdotool.mjs': byXdotool,
    'liar.cjs': 'module.exports = { callTool: () => ({ structuredContent: { sent: true } }) };',
    'mute.mjs': "export const listTools = () => [{ name: 'list_windows' }]; export function callTool() {}",
  };
  const projects = Object.entries(drivers).map(([name, driver]) => ({ name, use: { driver } }));
  const { output } = await inner.run(files, reported({ projects }));
  const run = directoryIn(output);
  const clicks = readLines(run, 'results.jsonl').filter(({ action }) => action === 'click');
  expect(
    clicks.map((each) => `${each.project} ${each.test_status} ${each.observed_behavior}`),
    output,
  ).toEqual([
    'ours pass delivered',
    'command pass delivered',
    'xdotool pass delivered',
    'liar fail no_effect',
    'mute skip not_run',
    'absent environment_error not_run',
  ]);
  expect(clicks[4].inexpressible).toBe('mute has no tool click.');
  expect(clicks[5].error).toMatch(/exited with code 127: .*no-such-server/);

  const folder = clicks[2].evidence;
  expect(readLines(run, `${folder}/tool-calls.jsonl`).at(-1)).toMatchObject({
    tool: 'click',
    transport: 'module:xdotool',
  });
  expect(readJson(run, `${folder}/turn-001/action.json`).before).toHaveProperty('offset_ms');
  const typed = join(run, folder.replace('click', 'password'));
  for (const name of ['tool-calls.jsonl', 'fixture-state.json'])
    expect(readFileSync(join(typed, name), 'utf8')).toMatch(/^(?![^]*tr0ub4dor)[^]*\[redacted\]/);
  const summary = readFileSync(join(run, 'summary.md'), 'utf8');
  for (const row of [
    'xdotool | 2 | 2 | 0 | 0 | 0 | 0 | 0',
    'liar | 2 | 0 | 0 | 2 | 0 | 0 | 0',
    'mute | 2 | 0 | 0 | 0 | 0 | 0 | 2',
  ])
    expect(summary).toContain(`| ${row} |`);
});

test('verify compares ours with cua-driver', { tag: '@full' }, async ({ project }) => {
  const cells = ['--grep', 'gtk3-(left-click|drag)-ax-foreground$'];
  const { code, output } = await project.deskwright(['verify', '--driver', 'mcp', '--driver', 'cua-driver', ...cells]);
  expect(code, output).toBe(0);
  expect(output).toContain('3 passed, 0 failed, 1 that the driver cannot express');
  expect(readFileSync(join(directoryIn(output), 'summary.md'), 'utf8')).toContain(
    '| cua-driver | 2 | 1 | 0 | 0 | 0 | 0 | 1 |',
  );
});

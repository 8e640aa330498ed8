import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { checkout, test } from '../support/inner-run';

const fixture = (toolkit) =>
  JSON.stringify({ command: '/usr/bin/python3', args: [join(checkout, 'fixtures', toolkit, 'app.py')] });

const stepReporter = `module.exports = class {
  onStepEnd(test, result, step) {
    console.log('STEP', step.title, '@' + step.location?.file.split('/').pop() + ':' + step.location?.line);
  }
};`;

test("a failure reads like Playwright's, at the user's line, with its evidence attached", async ({ inner }) => {
  inner.write({ 'steps.js': stepReporter });
  const { tests, output } = await inner.run(
    `test.use({ appLaunch: ${fixture('gtk3')} });
    test('matcher', async ({ app }) => {
      await app.getByLabel('Name').fill('Ada');
      await expect(app.getByLabel('Name')).toHaveValue('Grace', { timeout: 500 });
    });
    test('action', async ({ app }) => {
      await app.journal.state();
      test.setTimeout(test.info().timeout - 26_000);
      await app.getByRole('button', { name: 'Clik target' }).click();
    });`,
    { config: { reporter: [['./steps.js']] } },
  );
  const [matcher, action] = tests;
  expect(output).toContain("STEP Fill getByLabel('Name') @inner.spec.ts:4");
  expect(matcher.error).toMatch(
    /toHaveValue\(expected\) failed\n\nLocator: +getByLabel\('Name'\)\nExpected: "Grace"\nReceived: "Ada"\nTimeout: +500ms\n\nCall log:\n {2}- waiting for/,
  );
  expect(action.status).toBe('timedOut');
  expect(action.error).toMatch(/locator\.click: Test ended[^]*Nearest candidates:\n {2}- button "Click target"/);
  expect(action.errors.at(-1).location).toMatchObject({ line: 10 });

  for (const { attachments } of tests) {
    const read = (name) => readFileSync(attachments.find((attachment) => attachment.name === name).path, 'latin1');
    expect(read('screenshot')).toMatch(/^\x89PNG/);
    expect(read('failure-tree.txt')).toContain('- button "Click target"');
    const calls = read('tool-calls.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(calls[0]).toMatchObject({ tool: 'launch_app', transport: 'in-process', is_error: false });
    expect(calls.filter(({ folded }) => folded > 0).length).toBeGreaterThan(0);
    expect(calls.length).toBeLessThan(25);
  }
});

test('no password or secret is in anything that is written, however it was typed', async ({ inner }) => {
  const secrets = {
    FILLED: 'fi"lled-pä55',
    TYPED: 'Typed#9731',
    BLIND: 'blind-4820',
    TABBED: 'tabbed-6614',
    KEYED: 'zqxjv',
    DECLARED: 'token-77123',
    IN_ENV: 'env-55201',
  };
  inner.write({ 'steps.js': stepReporter });
  const { tests, output } = await inner.run(
    `const { FILLED, TYPED, BLIND, TABBED, KEYED, DECLARED, IN_ENV } = process.env;
    test('passwords', async ({ desktop }) => {
      const { command, args } = ${fixture('qt')};
      const app = await desktop.launch('sh', { args: ['-c', 'tail -F "$DESKWRIGHT_JOURNAL" & exec "$@"', 'sh', command, ...args], env: { KEY: IN_ENV } });
      const field = app.getByLabel('Password');
      const enter = async (password, how) => {
        await field.clear();
        await how();
        await expect(app.journal).toHaveState({ password });
      };
      await app.getByLabel('Name').fill(DECLARED);
      await enter(FILLED, () => field.fill(FILLED));
      await enter(TYPED, () => field.pressSequentially(TYPED));
      await enter(BLIND, () => desktop.keyboard.type(BLIND));
      await enter(TABBED, () => app.getByLabel('Notes').pressSequentially('public\\t' + TABBED));
      await enter(KEYED, async () => { for (const key of KEYED) await app.keyboard.press(key); });
      desktop.secret(DECLARED);
      await expect.soft(app.getByLabel('Name')).toHaveValue(DECLARED + '!', { timeout: 1 });
      await expect.soft(field).toHaveValue(FILLED);
      await expect(app.journal).toHaveState({ password: BLIND }, { timeout: 1 });
    });`,
    { config: { reporter: [['./steps.js'], ['list']] }, env: secrets },
  );
  expect(tests[0].errors).toHaveLength(3);
  const files = readdirSync(inner.path('test-results'), { recursive: true }).map((name) =>
    inner.path(`test-results/${name}`),
  );
  const written = [
    output,
    inner.read('report.json'),
    ...files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8')),
  ].join('\n');
  expect(written).toContain('"password": "[redacted]"');
  expect(written).toContain('"notes": "public"');
  for (const secret of Object.values(secrets)) expect(written).not.toContain(secret.slice(1));
  expect(written).not.toMatch(/"key": ?"[zqxjv]"|Press "[zqxjv]"/);
});

test(
  'a shared desktop lasts from beforeAll through a serial suite, and each test has its own transcript',
  { tag: '@full' },
  async ({ inner }) => {
    const { tests } = await inner.run(
      `test.use({ desktopSize: { width: 1100, height: 750 } });
    test.describe.configure({ mode: 'serial' });
    let app;
    test.beforeAll(async ({ sharedDesktop }) => {
      const { command, args } = ${fixture('gtk3')};
      app = await sharedDesktop.launch(command, { args });
    });
    test('first', async () => {
      await app.getByRole('button', { name: 'OK', exact: true }).click();
      await app.keyboard.down('Shift');
    });
    test('second', async ({ sharedDesktop }) => {
      await expect(app.journal).toHaveState({ ok_clicks: 1, keys_down: [] });
      expect((await sharedDesktop.driver.getDesktopState()).screen).toEqual({ width: 1100, height: 750 });
    });`,
    );
    expect(tests.map(({ status, error }) => [status, error])).toEqual([
      ['passed', ''],
      ['passed', ''],
    ]);
    const [first, second] = tests.map(({ attachments }) =>
      readFileSync(attachments.find(({ name }) => name === 'tool-calls.jsonl').path, 'utf8'),
    );
    expect(first).toContain('"click"');
    expect(second).toContain('"get_desktop_state"');
    expect(second).not.toContain('"click"');
  },
);

test('a bad option is named, with the valid ones', { tag: '@full' }, async ({ inner }) => {
  const { output } = await inner.run(`test('any', async ({ desktop }) => {});`, {
    config: { use: { desktopSise: {} } },
  });
  expect(output).toMatch(/Unknown option "desktopSise".*desktopSize/);
  const { tests } = await inner.run(
    `test.describe(() => { test.use({ delivery: 'quiet' }); test('value', async ({ desktop }) => {}); });
    test('no launch', async ({ app }) => {});`,
  );
  const errors = tests.map(({ error }) => error).join();
  expect(errors).toContain('delivery: "quiet" is not one of: auto, background, foreground');
  expect(errors).toContain('needs the option appLaunch');
});

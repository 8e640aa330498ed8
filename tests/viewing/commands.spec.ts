import { expect } from 'deskwright';
import { fixtureApps } from '#src/runner/cells/fixture-apps';
import { test } from '../support/inner-run';

const noDisplay = { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } };

for (const [name, command, details] of [
  ['featherpad', () => ['featherpad'], {}],
  ['electron', fixtureApps.electron.command, { tag: '@full' }],
  ['gtk3-widget-factory', () => ['gtk3-widget-factory'], { tag: '@full' }],
]) {
  test(`each locator that tree prints for ${name} finds one element`, details, async ({ project, desktop }) => {
    const [program, ...args] = command();
    const { stdout } = await project.deskwright(['tree', '--', program, ...args]);
    const locators = stdout.match(/(?<= {2})app\.getBy.*$/gm);
    expect(locators.length).toBeGreaterThan(25);
    const app = await desktop.launch(program, { args });
    for (const code of locators) await expect(new Function('app', `return ${code}`)(app), code).toHaveCount(1);
  });
}

test('tree names an app that is not there', async ({ project }) => {
  expect(await project.deskwright(['tree', '--', 'no-such-app'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('no-such-app'),
  });
});

test(
  'init adds a test that passes, show finds its run, and nothing is overwritten',
  { tag: '@full' },
  async ({ inner }) => {
    expect((await inner.deskwright(['show'], noDisplay)).output).toContain('artifacts is not a directory');
    inner.write({ 'playwright.config.js': '// for the web\n', '.gitignore': 'mine\n' });
    const { stdout } = await inner.deskwright(['init']);
    const [, args] = /npx playwright (.*)/.exec(stdout);
    const run = await inner.exec(process.execPath, [require.resolve('@playwright/test/cli'), ...args.split(' ')]);
    expect(run.output).toContain('1 passed');
    expect(inner.read('.github/workflows/deskwright.yml')).toContain(`npx playwright ${args}`);
    expect((await inner.deskwright(['show'], noDisplay)).stdout).toContain(
      `${/Evidence: (.*)/.exec(run.output)[1]}/index.html`,
    );

    inner.write({ 'desktop-tests/greeter.spec.ts': 'edited' });
    expect((await inner.deskwright(['init'])).stdout).not.toContain('Added');
    expect(
      ['playwright.config.js', '.gitignore', 'desktop-tests/greeter.spec.ts'].map((name) => inner.read(name)),
    ).toEqual(['// for the web\n', 'mine\n', 'edited']);
  },
);

test('codegen overwrites no file', async ({ project }) => {
  project.write({ 'mine.spec.ts': 'mine' });
  const { code, output } = await project.deskwright(
    ['codegen', '--output', 'mine.spec.ts', '--', ...fixtureApps.tk.command()],
    noDisplay,
  );
  expect([code, output, project.read('mine.spec.ts')]).toEqual([1, expect.stringContaining('it exists'), 'mine']);
});

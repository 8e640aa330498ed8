import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'deskwright';

const source = join(__dirname, 'Form.java');

for (const desktopScale of [1, 2]) {
  test.describe(() => {
    test.use({ desktopScale });

    test(
      `works a Swing app through the Java bridge at scale ${desktopScale}`,
      { tag: '@full' },
      async ({ desktop }) => {
        const app = await desktop.launch('java', { args: [source] });
        await app.getByLabel('Name').fill('Ada');
        await app.getByRole('checkbox', { name: 'Loud' }).check();
        await app.getByRole('button', { name: 'Greet' }).click();
        await expect.poll(() => app.stdout()).toBe('hello Ada true\n');
      },
    );
  });
}

test('leaves the bridge off for a runtime that could not load it', { tag: '@full' }, async ({ desktop }) => {
  test.slow();
  const runtime = `${desktop.home}/runtime`;
  execFileSync('jlink', ['--add-modules', 'java.desktop', '--output', runtime]);
  execFileSync('javac', ['-d', desktop.home, source]);
  const app = await desktop.launch(`${runtime}/bin/java`, { args: ['-cp', desktop.home, 'Form'] });
  await expect(app.window()).toHaveTitle('Swing form');
  expect(app.stderr()).toBe('');
});

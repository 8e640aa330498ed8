import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'deskwright';
import { launchFixture, toolkitsWithTree } from '../support/fixture-apps';
import { checkout, test } from '../support/inner-run';

const failureOf = (assertion) =>
  assertion.then(
    () => 'passed',
    ({ message }) => stripVTControlCharacters(message),
  );

for (const toolkit of toolkitsWithTree) {
  test(
    `${toolkit}'s tree matches its own snapshot, and waits for a change`,
    toolkit === 'gtk3' ? {} : { tag: '@full' },
    async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const field = app.getByRole('textbox', { name: 'Name', exact: true });
      await field.fill('a: "b" #c');
      for (const subject of [app, app.window(), field])
        await expect(subject).toMatchAriaSnapshot(`- /children: deep-equal\n${await subject.ariaSnapshot()}`);

      const checked = '- checkbox "Subscribe" [checked]';
      await expect(app).not.toMatchAriaSnapshot(checked);
      const failure = await failureOf(expect(app.window()).toMatchAriaSnapshot(checked, { timeout: 100 }));
      expect(failure).toMatch(/^- - checkbox "Subscribe" \[checked\]$[^]*^\+ +- checkbox "Subscribe"$/m);
      await Promise.all([
        expect(app).toMatchAriaSnapshot(checked),
        app.getByRole('checkbox', { name: 'Subscribe' }).check(),
      ]);
      expect(await failureOf(expect(app.getByRole('button')).toMatchAriaSnapshot('- button'))).toContain('strict mode');
    },
  );
}

test('a tree that is not whole passes no negated or equal match', async ({ desktop }) => {
  const command = `xcalc & exec /usr/bin/python3 ${join(checkout, 'fixtures/gtk3/app.py')}`;
  const app = await desktop.launch('sh', { args: ['-c', command] });
  await expect.poll(async () => (await app.windows()).length).toBe(2);
  await expect(app).toMatchAriaSnapshot('- button "OK"', { timeout: 1500 });
  const quickly = { timeout: 100 };
  expect(await failureOf(expect(app).not.toMatchAriaSnapshot('- table', quickly))).toContain('no accessibility tree');
  const equal = '- menubar:\n  - /children: equal\n  - menuitem "File"';
  expect(await failureOf(expect(app).toMatchAriaSnapshot(equal, quickly))).toContain('no accessibility tree');
  await expect(app.window({ title: 'fixture' })).toMatchAriaSnapshot(equal);
});

test(
  "a page's snapshot is the one that Playwright takes",
  { tag: '@full' },
  async ({ desktop, playwright }, testInfo) => {
    const file = testInfo.outputPath('page.html');
    writeFileSync(
      file,
      `<!doctype html><meta charset=utf-8><title>Page</title><main><h1>Title: one</h1><h3>12</h3>
    <p>Some <a href="file:///help">help</a> here</p><ul><li>One<li>Two <button aria-pressed=true>Bold</button></ul>
    <input aria-label=Mail placeholder="you@" required aria-invalid=true value=x><button disabled aria-expanded=true>More</button>
    <input type=checkbox aria-label=Yes checked><img alt=Logo width=9 height=9><hr><nav aria-label=Top><b>true</b></nav>
    <ol><li>First<li><a href="file:///x">Second</a></ol>
    <table><tr><th>Name<th>Age<tr><td>Ada<td>36</table></main>`,
    );
    const app = await desktop.launch('chromium', { args: ['--remote-debugging-port=0', `--app=file://${file}`] });
    await app.getByRole('heading', { name: '12' }).waitFor();
    const browser = await playwright.chromium.connectOverCDP(/ws:\S+/.exec(app.stderr())[0]);
    const theirs = await browser.contexts()[0].pages()[0].getByRole('main').ariaSnapshot();
    await browser.close();
    // Chromium publishes no row groups.
    const ungrouped = theirs.replace(/^ +- rowgroup:\n([^]*)/m, (_, rows) => rows.replace(/^ {2}/gm, ''));
    expect(await app.getByRole('main').ariaSnapshot()).toBe(ungrouped);
  },
);

const spec = `test('t', async ({ desktop }) => {
  const app = await desktop.launch('/usr/bin/python3', { args: [${JSON.stringify(join(checkout, 'fixtures/gtk3/app.py'))}] });
  const button = (name) => app.getByRole('button', { name, exact: true });
  await button('OK').waitFor();
  for (const name of ['missing', 'stale', 'loose']) await expect.soft(button('OK')).toMatchAriaSnapshot({ name: name + '.aria.yml' });
  await expect.soft(button('Save')).toMatchAriaSnapshot();
  await expect.soft(button('Insert')).toMatchAriaSnapshot('');
});`;
const [stale, loose, fresh] = ['- button "Old"\n', '\ufeff- button\r\n\r\n', '- button "OK"\n'];
const modes = {
  default: { errors: 4, files: [fresh, stale, loose] },
  none: { errors: 4, files: [undefined, stale, loose] },
  missing: { errors: 1, files: [fresh, stale, loose] },
  changed: { errors: 0, files: [fresh, fresh, loose] },
  all: { errors: 0, files: [fresh, fresh, fresh] },
  ignored: { errors: 0, files: [undefined, stale, loose] },
};

for (const [mode, { errors, files }] of Object.entries(modes)) {
  test(`ARIA baselines in the mode ${mode}`, mode === 'changed' ? {} : { tag: '@full' }, async ({ inner }) => {
    const fileOf = (name) => `inner.spec.ts-snapshots/${name}.aria.yml`;
    const read = (name) => (existsSync(inner.path(fileOf(name))) ? inner.read(fileOf(name)) : undefined);
    inner.write({ [fileOf('stale')]: stale, [fileOf('loose')]: loose });
    const updating = mode === 'ignored' ? { ignoreSnapshots: true } : { updateSnapshots: mode };
    const config = { ...updating, updateSourceMethod: 'overwrite', expect: { timeout: 600 }, use: { evidence: 'off' } };
    const { tests } = await inner.run(spec, { config });
    expect(tests[0].errors, tests[0].error).toHaveLength(errors);
    expect(['missing', 'stale', 'loose'].map(read)).toEqual(files);
    expect(read('t-1')).toBe(files[0] && '- button "Save"\n');
    expect(inner.read('inner.spec.ts')).toContain(
      files[0] ? 'Snapshot(`\n    - button "Insert"\n  `)' : "Snapshot('')",
    );
  });
}

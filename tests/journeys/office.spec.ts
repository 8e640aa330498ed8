import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';

test.use({ homeTemplate: `${__dirname}/office-home`, actionTimeout: 30_000 });
test.describe.configure({ timeout: 120_000 });

const contentOf = (file) =>
  execFileSync('unzip', ['-p', file, 'content.xml'], { encoding: 'utf8', maxBuffer: 2 ** 26 });

test('Calc: enters figures and a formula, and saves them', { tag: '@full' }, async ({ desktop }) => {
  const calc = await desktop.launch('localc', { args: ['--norestore'], timeout: 60_000 });
  const cell = (name) => calc.getByRole('cell', { name, exact: true });
  await cell('A1').fill('Żółw');
  await cell('B1').click();
  await calc.keyboard.type('20\n22\n');
  await cell('B3').fill('=SUM(B1:B2)');
  await expect(cell('B3')).toHaveText('42');
  await cell('B3').click();
  await calc.getByRole('button', { name: 'Bold' }).click();
  await expect(calc.getByRole('button', { name: 'Bold', pressed: true })).toBeVisible();

  const file = `${desktop.home}/sums.ods`;
  await calc.menu('File', 'Save As...');
  await calc.chooseFile(file);
  await expect(calc.window()).toHaveTitle(/sums\.ods/, { timeout: 30_000 });
  expect(contentOf(file)).toMatch(
    /font-weight="bold"[^]*Żółw[^]*SUM\(\[\.B1:\.B2\]\)" office:value-type="float" office:value="42"/,
  );
});

test('Calc: the first click after the window has moved hits its cell', { tag: '@full' }, async ({ desktop }) => {
  const calc = await desktop.launch('localc', { args: ['--norestore'], timeout: 60_000 });
  const cell = (name) => calc.getByRole('cell', { name, exact: true });
  await cell('C5').click();
  await calc.keyboard.type('first\n');
  await expect(cell('C5')).toHaveText('first');

  await calc.window().restore();
  await calc.window().move(40, 60);
  await cell('B8').click();
  await calc.keyboard.type('second\n');
  await expect(cell('B8')).toHaveText('second');
});

test(
  'Calc: reads far cells of a long sheet, and still answers after a failed search',
  { tag: '@full' },
  async ({ desktop }) => {
    const file = `${desktop.home}/long.fods`;
    const row = (index) =>
      `<t:table-row>${[`r${index}`, index * 2].map((text) => `<t:table-cell><x:p>${text}</x:p></t:table-cell>`).join('')}</t:table-row>`;
    const names = Object.entries({ office: 'office', t: 'table', x: 'text' }).map(
      ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
    );
    writeFileSync(
      file,
      `<?xml version="1.0" encoding="UTF-8"?><office:document ${names.join(' ')} office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:body><office:spreadsheet><t:table>${Array.from({ length: 50_000 }, (_, index) => row(index + 1)).join('')}</t:table></office:spreadsheet></office:body></office:document>`,
    );
    const calc = await desktop.launch('localc', { args: ['--norestore', file], timeout: 60_000 });
    const cell = (name) => calc.getByRole('cell', { name, exact: true });
    await expect(cell('B3')).toHaveText('6', { timeout: 60_000 });
    await expect(cell('A50000')).toHaveText('r50000');
    await expect(calc.getByRole('button', { name: 'Boldest' }).click({ timeout: 1000 })).rejects.toThrow(
      /Nearest candidates:\n {2}- button "Bold"/,
    );
    await expect(calc.getByRole('cell').count()).rejects.toThrow(/too many items/);
    await cell('A40000').click();
    await calc.keyboard.type('here\n');
    await expect(cell('A40000')).toHaveText('here');
    await expect(calc.getByText('r40001', { exact: true })).toBeVisible();
  },
);

test('Writer: types, formats and replaces text, and saves it', { tag: '@full' }, async ({ desktop }) => {
  const writer = await desktop.launch('lowriter', { args: ['--norestore'], timeout: 60_000 });
  await writer.getByRole('paragraph').click();
  await writer.keyboard.type('Dear reader\nThe cat sat on 日本.');
  await expect(writer.getByRole('paragraph')).toHaveText(['Dear reader', 'The cat sat on 日本.']);
  await writer.menu('Edit', 'Select All');
  await writer.getByRole('button', { name: 'Italic' }).click();
  await writer.keyboard.press('Control+End');

  await writer.menu('Edit', 'Find and Replace...');
  const dialog = writer.window({ title: 'Find and Replace' });
  await dialog.getByLabel('Find:').fill('cat');
  await dialog.getByLabel('Replace:').fill('żółw');
  await dialog.getByRole('button', { name: 'Replace All' }).click();
  await expect(writer.getByRole('paragraph').last()).toContainText('żółw');
  await dialog.getByRole('button', { name: 'Close' }).click();

  const file = `${desktop.home}/letter.odt`;
  await writer.menu('File', 'Save As...');
  await writer.chooseFile(file);
  await expect(writer.window()).toHaveTitle(/letter\.odt/, { timeout: 30_000 });
  expect(contentOf(file)).toMatch(/font-style="italic"/);
  expect(contentOf(file).replace(/<[^>]+>/g, '')).toContain('Dear readerThe żółw sat on 日本.');
});

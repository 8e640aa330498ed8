import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';

test('replaces a word in a Qt editor and saves the file', async ({ desktop }) => {
  const file = `${desktop.home}/poem.txt`;
  writeFileSync(file, 'the cat sat\n');
  const editor = await desktop.launch('featherpad', { args: [file] });
  const page = editor.getByRole('textbox').first();
  await expect(page).toHaveText('the cat sat');

  await editor.menu('Search', 'Replace');
  await editor.getByLabel('Find:').fill('cat');
  await editor.getByLabel('Replace with:').fill('żółw');
  await editor.keyboard.press('F10');
  await expect(page).toHaveText('the żółw sat');

  await editor.getByRole('button', { name: 'Save', exact: true }).click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('the żółw sat\n');

  await editor.menu('File', 'Save As');
  await editor.chooseFile(`${desktop.home}/copy.txt`);
  await expect(editor.window()).toHaveTitle(/copy\.txt/);
  expect(readFileSync(`${desktop.home}/copy.txt`, 'utf8')).toBe('the żółw sat\n');
});

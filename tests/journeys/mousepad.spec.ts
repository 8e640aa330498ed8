import { readFileSync } from 'node:fs';
import { expect, test } from 'deskwright';

test('saves a note through the real dialog', async ({ desktop }) => {
  const editor = await desktop.launch('mousepad');
  await editor.getByRole('textbox').fill('héllo 你好');
  await editor.getByRole('textbox').pressSequentially(' Привет 😀');
  await editor.menu('File', 'Save As...');
  await editor.chooseFile(`${desktop.home}/note.txt`);

  await expect(editor.window()).toHaveTitle(/note\.txt/);
  expect(readFileSync(`${desktop.home}/note.txt`, 'utf8')).toBe('héllo 你好 Привет 😀');
});

test('saves a note by keys and by locators in the dialog', async ({ desktop }) => {
  const editor = await desktop.launch('mousepad');
  await editor.keyboard.type('héllo');
  await editor.keyboard.press('Control+Shift+S');
  const dialog = editor.window({ title: 'Save As' });
  await dialog.getByLabel('Name').fill(`${desktop.home}/keys.txt`);
  await dialog.getByRole('button', { name: 'Save' }).click();

  await expect(editor.window()).toHaveTitle(/keys\.txt/);
  expect(readFileSync(`${desktop.home}/keys.txt`, 'utf8')).toBe('héllo');
});

test('asks before it drops unsaved text', async ({ desktop }) => {
  const editor = await desktop.launch('mousepad');
  await editor.keyboard.type('draft');
  await editor.menu('File', 'Quit');
  await editor.getByRole('button', { name: "Don't Save" }).click();
  expect(await editor.waitForExit()).toEqual({ code: 0, signal: null });
});

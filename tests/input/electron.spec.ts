import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'deskwright';
import { electronPath } from '../../fixtures/electron/install.js';

test('drives the page with Playwright, and its menus and dialogs for real', async ({ desktop }) => {
  const app = await desktop.launchElectron({
    executablePath: electronPath(),
    args: [join(__dirname, '../../fixtures/electron')],
  });
  const page = app.page();
  await page.getByLabel('Editor').fill('from the page');
  await app.getByLabel('Editor').pressSequentially(', and by keys ✓');
  await expect(page.getByLabel('Editor')).toHaveValue('from the page, and by keys ✓');
  await app.getByLabel('Subscribe').check();
  await expect(page.getByLabel('Subscribe')).toBeChecked();

  const file = `${desktop.home}/both.txt`;
  await app.menu('File', 'Save As…');
  await app.chooseFile(file);
  await expect(app.journal).toHaveState({ saved_path: file });
  expect(readFileSync(file, 'utf8')).toBe('from the page, and by keys ✓');
  await app.menu('File', 'Open…');
  await app.chooseFile(file);
  await expect(app.journal).toHaveState({ opened_path: file });

  await app.menu('File', 'Quit');
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
});

test('answers a native message box', async ({ desktop }) => {
  const main = `${desktop.home}/main.js`;
  writeFileSync(
    main,
    `const { app, BrowserWindow, dialog, Menu } = require('electron');
    app.whenReady().then(() => {
      const window = new BrowserWindow();
      window.loadURL('data:text/html,<p>Hello');
      const click = () => console.log('answer', dialog.showMessageBoxSync(window, { message: 'Sure?', buttons: ['Yes', 'No'] }));
      Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: '&Tools', submenu: [{ label: '&Ask', accelerator: 'Ctrl+K', click }] }]));
    });`,
  );
  const app = await desktop.launchElectron({ executablePath: electronPath(), args: [main] });
  await app.menu('Tools', 'Ask');
  await expect(app.getByRole('alertdialog')).toContainText('Sure?');
  await app.getByRole('button', { name: 'No' }).click();
  await expect.poll(() => app.stdout()).toBe('answer 1\n');
});

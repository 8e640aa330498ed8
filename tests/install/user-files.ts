// The files of a user's project.

export const config = `import { defineConfig } from 'deskwright';

export default defineConfig({ use: { desktopSize: { width: 1024, height: 768 }, actionTimeout: 15_000 } });
`;

export const journey = `import { readFileSync } from 'node:fs';
import { test, expect } from 'deskwright';

test('saves a note', async ({ desktop }) => {
  const editor = await desktop.launch('mousepad');
  await editor.getByRole('textbox').fill('héllo 你好');
  await editor.keyboard.press('Control+Shift+S');
  const dialog = editor.window({ title: 'Save As' });
  await dialog.getByLabel('Name').fill(desktop.home + '/note.txt');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(editor.window()).toHaveTitle(/note\\.txt/);
  expect(readFileSync(desktop.home + '/note.txt', 'utf8')).toBe('héllo 你好');
  console.log('ran as', typeof require === 'undefined' ? 'module' : 'commonjs', 'and user', process.getuid?.());
});
`;

/** Chromium's own word on its sandbox. */
export const sandboxJourney = `import { test, expect } from 'deskwright';

test('keeps the sandbox', async ({ desktop }) => {
  const browser = await desktop.launch('chromium');
  await browser.getByRole('textbox', { name: 'Address and search bar' }).fill('chrome://sandbox');
  await browser.keyboard.press('Enter');
  await expect(browser.getByText('You are adequately sandboxed')).toBeVisible({ timeout: 15_000 });
});
`;

/** Compiled, never run. Each `@ts-expect-error` is itself an error if the line after it compiles. */
export const types = `import type { Page } from '@playwright/test';
import { type App, defineConfig, expect, type Locator, test } from 'deskwright';

export async function uses(app: App, page: Page): Promise<void> {
  const button: Locator = app.getByRole('button', { name: /OK/ }).first();
  await expect(button).toHaveText('OK', { timeout: 1 });
  await expect.soft(button).not.toBeChecked();
  await expect(app.journal).toHaveState({ ready: true });

  await expect(page).toHaveURL(/home/);
  await expect(page.locator('a')).toHaveCSS('color', 'red');
  await expect(page.locator('a')).toBeVisible();
  await expect.poll(() => 1).toBeGreaterThan(0);
  expect({ a: 1 }).toEqual(expect.objectContaining({ a: 1 }));

  // @ts-expect-error
  app.getByRole('buton');
  // @ts-expect-error
  app.getByRole('button', { nmae: 'OK' });
  // @ts-expect-error
  await button.click({ button: 'centre' });
  // @ts-expect-error
  await expect(button).toHaveText(1);
  // @ts-expect-error
  test.use({ delivery: 'sideways' });
  // @ts-expect-error
  defineConfig({ use: { desktopSize: '800x600' } });
}

export const extended = test.extend<{ editor: App }>({
  editor: async ({ desktop }, use) => use(await desktop.launch('mousepad')),
});
`;

export const tsconfig = JSON.stringify({
  compilerOptions: { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: ['node'] },
});

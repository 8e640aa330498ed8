import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'deskwright';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { addPicturesToTrace } from '../../dist/reporters/trace-pictures';
import { withTk } from '../evidence/support';
import { inChromium } from '../support/browser';
import { test } from '../support/inner-run';

test.use(inChromium);

test(
  "Playwright's trace viewer shows a desktop action with its pictures, and a film strip",
  { tag: '@full' },
  async ({ inner, page }) => {
    const source = `${withTk}
test('clicks', async ({ desktop }) => {
  const app = await launch(desktop);
  await app.getByRole('button', { name: 'Click target' }).click();
  await expect(app.journal).toHaveState({ presses: 1 });
});`;
    const [{ attachments }] = (await inner.run(source, { config: { use: { trace: 'on' } } })).tests;
    const { path } = attachments.find(({ name }) => name === 'trace');
    const served = inner.spawn(process.execPath, [
      require.resolve('@playwright/test/cli'),
      'show-trace',
      '--host=127.0.0.1',
      '--port=0',
      path,
    ]);
    await expect.poll(served.output, { timeout: 20_000 }).toMatch(/http:\S+/);
    await page.goto(/http:\S+/.exec(served.output())[0]);
    await page.getByRole('treeitem', { name: /Click target/ }).click();
    for (const name of ['Before', 'After']) {
      await page.getByRole('tab', { name }).click();
      await expect(page.locator(`img[src*="-${name.toLowerCase()}.png"]`)).toHaveJSProperty('naturalWidth', 1280);
    }
    await expect(page.locator('.film-strip-frame').first()).toBeVisible();

    const { 'desktop-trace.trace': _, ...entries } = unzipSync(readFileSync(path));
    const newer = strToU8(strFromU8(entries['test.trace']).replace('"version":10', '"version":11'));
    const unknown = Buffer.from(zipSync({ ...entries, 'test.trace': newer }));
    writeFileSync(path, unknown);
    addPicturesToTrace({ attachments });
    expect(readFileSync(path).equals(unknown), 'a trace of an unknown format is left as it is').toBe(true);
  },
);

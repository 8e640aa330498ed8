// Writes the README's picture: the viewer, on a run of the calculator journey.
'use strict';

const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { spawnSync } = require('node:child_process');
const { chromium } = require('@playwright/test');
const { findProgram } = require('#src/desktop/requirements');
const { root } = require('./run.js');

async function main() {
  const args = [require.resolve('@playwright/test/cli'), 'test', 'journeys/calculator', '--grep', 'has been moved'];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  if (status !== 0) throw new Error(`The journey failed.\n${stdout}`);
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  const page = await browser.newPage({ viewport: { width: 1400, height: 760 } });
  await page.goto(pathToFileURL(path.join(/^Evidence: (.*)$/m.exec(stdout)[1], 'index.html')).href);
  await page.getByRole('link').click();
  await page.getByRole('option', { name: /Click.*'='/ }).click();
  await page.getByRole('status', { name: 'Locator' }).getByText("'='").waitFor();
  await page.getByRole('img', { name: 'before.png' }).evaluate((picture) => picture.decode());
  await page.screenshot({ path: path.join(root, 'docs/viewer.png') });
  await browser.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});

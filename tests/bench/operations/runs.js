// Whole runs of Playwright, in a project that has this checkout installed.
'use strict';

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');
const { atMostTimes } = require('../goals.js');
const { scratch } = require('../journey.js');
const { APPS } = require('../stage.js');

const checkout = path.join(__dirname, '../../..');

function runOf(folder, from, tests, workers = 1) {
  fs.mkdirSync(`${folder}/node_modules`);
  fs.symlinkSync(checkout, `${folder}/node_modules/deskwright`);
  fs.symlinkSync(`${checkout}/node_modules/@playwright`, `${folder}/node_modules/@playwright`);
  const config = { workers, fullyParallel: true, build: { external: ['**/dist/**'] } };
  fs.writeFileSync(
    `${folder}/playwright.config.ts`,
    `import { defineConfig } from '${from}';\nexport default defineConfig(${JSON.stringify(config)});`,
  );
  fs.writeFileSync(`${folder}/a.spec.ts`, `import { expect, test } from '${from}';\n${tests}`);
  return () =>
    promisify(execFile)(process.execPath, [require.resolve('@playwright/test/cli'), 'test'], { cwd: folder });
}

const empty = "test('empty', () => {});";
const clicking = `for (let number = 1; number <= 20; number++) test(String(number), async ({ desktop }) => {
  const [command, ...args] = ${JSON.stringify(APPS.buttons)};
  const app = await desktop.launch(command, { args });
  await app.getByRole('button', { name: 'Button ' + number, exact: true }).click();
  await expect(app.journal).toHaveState({ clicks: 1 });
});`;

const reading = `test('trees', async ({ desktop, driver }) => {
  test.setTimeout(120_000);
  const [command, ...args] = ${JSON.stringify(APPS.table)};
  const { pid } = await desktop.launch(command, { args });
  const read = () => driver.getWindowState({ pid, include_screenshot: false, budget_ms: 60_000, timeout_ms: 60_000 });
  for (let whole = 0; whole < 20; ) if ((await read()).elements.length > 7000) whole++;
  console.log('peak', process.resourceUsage().maxRSS >> 10);
});`;

/** Of the worker that read the trees, in MB. */
let peak = 0;

/** What part of the time the cores were busy in the last run with two workers. */
let busy;
const idleMs = () => os.cpus().reduce((sum, { times }) => sum + times.idle, 0) / os.cpus().length;

module.exports = [
  {
    id: 'import',
    title: 'A run of one empty test',
    rounds: 7,
    heavy: true,
    goal: atMostTimes(1.1),
    setUp(closing) {
      const newFolder = scratch(closing);
      return {
        contenders: {
          Deskwright: runOf(newFolder(), 'deskwright', empty),
          'Playwright alone': runOf(newFolder(), '@playwright/test', empty),
        },
        check: ({ stdout }) => stdout.includes('1 passed'),
        expected: true,
      };
    },
  },
  {
    id: 'memory',
    title: 'A run of one test that reads the 7,000-node page 20 times',
    rounds: 1,
    heavy: true,
    goal: () => ({ text: `its worker's peak ${peak} MB, under 300`, met: peak < 300 }),
    setUp(closing) {
      const run = runOf(scratch(closing)(), 'deskwright', reading);
      const check = ({ stdout }) => {
        peak = Math.max(peak, Number(/peak (\d+)/.exec(stdout)[1]));
        return stdout.includes('1 passed');
      };
      return { contenders: { Deskwright: run }, check, expected: true };
    },
  },
  {
    id: 'workers',
    title: '20 tests with two workers, and with one',
    rounds: 1,
    heavy: true,
    goal([two, one]) {
      const gain = one.median / two.median;
      const text = `${gain.toFixed(2)}× the tests, at least 1.6×; or cores ${Math.round(busy * 100)}% busy, at least 85%`;
      return { text, met: gain >= 1.6 || busy >= 0.85 };
    },
    setUp(closing) {
      const newFolder = scratch(closing);
      const [one, two] = [1, 2].map((workers) => runOf(newFolder(), 'deskwright', clicking, workers));
      async function watched() {
        const [idle, started] = [idleMs(), performance.now()];
        return two().finally(() => (busy = 1 - (idleMs() - idle) / (performance.now() - started)));
      }
      return {
        contenders: { 'Deskwright, two': watched, 'Deskwright, one': one },
        check: ({ stdout }) => stdout.includes('20 passed'),
        expected: true,
      };
    },
  },
];

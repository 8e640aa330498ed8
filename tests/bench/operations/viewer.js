'use strict';

const fs = require('node:fs');
const { pathToFileURL } = require('node:url');
const { chromium } = require('@playwright/test');
const { findProgram } = require('#src/desktop/requirements');
const { ViewedRun } = require('../../../dist/reporters/viewer/viewed-run');
const { atMostMs } = require('../goals.js');
const { scratch, wholeTest } = require('../journey.js');

const count = 2000;
const passed = { test_status: 'pass', observed_behavior: 'delivered', duration_ms: 1, attempts: [] };

function manyTests(run) {
  const cell = (at) => ({
    app: `app ${at >> 6}`,
    action: `action ${at >> 2}`,
    targeting: at & 1 ? 'ax' : 'px',
    delivery: at & 2 ? 'background' : 'foreground',
  });
  const cases = Array.from({ length: count }, (_, at) => ({
    case_id: `case-${at}`,
    title: `Test ${at}`,
    ...(at < count / 2 && cell(at)),
  }));
  run.declare(cases);
  for (const each of cases) run.record({ ...each, ...passed });
  return '';
}

/** One real action, many times over. */
async function manyActions(run) {
  const [one, folder] = [{ case_id: 'long', title: 'Long' }, 'cases/long/attempt-1'];
  fs.mkdirSync(run.file(folder), { recursive: true });
  await wholeTest('on', 1, run.file(folder));
  const action = JSON.parse(fs.readFileSync(run.file(`${folder}/turn-001/action.json`)));
  for (let at = 2; at <= count; at++) {
    const turn = `turn-${String(at).padStart(3, '0')}`;
    fs.mkdirSync(run.file(`${folder}/${turn}`));
    fs.writeFileSync(
      run.file(`${folder}/${turn}/action.json`),
      JSON.stringify({ ...action, turn, offset_ms: action.offset_ms + at, step: { title: `Action ${at}` } }),
    );
  }
  run.declare([one]);
  run.record({ ...one, ...passed, attempts: [{ retry: 0, test_status: 'pass', folder }] });
  return '#long';
}

const opening = (id, title, fill, shown, check) => ({
  id: `viewer-${id}`,
  title: `The viewer opens ${title}, in Chromium`,
  rounds: 3,
  heavy: true,
  goal: atMostMs(2000),
  async setUp(closing) {
    const run = ViewedRun.create(scratch(closing)());
    const url = pathToFileURL(run.file('index.html')).href + (await fill(run));
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    closing.add(() => browser.close());
    let page;
    return {
      before: async () => (page = await browser.newPage()),
      contenders: { Deskwright: () => page.goto(url).then(() => page.locator(shown).first().waitFor()) },
      check: () => check(page),
      expected: count,
    };
  },
});

async function lastAction(page) {
  await page.getByRole('listbox', { name: 'Timeline' }).press('End');
  return Number(/\d+$/.exec(await page.locator('.row.action').last().innerText()));
}

module.exports = [
  opening('tests', 'a run of 2,000 tests', manyTests, 'main a', (page) => page.locator('main a').count()),
  opening('actions', 'a test of 2,000 actions', manyActions, '.row', lastAction),
];

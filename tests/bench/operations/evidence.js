'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Attempt } = require('#src/runner/attempt');
const { testOptions } = require('#src/runner/options');
const { APPS, stage, until } = require('../stage.js');

const ACTIONS = 50;

function scratch(closing) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  closing.add(() => fs.rmSync(folder, { recursive: true }));
  return () => fs.mkdtempSync(path.join(folder, 'sample-'));
}

/** Clicks 50 buttons, and waits for the app's word after each. Gives how long that took, and the app's count. */
async function journey(app, click) {
  const clicks = () => app.journal.state().clicks ?? 0;
  const [earlier, started] = [clicks(), performance.now()];
  for (let number = 1; number <= ACTIONS; number++) {
    await click(`Button ${number}`);
    await until('the click', () => clicks() === earlier + number);
  }
  return { ms: performance.now() - started, clicks: clicks() - earlier };
}

/** All that the fixtures do for one test, from starting its desktop to its last file, without Playwright's runner. */
async function wholeTest(evidence, folder) {
  const outputPath = (name) => path.join(folder, name);
  const passed = { status: 'passed', expectedStatus: 'passed', testId: 'bench', retry: 0, config: {} };
  const info = { ...passed, outputDir: folder, outputPath, attachments: [], annotations: [], errors: [] };
  const attempt = Object.assign(new Attempt(info, testOptions.parse({ evidence })), { isTest: true });
  const rig = await attempt.startRig();
  const end = attempt.own(rig);
  try {
    const [command, ...args] = APPS.buttons;
    const app = await rig.desktop.launch(command, { args });
    await until('the journal\'s "ready"', () => app.journal.state().ready);
    const outcome = await journey(app, (name) => app.getByRole('button', { name, exact: true }).click());
    return { ...outcome, folder, recorded: evidence === 'on' };
  } finally {
    await end();
  }
}

function check({ clicks, folder, recorded }) {
  const names = fs.readdirSync(folder);
  const turns = names.filter((name) => name.startsWith('turn-')).length;
  const whole = turns === ACTIONS && names.includes('recording.mp4');
  return { clicks, recordedAsAsked: recorded ? whole : turns === 0 };
}

const checked = { check, expected: { clicks: ACTIONS, recordedAsAsked: true } };

module.exports = [
  {
    id: 'evidence-actions',
    title: 'The actions of a 50-click journey, with evidence on and off (cua-driver: recording)',
    rounds: 5,
    target: 5,
    mostOverhead: 1.3,
    async setUp(closing) {
      const newFolder = scratch(closing);
      const { app, peer } = await stage('buttons', closing);
      const ask = peer('cua-driver');
      const contenders = {
        'Deskwright, on': () => wholeTest('on', newFolder()),
        'Deskwright, off': () => wholeTest('off', newFolder()),
        async 'cua-driver'() {
          const folder = newFolder();
          await ask('record', folder);
          const outcome = await journey(app, (name) => ask('click', name));
          await ask('record');
          return { ...outcome, folder, recorded: true };
        },
      };
      return { contenders, ...checked };
    },
  },
  {
    id: 'evidence-test',
    title: 'The same journey as a whole test: desktop, launch, actions, files and teardown',
    rounds: 10,
    mostOverhead: 2,
    setUp(closing) {
      const newFolder = scratch(closing);
      const timedWhole = (evidence) => async () => ({ ...(await wholeTest(evidence, newFolder())), ms: undefined });
      return { contenders: { 'Deskwright, on': timedWhole('on'), 'Deskwright, off': timedWhole('off') }, ...checked };
    },
  },
];

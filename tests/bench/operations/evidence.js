'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Attempt } = require('#src/runner/attempt');
const { testOptions } = require('#src/runner/options');
const { APPS, stage, until } = require('../stage.js');

function scratch(closing) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  closing.add(() => fs.rmSync(folder, { recursive: true }));
  return () => fs.mkdtempSync(path.join(folder, 'sample-'));
}

/** Clicks `count` buttons, and waits for the app's word after each. Gives how long that took, and the app's count. */
async function journey(app, count, click) {
  const clicks = () => app.journal.state().clicks ?? 0;
  const [earlier, started] = [clicks(), performance.now()];
  for (let number = 1; number <= count; number++) {
    await click(`Button ${number}`);
    await until('the click', () => clicks() === earlier + number);
  }
  return { ms: performance.now() - started, clicks: clicks() - earlier };
}

/** All that the fixtures do for one test, from starting its desktop to its last file, without Playwright's runner. */
async function wholeTest(evidence, count, folder) {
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
    const outcome = await journey(app, count, (name) => app.getByRole('button', { name, exact: true }).click());
    return { ...outcome, folder, recorded: evidence === 'on' };
  } finally {
    await end();
  }
}

function check({ clicks, folder, recorded }) {
  const names = fs.readdirSync(folder);
  const turns = names.filter((name) => name.startsWith('turn-')).length;
  const whole = turns === clicks && names.includes('recording.mp4');
  return { clicks, recordedAsAsked: recorded ? whole : turns === 0 };
}

const checked = (clicks) => ({ check, expected: { clicks, recordedAsAsked: true } });

/** `timing` gives what the benchmark is to see of an outcome: without `ms`, it times the whole contender. */
const onAndOff = (id, title, mostOverhead, timing) => ({
  id,
  title,
  rounds: 5,
  mostOverhead,
  setUp(closing) {
    const newFolder = scratch(closing);
    const contender = (evidence) => async () => timing(await wholeTest(evidence, 50, newFolder()));
    return { contenders: { 'Deskwright, on': contender('on'), 'Deskwright, off': contender('off') }, ...checked(50) };
  },
});

module.exports = [
  onAndOff(
    'evidence-actions',
    'The actions of a 50-click journey, with evidence on and off',
    1.3,
    (outcome) => outcome,
  ),
  onAndOff('evidence-test', 'That journey as a whole test, from its desktop to its last file', 2, (outcome) => ({
    ...outcome,
    ms: undefined,
  })),
  {
    id: 'evidence-peer',
    // Fifty take the peer minutes.
    title: 'Ten clicks of that journey, with turns and video being recorded',
    rounds: 3,
    target: 5,
    async setUp(closing) {
      const newFolder = scratch(closing);
      const { app, peer } = await stage('buttons', closing);
      const ask = peer('cua-driver');
      const contenders = {
        Deskwright: () => wholeTest('on', 10, newFolder()),
        async 'cua-driver'() {
          const folder = newFolder();
          await ask('record', folder);
          const outcome = await journey(app, 10, (name) => ask('click', name));
          await ask('record');
          return { ...outcome, folder, recorded: true };
        },
      };
      return { contenders, ...checked(10) };
    },
  },
];

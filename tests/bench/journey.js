// A journey of clicks, as a whole test with its evidence.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Attempt } = require('#src/runner/attempt');
const { testOptions } = require('#src/runner/options');
const { busyMs } = require('./measure.js');
const { APPS, until } = require('./stage.js');

function scratch(closing) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  closing.add(() => fs.rmSync(folder, { recursive: true }));
  return () => fs.mkdtempSync(path.join(folder, 'sample-'));
}

/** Clicks `count` buttons, and waits for the app's word after each. Gives its time, the app's, and the app's count. */
async function journey(app, count, click) {
  const clicks = () => app.journal.state().clicks ?? 0;
  const [earlier, busy, started] = [clicks(), busyMs(app.pid), performance.now()];
  for (let number = 1; number <= count; number++) {
    await click(`Button ${((number - 1) % 100) + 1}`);
    await until('the click', () => clicks() === earlier + number);
  }
  return { ms: performance.now() - started, appMs: busyMs(app.pid) - busy, clicks: clicks() - earlier };
}

/** All that the fixtures do for one test, from starting its desktop to its last file, without Playwright's runner. */
async function wholeTest(evidence, count, folder) {
  const outputPath = (name) => path.join(folder, name);
  const passed = { status: 'passed', expectedStatus: 'passed', testId: 'bench', retry: 0, config: { metadata: {} } };
  const info = { ...passed, outputDir: folder, outputPath, attachments: [], annotations: [], errors: [] };
  const attempt = new Attempt(info, testOptions.parse({ evidence }), true);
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

module.exports = { journey, scratch, wholeTest };

'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { root, runTool } = require('./run.js');

/** The last lines of a run. `failedChecks` count as failures, and so does a run that failed with no failed test. */
function tally({ stats = {} }, succeeded, failedChecks) {
  const { expected = 0, unexpected = 0, flaky = 0, skipped = 0 } = stats;
  const others = [...failedChecks, ...(succeeded || unexpected > 0 ? [] : ['the test run itself'])];
  const failed = unexpected + flaky + others.length;
  const lines = [
    ...others.map((name) => `Failed: ${name}`),
    ...(skipped > 0 ? [`Skipped tests: ${skipped}`] : []),
    `${expected} passed, ${failed} failed`,
  ];
  return { failed, text: lines.join('\n') };
}

/** Runs Playwright, and gives the tally of its report. */
function runTests(args, failedChecks = []) {
  const file = path.join(root, 'artifacts', 'results.json');
  fs.rmSync(file, { force: true });
  const succeeded = runTool('playwright', ['test', ...args]);
  const report = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
  return tally(report ?? {}, succeeded && report !== undefined, failedChecks);
}

module.exports = { runTests, tally };

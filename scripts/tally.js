'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { root, runTool } = require('./run.js');

const specsOf = ({ suites = [], specs = [] }) => [...specs, ...suites.flatMap(specsOf)];

/** A failed test, with the start of its error. */
function describeFailure({ file, line, title, tests }) {
  const { message = '', location } = tests.flatMap(({ results }) => results).find(({ error }) => error)?.error ?? {};
  const start = stripVTControlCharacters(message).split(/\n+/).slice(0, 10);
  return [`${file}:${location?.line ?? line} ${title}`, ...start.map((text) => text.slice(0, 300))].join('\n    ');
}

/** The last lines of a run. `failedChecks` count as failures, and so does a run that failed with no failed test. */
function tally(report, succeeded, failedChecks) {
  const { expected = 0, unexpected = 0, flaky = 0, skipped = 0 } = report.stats ?? {};
  const failedTests = specsOf(report).filter(({ ok }) => !ok);
  const others = [...failedChecks, ...(succeeded || unexpected > 0 ? [] : ['the test run itself'])];
  const failed = unexpected + flaky + others.length;
  const lines = [
    ...[...failedTests.map(describeFailure), ...others].map((name) => `Failed: ${name}`),
    ...(skipped > 0 ? [`Skipped tests: ${skipped}`] : []),
    `${expected} passed, ${failed} failed`,
  ];
  return { failed, text: lines.join('\n') };
}

/** Runs Playwright, and gives the tally of its report. `check` gets that, and gives what else has failed. */
function runTests(args, check) {
  const file = path.join(root, 'artifacts', 'results.json');
  fs.rmSync(file, { force: true });
  const succeeded = runTool('playwright', ['test', ...args]);
  const report = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
  return tally(report ?? {}, succeeded && report !== undefined, check(report ?? {}));
}

module.exports = { runTests, specsOf, tally };

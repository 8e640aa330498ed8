// `npm run upstream`: shows that each upstream cell passes on our driver, and fails once its fault is planted.
// With `--driver NAME`, once for each driver, it runs the cells on those instead. Other arguments go to Playwright.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { root, runTool } = require('./run.js');
const { setUp } = require('./set-up.js');
const { specsOf } = require('./tally.js');

const report = path.join(root, 'artifacts/upstream.json');
const given = process.argv.slice(2);
const drivers = given.filter((_, index) => given[index - 1] === '--driver');
const args = given.filter((word, index) => word !== '--driver' && given[index - 1] !== '--driver');

/** What is wrong with a result, if anything is. */
function problemOf({ projectName, results: [result] }) {
  const error = stripVTControlCharacters(
    result.errors.map(({ message }) => message.split(/\n\s*>? *\d+ \|/)[0]).join('\n'),
  );
  if (projectName !== 'planted') return result.status === 'passed' || result.status === 'skipped' ? undefined : error;
  const symptom = result.annotations.find(({ type }) => type === 'symptom')?.description;
  if (result.status === 'passed') return 'It passed with its fault planted.';
  return symptom && new RegExp(symptom).test(error) ? undefined : `It failed, but not by its fault: ${error}`;
}

setUp('full');
fs.rmSync(report, { force: true });
process.env.UPSTREAM_DRIVERS = JSON.stringify(drivers);
console.log('> cells');
// Half the cells are meant to fail, so of the runner's own report only the directory is shown.
const log = path.join(root, 'artifacts/upstream.log');
fs.mkdirSync(path.dirname(log), { recursive: true });
runTool('playwright', ['test', '--config', 'tests/upstream', ...args], {
  stdio: ['ignore', fs.openSync(log, 'w'), 'inherit'],
});
const specs = specsOf(JSON.parse(fs.readFileSync(report, 'utf8')));
let wrong = specs.length === 0 ? 1 : 0;
for (const { title, tags, tests } of specs.toSorted((a, b) => a.title.localeCompare(b.title))) {
  for (const test of tests) {
    const problem = problemOf(test);
    const verdict = { passed: 'passes', skipped: 'cannot be expressed' }[test.results[0].status] ?? 'fails';
    console.log(`${problem === undefined ? 'ok ' : 'BAD'} ${title} (${tags.at(-1)}) ${verdict} on ${test.projectName}`);
    if (problem !== undefined) console.log(`    ${problem.slice(0, 1200).replaceAll('\n', '\n    ')}`);
    wrong += Number(problem !== undefined);
  }
}
console.log(specs.length === 0 ? 'No cell ran.' : `${wrong} results are not as they should be.`);
console.log(/^Evidence: .*/m.exec(fs.readFileSync(log, 'utf8'))?.[0] ?? `See ${log}.`);
process.exitCode = wrong > 0 ? 1 : 0;

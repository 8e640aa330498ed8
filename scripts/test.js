// `npm test` and `npm run test:full`. Further arguments go to Playwright.
'use strict';

const { lint } = require('./lint.js');
const { setUp } = require('./set-up.js');
const { runTests } = require('./tally.js');

const [project, ...args] = process.argv.slice(2);

setUp(project === 'full' ? 'full' : 'test');
const failedChecks = project === 'full' ? [] : lint();
console.log('> tests');
const { failed, text } = runTests([...args, `--project=${project}`], failedChecks);
console.log(text);
process.exitCode = failed > 0 ? 1 : 0;

// `npm test` and `npm run test:full`. Further arguments go to Playwright.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { lint } = require('./lint.js');
const { root } = require('./run.js');
const { setUp } = require('./set-up.js');
const { runTests } = require('./tally.js');

const [project, ...args] = process.argv.slice(2);

setUp(project === 'full' ? 'full' : 'test');
const failedChecks = project === 'full' ? [] : lint();
console.log('> tests');
const { failed, text } = runTests([...args, `--project=${project}`], () => failedChecks);
console.log(text);
fs.writeFileSync(path.join(root, 'artifacts', `tally-${project}.txt`), `${text}\n`);
process.exitCode = failed > 0 ? 1 : 0;

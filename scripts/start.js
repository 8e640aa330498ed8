// `npm start`: runs the example journeys on real apps, and then the verification lane, which ends with its evidence.
'use strict';

const path = require('node:path');
const { root, run } = require('./run.js');
const { setUp } = require('./set-up.js');
const { runTests } = require('./tally.js');

setUp('start');
console.log('> the journeys in tests/journeys, each on a private desktop');
const { failed, text } = runTests(['tests/journeys', '--project=quick']);
console.log(text);
console.log(`Report: ${path.join(root, 'artifacts', 'report', 'index.html')}`);
console.log('> deskwright verify');
const verified = run(process.execPath, ['dist/src/cli/main.js', 'verify']);
process.exitCode = failed === 0 && verified ? 0 : 1;

// `npm start`: runs the example journeys on real apps, and says where the results are.
'use strict';

const path = require('node:path');
const { root } = require('./run.js');
const { setUp } = require('./set-up.js');
const { runTests } = require('./tally.js');

setUp('start');
console.log('> the journeys in tests/journeys, each on a private desktop');
const { failed, text } = runTests(['tests/journeys', '--project=quick']);
console.log(text);
console.log(`Results: ${path.join(root, 'artifacts', 'test-results')}`);
console.log(`Report: ${path.join(root, 'artifacts', 'report', 'index.html')}`);
process.exitCode = failed > 0 ? 1 : 0;

// `npm start`: runs the example journeys on real apps, and says where the results are.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { root } = require('./run.js');
const { setUp } = require('./set-up.js');
const { runTests } = require('./tally.js');

const artifacts = path.join(root, 'artifacts');
const runs = () =>
  fs.existsSync(artifacts) ? fs.readdirSync(artifacts).filter((name) => name.startsWith('run-')) : [];

setUp('start');
const earlier = runs();
console.log('> the journeys in tests/journeys, each on a private desktop');
const { failed, text } = runTests(['tests/journeys', '--project=quick']);
console.log(text);
console.log(`Report: ${path.join(artifacts, 'report', 'index.html')}`);
for (const run of runs()) if (!earlier.includes(run)) console.log(`Evidence: ${path.join(artifacts, run)}`);
process.exitCode = failed > 0 ? 1 : 0;

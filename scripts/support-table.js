// Rewrites the support table of docs/cells.md from a run of the whole matrix.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { runSeal } = require('../dist/src/contract/run.js');
const { readRecords } = require('../dist/src/evidence/records.js');
const { checkRun } = require('../dist/src/evidence/run/check.js');
const { table } = require('../dist/src/evidence/run/markdown.js');
const { countsTable } = require('../dist/src/evidence/run/summary.js');
const { matrix } = require('../dist/src/runner/cells/matrix.js');
const { root } = require('./run.js');

const page = path.join(root, 'docs/cells.md');
const generated = /(<!-- support table -->\n)[^]*(<!-- end of the support table -->)/;

async function main(directory) {
  if (!directory) throw new Error('Give the directory of a run of "deskwright verify --all".');
  const { problems, results } = await checkRun(directory);
  const lacking = matrix.filter(({ facts }) => !results.some(({ cell_id }) => cell_id === facts.cell_id));
  if (lacking.length > 0) problems.push(`${lacking.length} cells of the matrix are not in this run`);
  if (problems.length > 0) throw new Error(`The table is made only from a whole, good run:\n${problems.join('\n')}`);

  const [{ ended }] = readRecords(path.join(directory, 'run.json'), runSeal).records;
  const refused = results.filter(({ observed_behavior }) => observed_behavior === 'refused');
  const refusals = refused.map(({ cell_id, refusal_code }) => [`\`${cell_id}\``, `\`${refusal_code}\``]);
  const parts = [
    `From a run on ${ended.slice(0, 10)}.`,
    countsTable(results),
    refused.length > 0 ? table(['Refused cell', 'Code'], refusals) : 'No cell is refused.',
  ];
  const text = fs.readFileSync(page, 'utf8');
  fs.writeFileSync(
    page,
    text.replace(generated, (_, start, end) => `${start}${parts.join('\n\n')}\n${end}`),
  );
}

main(process.argv[2]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});

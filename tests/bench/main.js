// `npm run bench`. To add an operation, export it from a file in operations/; see `measure` for its shape.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Command } = require('commander');
const { measure } = require('./measure.js');
const { machine, markdown, plain } = require('./report.js');

const folder = path.join(__dirname, 'operations');
const operations = fs
  .readdirSync(folder)
  .flatMap((file) => require(path.join(folder, file)))
  .toSorted((a, b) => a.id.localeCompare(b.id));
const ids = [...new Set(operations.map(({ id }) => id.split('-')[0]))].join(', ');

async function main(wanted, options) {
  const unknown = wanted.find((prefix) => !operations.some(({ id }) => id.startsWith(prefix)));
  if (unknown !== undefined) program.error(`No operation starts with "${unknown}". They are: ${ids}.`);

  const chosen = operations.filter(({ id, heavy }) =>
    wanted.length === 0 ? !(heavy && options.quick) : wanted.some((prefix) => id.startsWith(prefix)),
  );
  const report = { machine: machine(), operations: [] };
  for (const operation of chosen) {
    console.error(`Measuring ${operation.id}`);
    // One that cannot be set up does not cost the figures of the others.
    const failed = ({ message }) => ({
      id: operation.id,
      title: operation.title,
      contenders: [{ name: 'Deskwright', ours: true, error: message }],
    });
    report.operations.push(await measure(operation, options).catch(failed));
  }
  console.log(options.json ? JSON.stringify(report, undefined, 2) : (options.markdown ? markdown : plain)(report));
  // A peer's wrong result is a finding, and a missed target may be noise. A wrong result of ours is a failure.
  if (report.operations.some(({ contenders }) => contenders.some(({ ours, error }) => ours && error)))
    process.exitCode = 1;
}

const program = new Command('npm run bench --')
  .description('Times each operation beside its peers, and checks every result.')
  .argument('[operations...]', `beginnings of: ${ids}`)
  .option('--quick', 'take few samples, and leave out the slow operations unless they are named')
  .option('--json', 'print every sample as JSON')
  .option('--markdown', 'print the tables of docs/performance.md')
  .action(main);

program.parseAsync().catch((error) => {
  console.error(error);
  process.exit(1);
});

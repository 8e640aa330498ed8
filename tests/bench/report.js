'use strict';

const os = require('node:os');

function machine() {
  const load = os.loadavg()[0].toFixed(1);
  return `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.versions.node}, load ${load} at the start`;
}

const milliseconds = (ms) => ms?.toLocaleString('en-US', { maximumFractionDigits: ms < 100 ? 1 : 0 }) ?? '';
const times = (ratio) => (ratio === undefined ? '' : `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`);
const verdict = ({ goal }) => (goal ? `${goal.text}: ${goal.met ? 'met' : 'missed'}` : '');

function plain(report) {
  const row = (name, cells) => `  ${name.padEnd(44)}${cells.map((cell) => cell.padStart(9)).join('')}`;
  const blocks = report.operations.map((operation) => {
    const lines = operation.contenders.map(({ name, error, median, p95, cold, floor }) =>
      error ? `${row(name, ['failed'])}  ${error}` : row(name, [median, p95, cold, floor].map(milliseconds)),
    );
    const ratio = operation.ratio && `fastest peer / Deskwright: ${times(operation.ratio)}`;
    const ending = [ratio, verdict(operation)].filter(Boolean).map((line) => `  ${line}`);
    return [`${operation.id}: ${operation.title}`, ...lines, ...ending].join('\n');
  });
  return [`In ms, on ${report.machine}\n${row('', ['median', '95th', 'cold', 'floor'])}`, ...blocks].join('\n\n');
}

const tableOf = (head, rows) => [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);

/** A row for each verb, a column for each app, and in each cell the medians of the ways to call it. */
function gridOf(operations) {
  const verbOf = ({ name }) => name.split(', ')[1];
  const columns = operations.map(({ contenders }) => Map.groupBy(contenders, verbOf));
  const rows = [...new Set(columns.toSorted((a, b) => b.size - a.size).flatMap((column) => [...column.keys()]))].map(
    (verb) => [
      `\`${verb}\``,
      ...columns.map(
        (column) =>
          column
            .get(verb)
            ?.map(({ median }) => median?.toFixed(0) ?? 'failed')
            .join(' / ') ?? '',
      ),
    ],
  );
  return tableOf(['Verb', ...operations.map(({ title }) => title)], rows);
}

const figure = ({ name, error, median }) =>
  `${name.replace(/^Deskwright,?/, '')} ${error ? 'failed' : milliseconds(median)}`.trim();

const others = ({ contenders }) => contenders.slice(1).map(figure).join('; ');
const cells = {
  Operation: ({ title }) => title,
  Median: ({ contenders: [own] }) => figure(own),
  '95th': ({ contenders: [own] }) => milliseconds(own.p95),
  Cold: ({ contenders: [own] }) => milliseconds(own.cold),
  Floor: ({ contenders: [own] }) => milliseconds(own.floor),
  "Peers' medians": others,
  'Beside it': others,
  'Fastest peer / ours': ({ ratio }) => times(ratio),
  Target: verdict,
};
const listOf = (head) => (operations) =>
  tableOf(
    head,
    operations.map((operation) => head.map((name) => cells[name](operation))),
  );
const peersOf = listOf([
  'Operation',
  'Median',
  '95th',
  'Cold',
  'Floor',
  "Peers' medians",
  'Fastest peer / ours',
  'Target',
]);
const aloneOf = listOf(['Operation', 'Median', '95th', 'Cold', 'Beside it', 'Target']);

function markdown(report) {
  const kinds = Map.groupBy(report.operations, ({ grid, contenders }) => {
    if (grid) return gridOf;
    return contenders.every(({ ours }) => ours) ? aloneOf : peersOf;
  });
  const tables = [peersOf, aloneOf, gridOf].flatMap((table) =>
    kinds.has(table) ? [...table(kinds.get(table)), ''] : [],
  );
  const failures = report.operations.flatMap(({ id, contenders }) =>
    contenders.flatMap(({ name, error }) =>
      error ? `- ${name} failed in ${id}: \`${error.replace(/[\s`]+/g, ' ').slice(0, 200)}\`` : [],
    ),
  );
  return [`In ms, on ${report.machine}.`, '', ...tables, ...failures].join('\n').trimEnd();
}

module.exports = { machine, markdown, plain, milliseconds, times };

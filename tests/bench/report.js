'use strict';

const os = require('node:os');

function machine() {
  const load = os.loadavg()[0].toFixed(1);
  return `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.versions.node}, load ${load} at the start`;
}

const milliseconds = (ms) => ms.toLocaleString('en-US', { maximumFractionDigits: ms < 100 ? 1 : 0 });
const figure = ({ error, median }) => (error ? 'failed' : milliseconds(median));
const times = (ratio) => (ratio === undefined ? '' : `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`);
const verdict = ({ ratio, target }) =>
  target === undefined ? '' : `${target}×, ${ratio >= target ? 'met' : 'missed'}`;
const overheadOf = ({ overhead, mostOverhead }) =>
  overhead
    ? `on / off ${times(overhead)}, at most ${mostOverhead}×, ${overhead <= mostOverhead ? 'met' : 'missed'}`
    : '';
const extraOf = ({ extraMs, mostExtraMs }) =>
  mostExtraMs
    ? `${milliseconds(extraMs)} ms more, at most ${mostExtraMs} ms, ${extraMs <= mostExtraMs ? 'met' : 'missed'}`
    : '';

function plain(report) {
  const blocks = report.operations.map((operation) => {
    const lines = operation.contenders.map((contender) => {
      const { name, error, samples } = contender;
      const range = () => `${milliseconds(Math.min(...samples))} to ${milliseconds(Math.max(...samples))}`;
      return `  ${name.padEnd(24)}${figure(contender).padStart(8)}   ${error ?? `${range()}, ${samples.length} samples`}`;
    });
    const target = operation.target === undefined ? '' : ` (target ${verdict(operation)})`;
    const ratio =
      operation.ratio === undefined ? [] : [`  fastest peer / Deskwright: ${times(operation.ratio)}${target}`];
    return [
      `${operation.id}: ${operation.title}`,
      ...lines,
      ...ratio,
      ...[overheadOf(operation), extraOf(operation)].filter(Boolean).map((line) => `  ${line}`),
    ].join('\n');
  });
  return [`Medians in ms, on ${report.machine}`, ...blocks].join('\n\n');
}

function markdown(report) {
  const rows = report.operations.map((operation) => {
    const side = (wanted) =>
      operation.contenders
        .filter(({ ours }) => ours === wanted)
        .map((contender) => `${contender.name.replace(/^Deskwright,?/, '')} ${figure(contender)}`.trim())
        .join('; ');
    return [
      operation.title,
      side(true),
      side(false),
      times(operation.ratio),
      [verdict(operation), overheadOf(operation), extraOf(operation)].filter(Boolean).join('; '),
    ];
  });
  const head = ['Operation', 'Deskwright', 'Peers', 'Fastest peer / Deskwright', 'Target'];
  const table = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  const failures = report.operations.flatMap(({ id, contenders }) =>
    contenders.flatMap(({ name, error }) =>
      error ? `- ${name} failed in ${id}: \`${error.replace(/[\s`]+/g, ' ').slice(0, 200)}\`` : [],
    ),
  );
  return [`Medians in ms, on ${report.machine}.`, '', ...table, '', ...failures].join('\n').trimEnd();
}

module.exports = { machine, markdown, plain };

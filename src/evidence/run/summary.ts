import { files } from '../../contract/evidence';
import type { EnvironmentRecord, ResultRecord } from '../../contract/run';
import { compareDrivers, driverOf, driversOf } from './comparison';
import { link, plain, table } from './markdown';

interface Run {
  id: string;
  results: ResultRecord[];
  environment: EnvironmentRecord[];
  errors: string[];
}

const count = (results: ResultRecord[], status: ResultRecord['test_status'], seen?: string): number =>
  results.filter(
    ({ test_status, observed_behavior }) => test_status === status && observed_behavior === (seen ?? observed_behavior),
  ).length;

export function tallyOf(results: ResultRecord[]): string {
  const broken = count(results, 'environment_error');
  const unsaid = results.filter(({ inexpressible }) => inexpressible).length;
  const others = [
    `${count(results, 'skip') - unsaid} skipped`,
    `${unsaid} that the driver cannot express`,
    `${broken} stopped by the environment`,
  ].filter((part) => !part.startsWith('0 '));
  return [`${count(results, 'pass')} passed`, `${count(results, 'fail')} failed`, ...others].join(', ');
}

/** For each app and delivery, how many cells were delivered, refused as declared, or neither. */
export function countsTable(cells: ResultRecord[]): string {
  const row = (name: string, delivery: string, group: ResultRecord[]): (string | number)[] => [
    name,
    delivery,
    group.length,
    count(group, 'pass', 'delivered') + count(group, 'pass', 'observed'),
    count(group, 'pass', 'refused'),
    group.length - count(group, 'pass'),
  ];
  const rows = [...Map.groupBy(cells, appOf), ['**All**', cells] as [string, ResultRecord[]]].flatMap(([name, ofApp]) =>
    [...Map.groupBy(ofApp, ({ delivery }) => delivery!)].map(([delivery, group]) => row(name, delivery, group)),
  );
  return table(['App', 'Delivery', 'Cells', 'Delivered', 'Refused', 'Failed or not run'], rows);
}

function appOf({ app, project }: ResultRecord): string {
  return plain(project ? `${app} (${project})` : app!);
}

function verdictOf(result: ResultRecord): string {
  const { test_status, observed_behavior, refusal_code, violated_oracles, attempts } = result;
  if (result.inexpressible) return 'cannot express';
  const details = violated_oracles?.join(', ') ?? refusal_code;
  const seen = result.action === undefined ? '' : plain(`${observed_behavior}${details ? `: ${details}` : ''}`);
  const retried = attempts.length > 1 ? `, at attempt ${attempts.length}` : '';
  if (test_status === 'pass') return `${seen || 'pass'}${retried}`;
  return `**${test_status}**${seen && ` (${seen})`}${retried}`;
}

function matrixTable(cells: ResultRecord[]): string {
  const modeOf = ({ targeting, delivery }: ResultRecord): string => `${targeting} ${delivery}`;
  const modes = [...new Set(cells.map(modeOf))].sort();
  const rows = [...Map.groupBy(cells, (cell) => `${appOf(cell)} | ${plain(cell.action!)}`)].map(([name, group]) => [
    name,
    ...modes.map((mode) =>
      group
        .filter((cell) => modeOf(cell) === mode)
        .map((cell) => link(verdictOf(cell), cell.evidence && `${cell.evidence}/`))
        .join(', '),
    ),
  ]);
  return table(['App', 'Action', ...modes], rows);
}

function driversTable(cells: ResultRecord[]): string {
  const drivers = driversOf(cells);
  const entryOf = (cell: ResultRecord): string =>
    `${link(verdictOf(cell), cell.evidence && `${cell.evidence}/`)}${cell.action_ms ? ` ${Math.round(cell.action_ms)} ms` : ''}`;
  const rows = [...Map.groupBy(cells, ({ cell_id }) => plain(cell_id))].map(([id, group]) => [
    id,
    ...drivers.map((name) =>
      group
        .filter((cell) => driverOf(cell) === name)
        .map(entryOf)
        .join(', '),
    ),
  ]);
  return table(['Cell', ...drivers.map(plain)], rows);
}

function testsTable(tests: ResultRecord[]): string {
  const rows = tests.map((test) => [
    plain(test.title),
    verdictOf(test),
    (test.duration_ms / 1000).toFixed(1),
    test.attempts.flatMap(({ retry, folder }) => (folder ? link(`attempt ${retry + 1}`, `${folder}/`) : [])).join(', '),
  ]);
  return table(['Test', 'Result', 'Seconds', 'Evidence'], rows);
}

export function summarize({ id, results, environment, errors }: Run): string {
  const cells = results.filter(({ action }) => action !== undefined);
  const tests = results.filter(({ action }) => action === undefined);
  const notes = environment.flatMap((each) => (each.status === 'ready' ? [] : [each]));
  const failures = results.filter(({ test_status }) => test_status === 'fail');
  const troubles = [...notes.filter(({ status }) => status === 'error').map(({ message }) => message), ...errors];
  const good =
    count(results, 'pass') > 0 && troubles.length + failures.length + count(results, 'environment_error') === 0;
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
  const sections: [title: string, body: string | false][] = [
    ['Problems of the run', list(troubles.map(plain))],
    ['Left out', list(notes.filter(({ status }) => status === 'absent').map(({ message }) => plain(message)))],
    [
      'Failures',
      list(
        failures.map(
          ({ case_id, evidence, error }) => `${link(case_id, evidence && `${evidence}/`)}: ${plain(error ?? '')}`,
        ),
      ),
    ],
    ['Drivers', driversOf(cells).length > 1 && `${compareDrivers(cells)}\n\n${driversTable(cells)}`],
    [
      'Cannot express',
      list(cells.flatMap(({ case_id, inexpressible }) => (inexpressible ? `${case_id}: ${plain(inexpressible)}` : []))),
    ],
    ['Cells', cells.length > 0 && `${countsTable(cells)}\n\n${matrixTable(cells)}`],
    ['Tests', tests.length > 0 && testsTable(tests)],
  ];
  return `${[
    `# ${id}: ${good ? 'passed' : 'FAILED'}`,
    `${tallyOf(results)}. \`deskwright check\` says whether the evidence is whole. A linked folder holds \`${files.video}\`, \`${files.transcript}\` and the turns.`,
    ...sections.flatMap(([title, body]) => (body ? [`## ${title}`, body] : [])),
  ].join('\n\n')}\n`;
}

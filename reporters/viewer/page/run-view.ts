import type { Result } from '../../../src/evidence/run/directory';
import { runScript } from '../data';
import { h, replace, seconds, themeButton, toggle } from './dom';
import { hasFailed, resultOf, run, verdictOf } from './store';

/** It lasts while a test is looked at. */
const filter = { text: '', failed: true, passed: true, skipped: true };

const groupOf = (result: Result): 'failed' | 'passed' | 'skipped' =>
  hasFailed(result) ? 'failed' : result.test_status === 'pass' ? 'passed' : 'skipped';
const linkTo = (result: Result, ...children: (HTMLElement | string)[]): HTMLElement =>
  h('a', { href: `#${result.case_id}` }, children);

function list(title: string, results: Result[]): HTMLElement[] {
  const rows = results.map((result) =>
    linkTo(
      result,
      verdictOf(result),
      h('span', { class: 'cut' }, `${result.project && `[${result.project}] `}${result.title}`),
      h('span', { class: 'cut grow dim' }, hasFailed(result) ? (result.error?.split('\n')[0] ?? '') : ''),
      h('span', { class: 'dim' }, seconds(result.duration_ms)),
    ),
  );
  return rows.length > 0 ? [h('h2', {}, title), h('nav', { class: 'list', 'aria-label': title }, rows)] : [];
}

/** Where there are several drivers, each way of aiming has a column for each of them. */
function matrix(cells: Result[]): HTMLElement[] {
  if (cells.length === 0) return [];
  const driverOf = ({ driver }: Result): string => driver ?? 'in-process';
  const modeOf = ({ targeting, delivery }: Result): string => `${targeting} ${delivery}`;
  const [drivers, modes] = [[...Map.groupBy(cells, driverOf).keys()], [...Map.groupBy(cells, modeOf).keys()].sort()];
  const columns = modes.flatMap((mode) => drivers.map((driver) => ({ mode, driver })));
  const entryOf = (cell: Result): HTMLElement =>
    Object.assign(
      linkTo(cell, verdictOf(cell), drivers.length > 1 && cell.action_ms ? ` ${Math.round(cell.action_ms)} ms` : ''),
      { title: cell.case_id },
    );
  const rows = [...Map.groupBy(cells, ({ app, action }) => JSON.stringify([app, action])).values()].map((group) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, group[0]!.app),
      h('th', { scope: 'row' }, group[0]!.action),
      columns.map(({ mode, driver }) =>
        h('td', {}, group.filter((cell) => modeOf(cell) === mode && driverOf(cell) === driver).map(entryOf)),
      ),
    ),
  );
  const head = h(
    'tr',
    {},
    ['App', 'Action'].map((name) => h('th', {}, name)),
    columns.map(({ mode, driver }) => h('th', {}, mode, drivers.length > 1 && h('div', { class: 'dim' }, driver))),
  );
  return [h('h2', {}, 'Cells'), h('table', { 'aria-label': 'Cells' }, h('thead', {}, head), h('tbody', {}, rows))];
}

export function runView(): HTMLElement[] {
  const results = run.cases.map(resultOf);
  const groups = Map.groupBy(results, groupOf);
  const main = h('main', { class: 'run' });
  const render = (): void => {
    const words = filter.text.toLowerCase().split(/\s+/);
    const textOf = (result: Result): string =>
      [result.title, result.project, result.driver, result.upstream, result.observed_behavior].join(' ').toLowerCase();
    const shown = results.filter(
      (result) => filter[groupOf(result)] && words.every((word) => textOf(result).includes(word)),
    );
    replace(main, [
      ...list('Failures', shown.filter(hasFailed)),
      ...matrix(shown.filter(({ action }) => action !== undefined)),
      ...list(
        'Journeys',
        shown.filter((result) => result.action === undefined && !hasFailed(result)),
      ),
      shown.length === 0 && h('p', { class: 'dim' }, 'No test matches.'),
    ]);
  };
  render();
  const search = h('input', { type: 'search', placeholder: 'Filter (/)', 'aria-label': 'Filter', value: filter.text });
  search.oninput = () => ((filter.text = search.value), render());
  document.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by && (event.key !== '/' || event.target === search)) return;
    event.preventDefault();
    const links = [...main.querySelectorAll('a')];
    (by ? (links[links.indexOf(document.activeElement as HTMLAnchorElement) + by] ?? search) : search).focus();
  };

  const unfinished =
    run.cases.length === 0 && !run.ended
      ? `${runScript} is missing, so there is nothing to show. summary.md and results.jsonl may have the results.`
      : 'This run did not end: it was killed, or is still going.';
  const problems = [...(run.ended ? [] : [unfinished]), ...run.problems];
  const good = problems.length === 0 && groups.has('passed') && !groups.has('failed');
  const toggles = (['failed', 'passed', 'skipped'] as const).map((name) =>
    toggle(`${groups.get(name)?.length ?? 0} ${name}`, filter[name], (on) => ((filter[name] = on), render())),
  );
  const name = decodeURIComponent(location.pathname).split('/').at(-2);
  return [
    h(
      'header',
      {},
      h('h1', {}, `${name}: `, h('span', { class: good ? 'pass' : 'fail' }, good ? 'passed' : 'failed')),
      h('span', { class: 'grow' }),
      search,
      toggles,
      themeButton(),
    ),
    ...problems.map((problem) => h('p', { class: 'notice fail', role: 'alert' }, problem)),
    ...[...run.leftOut].map((note) => h('p', { class: 'notice' }, note)),
    main,
  ];
}

import type { Result } from '../../../src/evidence/run/directory';
import { attemptScript, type DesktopData, type Entry } from '../data';
import { h, replace, seconds, themeButton, toggle, urlOf } from './dom';
import { LongList } from './long-list';
import { Stage } from './stage';
import { loadScript, verdictOf } from './store';
import { TreePane } from './tree-pane';

type Turn = DesktopData['turns'][number];
type Line = Omit<Entry, 'kind'> & { kind: Entry['kind'] | 'action'; turn?: Turn };

const kinds = { action: 'Actions', journal: 'Journal', sentinel: 'Sentinel', output: 'Output', call: 'Other calls' };
const shownKinds = { action: true, journal: true, sentinel: true, output: true, call: false };

const block = (title: string, content: unknown): HTMLElement[] => [
  h('h3', {}, title),
  h(
    'pre',
    { role: 'group', 'aria-label': title },
    typeof content === 'string' ? content : JSON.stringify(content, undefined, 2),
  ),
];

function detailsOf({ turn, kind, title, detail }: Line, lines: Line[]): HTMLElement[] {
  if (!turn) return kind === 'output' ? block(String(detail), title) : block(kinds[kind], detail);
  const { step, tool, duration_ms, offset_ms } = turn;
  const until = lines.find((line) => line.turn && line.offset > offset_ms)?.offset ?? Infinity;
  const said = (wanted: Line['kind']): string =>
    lines
      .filter((line) => line.kind === wanted && line.offset >= offset_ms && line.offset <= until)
      .slice(0, 200)
      .map((line) => line.title)
      .join('\n');
  return [
    ...(step?.file ? block('Source', `${step.file}:${step.line}\n${step.code ?? ''}`) : []),
    h(
      'div',
      { style: 'display: grid; grid-template-columns: 1fr 1fr; gap: 14px' },
      h('div', {}, block('Request', `${tool} ${JSON.stringify(turn.arguments, undefined, 2)}`)),
      h(
        'div',
        {},
        block('Response', `${JSON.stringify(turn.result, undefined, 2)}\nafter ${Math.round(duration_ms)} ms`),
      ),
    ),
    ...block('App output', said('output') || 'None until the next action.'),
    ...(said('journal') ? block('Journal', said('journal')) : []),
  ];
}

function desktopView(desktop: DesktopData, failed: boolean): HTMLElement {
  const actions = desktop.turns.map((turn): Line => {
    const title = turn.step?.title ?? `${turn.tool} ${turn.aimed.element?.label ?? ''}`;
    return {
      kind: 'action',
      offset: turn.offset_ms,
      title: `${title}${turn.code ? `: ${turn.code}` : ''}`,
      detail: undefined,
      failed: !!turn.code,
      turn,
    };
  });
  const lines: Line[] = [...actions, ...desktop.entries].sort((a, b) => a.offset - b.offset);
  const stage = new Stage(desktop);
  const tree = new TreePane((frame) => stage.outline(frame));
  const details = h('div', { class: 'scroll', tabindex: 0 });
  const timeline = new LongList<Line>('Timeline', ({ kind, offset, title, failed: refused }) =>
    h(
      'div',
      { class: `${kind}${refused ? ' fail' : ''}` },
      h('span', { class: 'time' }, seconds(offset)),
      kind !== 'action' && h('span', { class: 'kind' }, kind),
      h('span', { class: 'cut', title }, title),
    ),
  );
  timeline.element.dataset.start = '';
  const filter = (): unknown =>
    (timeline.items = lines.filter(({ kind }) => shownKinds[kind] || (kind === 'call' && actions.length === 0)));
  let current: Line | undefined;
  const show = (line: Line | undefined, seek: boolean): void => {
    const turn = line?.turn ?? desktop.turns.findLast(({ offset_ms }) => offset_ms <= (line?.offset ?? 0));
    stage.show(turn, seek ? line?.offset : undefined);
    void tree.show(turn);
    current = line;
    replace(details, line ? detailsOf(line, lines) : []);
  };
  timeline.onSelect = (line) => show(line, true);
  stage.onPoint = (point) => tree.pointAt(point);
  stage.onTime = (offset) => {
    const line = timeline.items.findLast((each) => each.offset <= offset);
    if (!line || line === current) return;
    timeline.mark(line);
    show(line, false);
  };
  document.onkeydown = (event) => {
    const inControl = event.target instanceof HTMLElement && /^(BUTTON|SELECT|VIDEO)$/.test(event.target.tagName);
    if (event.key === 'Escape') location.hash = '';
    else if (inControl || event.altKey || event.ctrlKey || event.metaKey) return;
    else if (event.key === ' ') stage.togglePlay();
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') stage.turnTo(event.key === 'ArrowRight' ? 1 : -1);
    else return;
    event.preventDefault();
  };
  filter();
  const first = actions.at(failed ? -1 : 0) ?? timeline.items[0];
  timeline.mark(first);
  show(first, true);

  const toggles = (Object.keys(kinds) as Line['kind'][])
    .filter((name) => lines.some(({ kind }) => kind === name))
    .map((name) => toggle(kinds[name], shownKinds[name], (on) => ((shownKinds[name] = on), filter())));
  const links = desktop.files.map((name) =>
    h('a', { href: urlOf(`${desktop.folder}/${name}`), style: 'margin-right: 10px; display: inline-block' }, name),
  );
  return h(
    'main',
    { class: 'test' },
    h(
      'section',
      { class: 'pane tall' },
      h('div', { class: 'bar' }, toggles),
      timeline.element,
      h('details', { class: 'bar', style: 'display: block' }, h('summary', {}, 'Files'), links),
    ),
    stage.element,
    h('section', { class: 'pane details', 'aria-label': 'Details' }, details),
    tree.element,
  );
}

export async function testView(result: Result, number = result.attempts.length): Promise<HTMLElement[]> {
  const attempt = result.attempts[number - 1];
  const script = attempt?.folder && attemptScript(result.case_id, attempt.retry);
  const desktops = script ? await loadScript<DesktopData[]>(script) : undefined;
  const body = h('div', { style: 'display: contents' });
  const notice = (text: string): HTMLElement => h('p', { class: 'notice', role: 'alert' }, text);
  document.onkeydown = ({ key }) => key === 'Escape' && (location.hash = '');
  const showDesktop = (desktop: DesktopData | undefined): unknown =>
    replace(
      body,
      desktop
        ? [...desktop.missing.map(notice), desktopView(desktop, attempt!.test_status !== 'pass')]
        : [
            notice(
              script
                ? `${script} is missing. The test's own files are in ${attempt.folder}.`
                : 'This test left no evidence of a desktop.',
            ),
          ],
    );
  showDesktop(desktops?.[0]);

  const choice = h(
    'select',
    { 'aria-label': 'Desktop' },
    (desktops ?? []).map(({ folder }) => h('option', {}, folder.split('/').at(-1))),
  );
  choice.onchange = () => showDesktop(desktops![choice.selectedIndex]);
  const attempts = result.attempts.map(({ test_status }, index) =>
    h(
      'a',
      { href: `#${result.case_id}/${index + 1}`, class: test_status, 'aria-current': index + 1 === number },
      `attempt ${index + 1}`,
    ),
  );
  const why = number === result.attempts.length ? (result.error ?? result.inexpressible) : undefined;
  return [
    h(
      'header',
      {},
      h('a', { href: '#' }, '← Run'),
      verdictOf(result),
      h('h1', { class: 'grow' }, result.title),
      attempts.length > 1 && attempts,
      choice.length > 1 && choice,
      h('span', { class: 'dim' }, [result.driver, seconds(result.duration_ms)].filter(Boolean).join(' · ')),
      themeButton(),
    ),
    ...(why ? [h('pre', { class: 'notice fail', role: 'alert' }, why)] : []),
    body,
  ];
}

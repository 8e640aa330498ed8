import { runScript } from '../data';
import { h, replace } from './dom';
import { runView } from './run-view';
import { loadScript, resultOf, run } from './store';
import { testView } from './test-view';

let shown = 0;

/** The address is `#CASE`, or `#CASE/ATTEMPT`. */
async function show(): Promise<void> {
  const [id, attempt] = location.hash.slice(1).split('/');
  const each = run.cases.find(({ case_id }) => case_id === id);
  const turn = ++shown;
  const parts = each ? await testView(resultOf(each), Number(attempt) || undefined) : runView();
  if (turn !== shown) return;
  replace(document.body, parts);
  document.title = `${each?.title ?? 'Run'} · Deskwright`;
  document.querySelector<HTMLElement>('[data-start]')?.focus();
}

async function main(): Promise<void> {
  await loadScript(runScript);
  addEventListener('hashchange', () => void show());
  await show();
}

main().catch((error: unknown) =>
  replace(document.body, [h('pre', { class: 'notice fail' }, `The viewer failed: ${String(error)}`)]),
);

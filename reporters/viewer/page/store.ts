import type { Case, Result } from '../../../src/evidence/run/directory';
import type { Feed } from '../data';
import { h, urlOf } from './dom';

const scripts = new Map<string, unknown>();

/** The run, as far as its script has told of it. */
export const run = {
  cases: [] as Case[],
  results: new Map<string, Result>(),
  problems: new Set<string>(),
  leftOut: new Set<string>(),
  ended: false,
};

const feed: Feed = {
  cases: (cases) => (run.cases = cases),
  result: (result) => run.results.set(result.case_id, result),
  note: (note) => note.status !== 'ready' && run[note.status === 'error' ? 'problems' : 'leftOut'].add(note.message),
  end(errors) {
    run.ended = true;
    for (const error of errors) run.problems.add(error);
  },
  loaded: (path, data) => scripts.set(path, data),
};
Object.assign(window, { dw: feed });

/** Runs a script of the run's, and gives what it held. `undefined` if it is not there. */
export async function loadScript<Data>(path: string): Promise<Data | undefined> {
  if (!scripts.has(path))
    await new Promise((done) => document.head.append(h('script', { src: urlOf(path), onload: done, onerror: done })));
  return scripts.get(path) as Data | undefined;
}

export function resultOf(each: Case): Result {
  const unrun = {
    test_status: 'fail',
    observed_behavior: 'not_run',
    duration_ms: 0,
    error: 'This case did not run to its end.',
  } as const;
  return run.results.get(each.case_id) ?? { ...each, ...unrun, attempts: [] };
}

export const hasFailed = ({ test_status }: Result): boolean =>
  test_status === 'fail' || test_status === 'environment_error';

/** In a few words, and never by colour alone. */
export function verdictOf(result: Result): HTMLElement {
  const { test_status, observed_behavior, action, inexpressible, violated_oracles, attempts } = result;
  const seen = violated_oracles ? 'violation' : observed_behavior.replace('_', ' ');
  const plain = { pass: 'passed', fail: 'failed', skip: 'skipped', environment_error: 'environment' }[test_status];
  const words = inexpressible
    ? 'cannot express'
    : (action !== undefined && /pass|fail/.test(test_status)) || (hasFailed(result) && attempts.length === 0)
      ? seen
      : plain;
  const mark = hasFailed(result) ? '✗' : test_status === 'pass' ? '✓' : '–';
  return h(
    'span',
    { class: `${test_status}${test_status === 'pass' && seen === 'refused' ? ' refused' : ''}` },
    `${mark} ${words}`,
  );
}

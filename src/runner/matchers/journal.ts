import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { z } from 'zod';
import { Progress } from '../../contract/progress';
import { validate } from '../../contract/validation';
import { timeoutOptions } from '../../locators/options';
import type { Journal } from '../../oracles/journal';
import { failureBlock } from './retry';

const someKeys = z
  .record(z.string(), z.unknown())
  .refine((state) => Object.keys(state).length > 0, 'it names no key, so it could not fail');

/** As `toMatchObject` does: an object needs only the expected keys, and an array all its items. A RegExp matches text. */
function matchesState(actual: unknown, expected: unknown): boolean {
  if (typeof expected !== 'object' || expected === null) return actual === expected;
  if ('asymmetricMatch' in expected)
    return (expected as { asymmetricMatch(value: unknown): boolean }).asymmetricMatch(actual);
  if (expected instanceof RegExp) return typeof actual === 'string' && actual.search(expected) >= 0;
  if (typeof actual !== 'object' || actual === null || Array.isArray(actual) !== Array.isArray(expected)) return false;
  if (Array.isArray(expected) && expected.length !== (actual as unknown[]).length) return false;
  return Object.entries(expected).every(([key, value]) =>
    matchesState(Object.hasOwn(actual, key) ? (actual as Record<string, unknown>)[key] : undefined, value),
  );
}

export const journalMatchers = {
  async toHaveState(
    this: ExpectMatcherState,
    journal: Journal,
    expected: Record<string, unknown>,
    options: { timeout?: number } = {},
  ): Promise<MatcherReturnType> {
    const name = 'toHaveState';
    const { timeout = this.timeout } = validate(timeoutOptions, options, `options for ${name}`);
    const keys = Object.keys(validate(someKeys, expected, `state for ${name}`));
    // A journal with nothing in it says nothing, not even that a state is absent.
    const decided = (): true | undefined => {
      const state = journal.state();
      return (Object.keys(state).length > 0 && matchesState(state, expected) !== this.isNot) || undefined;
    };
    if (await journal.until(new Progress(timeout || Infinity), decided))
      return { name, pass: !this.isNot, message: () => '' };

    const [state, events] = [journal.state(), journal.events()];
    const received = Object.fromEntries(keys.map((key) => [key, state[key]]));
    const error =
      journal.problem() ??
      (events.length === 0
        ? 'The journal is empty. The app must append JSON lines to the file named by DESKWRIGHT_JOURNAL.'
        : undefined);
    const redact = (text: string): string => journal.redact(text);
    const latest = events.slice(-8).map((event) => `\n  - ${redact(JSON.stringify(event)).slice(0, 200)}`);
    const block = failureBlock(this, name, ['journal', ''], { expected, received, timeout, error }, redact);
    return {
      name,
      pass: this.isNot,
      message: () => `${block}${latest.length > 0 ? `\n\nLatest entries:${latest.join('')}` : ''}\n`,
    };
  },
};

import { expect as base, type ExpectMatcherState, type MatcherReturnType } from '@playwright/test';
import { messageOf } from '../../contract/refusal';
import { App } from '../../locators/app';
import { Desktop } from '../../locators/desktop';
import { Locator } from '../../locators/locator';
import { Window } from '../../locators/window';
import { Journal } from '../../oracles/journal';
import { atCallerOf } from '../at-caller';
import { toMatchAriaSnapshot } from './aria-snapshot';
import { elementMatchers } from './elements';
import { journalMatchers } from './journal';
import { toHaveScreenshot } from './screenshot';

export type Matcher = (this: ExpectMatcherState, receiver: never, ...args: never[]) => Promise<MatcherReturnType>;
type Class = abstract new (...args: never[]) => unknown;

export const matchers = { ...elementMatchers, ...journalMatchers, toHaveScreenshot, toMatchAriaSnapshot };

/** What each matcher takes, where that is not just a locator. */
const receivers: Partial<Record<keyof typeof matchers, Class[]>> = {
  toBeVisible: [Locator, Window],
  toBeHidden: [Locator, Window],
  toHaveTitle: [Window, App],
  toHaveState: [Journal],
  toHaveScreenshot: [Locator, Window, App, Desktop],
  toMatchAriaSnapshot: [Locator, Window, App],
};

/** Our matchers have Playwright's names, and so are also called for its pages and locators. Those go back to it. */
export function route(name: keyof typeof matchers, called: Matcher): Matcher {
  const [ours, classes]: [Matcher, Class[]] = [matchers[name], receivers[name] ?? [Locator]];
  return async function routed(receiver: unknown, ...args) {
    if (classes.some((type) => receiver instanceof type)) return ours.call(this, receiver as never, ...args);
    const assertion = base.configure({ timeout: this.timeout })(receiver);
    const theirs = (
      (this.isNot ? assertion.not : assertion) as unknown as Record<
        string,
        ((...args: unknown[]) => Promise<void>) | undefined
      >
    )[name];
    if (!theirs || [Locator, Window, App, Desktop, Journal, Promise].some((type) => receiver instanceof type)) {
      throw new Error(
        `${name} can only be used with ${classes.map((type) => type.name).join(' or ')}, not with ${receiver?.constructor.name ?? String(receiver)}.`,
      );
    }
    try {
      await atCallerOf(called)(theirs, ...args);
      return { name, pass: !this.isNot, message: () => '' };
    } catch (error) {
      const { matcherResult } = error as { matcherResult?: { attachments?: unknown } };
      if (!matcherResult) throw error;
      // Playwright's matcher has attached its files already.
      const { attachments: _, ...rest } = matcherResult;
      return { ...rest, name, pass: this.isNot, message: () => messageOf(error) };
    }
  };
}

import { expect as base, type ExpectMatcherState, type MatcherReturnType } from '@playwright/test';
import { messageOf } from '../contract/refusal';
import { App } from '../locators/app';
import { Desktop } from '../locators/desktop';
import { Locator } from '../locators/locator';
import { Window } from '../locators/window';
import { Journal } from '../oracles/journal';
import { atCallerOf } from './at-caller';
import { toMatchAriaSnapshot } from './matchers/aria-snapshot';
import { elementMatchers } from './matchers/elements';
import { journalMatchers } from './matchers/journal';
import { toHaveScreenshot } from './matchers/screenshot';

type Matcher = (this: ExpectMatcherState, receiver: never, ...args: never[]) => Promise<MatcherReturnType>;
type Class = abstract new (...args: never[]) => unknown;

const matchers = { ...elementMatchers, ...journalMatchers, toHaveScreenshot, toMatchAriaSnapshot };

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
function route(name: string, ours: Matcher): Matcher {
  const classes = receivers[name as keyof typeof matchers] ?? [Locator];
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
      await atCallerOf(routed)(theirs, ...args);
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

/** Playwright's `expect`, with retrying matchers for desktop locators, windows and journals. */
export const expect = base.extend(
  Object.fromEntries(
    Object.entries(matchers).map(([name, matcher]) => [name, route(name, matcher)]),
  ) as unknown as typeof matchers,
);

import { expect as base, type ExpectMatcherState, type MatcherReturnType } from '@playwright/test';
import { messageOf } from '../contract/refusal';
import { App } from '../locators/app';
import { Locator } from '../locators/locator';
import { Window } from '../locators/window';
import { Journal } from '../oracles/journal';
import { elementMatchers } from './matchers/elements';
import { journalMatchers } from './matchers/journal';

type Matcher = (this: ExpectMatcherState, receiver: never, ...args: never[]) => Promise<MatcherReturnType>;
type Class = abstract new (...args: never[]) => unknown;

const matchers = { ...elementMatchers, ...journalMatchers };

/** What each matcher takes, where that is not just a locator. */
const receivers: Partial<Record<keyof typeof matchers, Class[]>> = {
  toBeVisible: [Locator, Window],
  toBeHidden: [Locator, Window],
  toHaveTitle: [Window, App],
  toHaveState: [Journal],
};

/** Our matchers have Playwright's names, and so are also called for its pages and locators. Those go back to it. */
function route(name: string, ours: Matcher): Matcher {
  const classes = receivers[name as keyof typeof matchers] ?? [Locator];
  return async function (receiver: unknown, ...args) {
    if (classes.some((type) => receiver instanceof type)) return ours.call(this, receiver as never, ...args);
    const assertion = base.configure({ timeout: this.timeout })(receiver);
    const theirs = (
      (this.isNot ? assertion.not : assertion) as unknown as Record<
        string,
        ((...args: unknown[]) => Promise<void>) | undefined
      >
    )[name];
    if (!theirs || [Locator, Window, App, Journal, Promise].some((type) => receiver instanceof type)) {
      throw new Error(
        `${name} can only be used with ${classes.map((type) => type.name).join(' or ')}, not with ${receiver?.constructor.name ?? String(receiver)}.`,
      );
    }
    try {
      await theirs(...args);
      return { name, pass: !this.isNot, message: () => '' };
    } catch (error) {
      const { matcherResult } = error as { matcherResult?: object };
      if (!matcherResult) throw error;
      return { ...matcherResult, name, pass: this.isNot, message: () => messageOf(error) };
    }
  };
}

/** Playwright's `expect`, with retrying matchers for desktop locators, windows and journals. */
export const expect = base.extend(
  Object.fromEntries(
    Object.entries(matchers).map(([name, matcher]) => [name, route(name, matcher)]),
  ) as unknown as typeof matchers,
);

import { expect as base } from '@playwright/test';
import type { Matcher, matchers } from './matchers/route';

/** Loads the matchers at the first use of one. */
function onDemand<Name extends keyof typeof matchers>(name: Name): (typeof matchers)[Name] {
  const matcher: Matcher = function (...args) {
    const { route } = require('./matchers/route') as typeof import('./matchers/route');
    return route(name, matcher).apply(this, args);
  };
  return matcher as unknown as (typeof matchers)[Name];
}

const ours: typeof matchers = {
  toBeVisible: onDemand('toBeVisible'),
  toBeHidden: onDemand('toBeHidden'),
  toBeEnabled: onDemand('toBeEnabled'),
  toBeDisabled: onDemand('toBeDisabled'),
  toBeChecked: onDemand('toBeChecked'),
  toBeFocused: onDemand('toBeFocused'),
  toBeEditable: onDemand('toBeEditable'),
  toHaveText: onDemand('toHaveText'),
  toContainText: onDemand('toContainText'),
  toHaveValue: onDemand('toHaveValue'),
  toHaveAttribute: onDemand('toHaveAttribute'),
  toHaveAccessibleName: onDemand('toHaveAccessibleName'),
  toHaveCount: onDemand('toHaveCount'),
  toHaveTitle: onDemand('toHaveTitle'),
  toHaveState: onDemand('toHaveState'),
  toHaveScreenshot: onDemand('toHaveScreenshot'),
  toMatchAriaSnapshot: onDemand('toMatchAriaSnapshot'),
};

/** Playwright's `expect`, with retrying matchers for desktop locators, windows and journals. */
export const expect = base.extend(ours);

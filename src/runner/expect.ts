import { expect as base, type Expect } from '@playwright/test';
import type { Matcher, matchers } from './matchers/route';

/** Loads the matchers at the first use of one. */
function onDemand<Name extends keyof typeof matchers>(name: Name): (typeof matchers)[Name] {
  const matcher: Matcher = function (...args) {
    const { route } = require('./matchers/route') as typeof import('./matchers/route');
    return route(name, matcher).apply(this, args);
  };
  return matcher as unknown as (typeof matchers)[Name];
}

export const desktopMatchers = {
  /** The element is laid out, or the window is on screen. */
  toBeVisible: onDemand('toBeVisible'),
  /** It is surely not visible. It cannot pass on an app that is frozen, has crashed or has no tree. */
  toBeHidden: onDemand('toBeHidden'),
  /** The element takes input. */
  toBeEnabled: onDemand('toBeEnabled'),
  /** The element takes no input. */
  toBeDisabled: onDemand('toBeDisabled'),
  /** The checkbox, radio button or toggle is on. */
  toBeChecked: onDemand('toBeChecked'),
  /** The element has the keyboard focus. */
  toBeFocused: onDemand('toBeFocused'),
  /** Its text can be changed. */
  toBeEditable: onDemand('toBeEditable'),
  /** Its whole text matches. With an array, the texts of all matches do, in order. */
  toHaveText: onDemand('toHaveText'),
  /** A part of its text matches. */
  toContainText: onDemand('toContainText'),
  /** A field's text, a combo box's choice or a slider's number matches. */
  toHaveValue: onDemand('toHaveValue'),
  /** It has the attribute, with this value if one is given. */
  toHaveAttribute: onDemand('toHaveAttribute'),
  /** Its name matches. */
  toHaveAccessibleName: onDemand('toHaveAccessibleName'),
  /** Exactly this many elements match. */
  toHaveCount: onDemand('toHaveCount'),
  /** The window's title matches; of an app, that of its main window. */
  toHaveTitle: onDemand('toHaveTitle'),
  /** The journal's state has these keys. Objects match in part, and a RegExp may stand for a text. */
  toHaveState: onDemand('toHaveState'),
  /** A still picture of the element, window, app or desktop matches its baseline. */
  toHaveScreenshot: onDemand('toHaveScreenshot'),
  /** The tree of the element, window or app matches a snapshot in Playwright's YAML. */
  toMatchAriaSnapshot: onDemand('toMatchAriaSnapshot'),
} satisfies typeof matchers;

/** Playwright's `expect`, with retrying matchers for desktop locators, windows and journals. */
export const expect: Expect<typeof desktopMatchers> = base.extend(desktopMatchers);

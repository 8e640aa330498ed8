import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { z } from 'zod';
import type { ElementRecord } from '../../contract/records';
import { normalize } from '../../contract/text';
import { validate } from '../../contract/validation';
import { App } from '../../locators/app';
import type { Locator } from '../../locators/locator';
import { textArgument, timeoutOptions } from '../../locators/options';
import type { Read } from '../../locators/search';
import { assertAnswers, attributeOf, isChecked, isEditable, isEnabled, textOf, valueOf } from '../../locators/values';
import type { Wait } from '../../locators/wait';
import { Window } from '../../locators/window';
import { type Look, Plain, retry } from './retry';

type State = ExpectMatcherState;
type Result = Promise<MatcherReturnType>;
type Text = string | RegExp;
export interface Timeout {
  timeout?: number;
}
export interface TextOptions extends Timeout {
  ignoreCase?: boolean;
}

const textOptions = timeoutOptions.extend({ ignoreCase: z.boolean().optional(), useInnerText: z.boolean().optional() });
const notFound: Look = { holds: undefined, received: new Plain('<element(s) not found>') };
const unknowable: Look = { holds: undefined, received: new Plain('<unknown: not all of the tree could be seen>') };

function onLocator(
  state: State,
  name: string,
  { search }: Locator,
  expected: unknown,
  timeout: number | undefined,
  look: (wait: Wait) => Promise<Look>,
): Result {
  return retry(state, {
    name,
    context: search.scope.context,
    subject: ['locator', search.description],
    expected,
    timeout,
    look,
    diagnose: (wait) => search.diagnose(wait),
  });
}

function onElement(
  state: State,
  name: string,
  locator: Locator,
  expected: unknown,
  timeout: number | undefined,
  read: Read,
  judge: (element: ElementRecord) => Look,
): Result {
  return onLocator(state, name, locator, expected, timeout, async (wait) => {
    const element = await locator.search.needed(wait, read);
    if (element) assertAnswers(element, name);
    // What was expected of a password field is a password.
    if (element?.password && typeof expected === 'string' && read.includes('text'))
      locator.search.scope.context.secrets.add(expected);
    return element ? judge(element) : notFound;
  });
}

function onWindow(
  state: State,
  name: string,
  window: Window,
  expected: unknown,
  timeout: number | undefined,
  look: () => Promise<Look>,
): Result {
  return retry(state, {
    name,
    context: window.scope.context,
    subject: ['window', window.scope.description],
    expected,
    timeout,
    look,
  });
}

/** A matcher for a state that is on or off. Its option of the name `on` turns it round, as `{ checked: false }` does. */
function flag(name: string, wanted: boolean, [on, off]: [string, string], read: (element: ElementRecord) => boolean) {
  const schema = timeoutOptions.extend({ [on]: z.boolean().optional() });
  return function (
    this: State,
    locator: Locator,
    options: Timeout & { checked?: boolean; enabled?: boolean; editable?: boolean } = {},
  ): Result {
    const { timeout, [on]: given } = validate(schema, options, `options for ${name}`) as Timeout &
      Record<string, boolean | undefined>;
    const expected = given ?? wanted;
    return onElement(this, name, locator, new Plain(expected ? on : off), timeout, [], (element) => ({
      holds: read(element) === expected,
      received: new Plain(read(element) ? on : off),
    }));
  };
}

function visibility(name: string, wanted: boolean) {
  const schema = timeoutOptions.extend({ visible: z.boolean().optional() });
  return function (this: State, subject: Locator | Window, options: Timeout & { visible?: boolean } = {}): Result {
    const { timeout, visible: expected = wanted } = validate(schema, options, `options for ${name}`);
    const seen = (visible: boolean, absent: boolean): Look => ({
      holds: visible === expected,
      received: absent ? notFound.received : new Plain(visible ? 'visible' : 'hidden'),
    });
    const label = new Plain(expected ? 'visible' : 'hidden');
    if (subject instanceof Window) {
      return onWindow(this, name, subject, label, timeout, async () => {
        const window = await subject.lookUp();
        if (!window) await subject.assertNoCrash();
        return seen(window?.is_on_screen ?? false, !window);
      });
    }
    const mustAppear = expected !== this.isNot;
    return onLocator(this, name, subject, label, timeout, async (wait) => {
      const element = await (mustAppear ? subject.search.needed(wait, []) : subject.search.one(wait, []));
      return element
        ? seen(element.visible, false)
        : element === null
          ? seen(false, true)
          : mustAppear
            ? notFound
            : unknowable;
    });
  };
}

function matchesText(actual: string, expected: Text, whole: boolean, ignoreCase: boolean | undefined): boolean {
  if (expected instanceof RegExp) {
    const flags = expected.flags.replace(/[gy]/g, '');
    const pattern = new RegExp(
      expected.source,
      ignoreCase === undefined ? flags : flags.replace('i', '') + (ignoreCase ? 'i' : ''),
    );
    return pattern.test(actual) || pattern.test(normalize(actual));
  }
  const [text, wanted] = [actual, expected].map((each) =>
    ignoreCase ? normalize(each).toLowerCase() : normalize(each),
  ) as [string, string];
  return whole ? text === wanted : text.includes(wanted);
}

function text(name: string, whole: boolean) {
  return function (this: State, locator: Locator, expected: Text | readonly Text[], options: TextOptions = {}): Result {
    const { timeout, ignoreCase } = validate(textOptions, options, `options for ${name}`);
    const wanted = validate(z.union([textArgument, z.array(textArgument)]), expected, `text for ${name}`);
    const matches = (actual: string, one: Text): boolean => matchesText(actual, one, whole, ignoreCase);
    if (!Array.isArray(wanted)) {
      return onElement(this, name, locator, wanted, timeout, ['text'], (element) => {
        const holds = matches(textOf(element), wanted);
        // Text that was not all read can prove only that it contains something.
        return element.unlisted && (whole || !holds) ? unknowable : { holds, received: normalize(textOf(element)) };
      });
    }
    return onLocator(this, name, locator, wanted, timeout, async (wait) => {
      const { elements, incomplete } = await locator.search.all(wait, ['text'], 100_000);
      const texts = elements.map(textOf);
      // The expected texts are found in order; with toHaveText there is nothing between them.
      const found = texts.reduce(
        (count, actual) => count + Number(count < wanted.length && matches(actual, wanted[count]!)),
        0,
      );
      const holds = found === wanted.length && (!whole || texts.length === wanted.length);
      return incomplete && (whole || !holds) ? unknowable : { holds, received: texts.map(normalize) };
    });
  };
}

function matchesExactly(actual: string | null, expected: Text, ignoreCase?: boolean): boolean {
  if (actual === null) return false;
  if (expected instanceof RegExp) return matchesText(actual, expected, true, ignoreCase);
  return ignoreCase ? actual.toLowerCase() === expected.toLowerCase() : actual === expected;
}

export const elementMatchers = {
  toBeVisible: visibility('toBeVisible', true),
  toBeHidden: visibility('toBeHidden', false),
  toBeEnabled: flag('toBeEnabled', true, ['enabled', 'disabled'], isEnabled),
  toBeDisabled: flag('toBeDisabled', false, ['enabled', 'disabled'], isEnabled),
  toBeChecked: flag('toBeChecked', true, ['checked', 'unchecked'], isChecked),
  toBeFocused: flag('toBeFocused', true, ['focused', 'inactive'], ({ focused }) => focused),
  toBeEditable: flag('toBeEditable', true, ['editable', 'readOnly'], isEditable),
  toHaveText: text('toHaveText', true),
  toContainText: text('toContainText', false),

  toHaveValue(this: State, locator: Locator, value: Text | number, options: Timeout = {}): Result {
    const { timeout } = validate(timeoutOptions, options, 'options for toHaveValue');
    const expected = typeof value === 'number' ? String(value) : validate(textArgument, value, 'value for toHaveValue');
    return onElement(this, 'toHaveValue', locator, expected, timeout, ['text', 'value'], (element) => ({
      holds: matchesExactly(valueOf(element), expected),
      received: valueOf(element),
    }));
  },

  toHaveAttribute(
    this: State,
    locator: Locator,
    name: string,
    value?: Text | Timeout,
    options: TextOptions = {},
  ): Result {
    const expected = typeof value === 'string' || value instanceof RegExp ? value : undefined;
    const { timeout, ignoreCase } = validate(
      textOptions,
      expected === undefined ? (value ?? options) : options,
      'options for toHaveAttribute',
    );
    return onElement(
      this,
      'toHaveAttribute',
      locator,
      expected ?? new Plain(`the attribute "${name}"`),
      timeout,
      ['attributes', 'value'],
      (element) => {
        const received = attributeOf(element, name);
        return {
          holds: expected === undefined ? received !== null : matchesExactly(received, expected, ignoreCase),
          received,
        };
      },
    );
  },

  toHaveAccessibleName(this: State, locator: Locator, name: Text, options: TextOptions = {}): Result {
    const { timeout, ignoreCase } = validate(textOptions, options, 'options for toHaveAccessibleName');
    return onElement(this, 'toHaveAccessibleName', locator, name, timeout, [], ({ label }) => ({
      holds: matchesText(label, name, true, ignoreCase),
      received: label,
    }));
  },

  toHaveCount(this: State, locator: Locator, count: number, options: Timeout = {}): Result {
    const { timeout } = validate(timeoutOptions, options, 'options for toHaveCount');
    validate(z.int().min(0), count, 'count');
    return onLocator(this, 'toHaveCount', locator, count, timeout, async (wait) => {
      const matches = await locator.search.all(wait, [], 0);
      return matches.incomplete && matches.count <= count
        ? unknowable
        : { holds: matches.count === count, received: matches.count };
    });
  },

  toHaveTitle(this: State, subject: Window | App, title: Text, options: Timeout = {}): Result {
    const { timeout } = validate(timeoutOptions, options, 'options for toHaveTitle');
    const window = subject instanceof App ? subject.window() : subject;
    return onWindow(this, 'toHaveTitle', window, validate(textArgument, title, 'title'), timeout, async () => {
      const received = (await window.require()).title;
      return { holds: matchesText(received, title, true, undefined), received };
    });
  },
};

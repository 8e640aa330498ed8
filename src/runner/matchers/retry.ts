import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { mapStrings } from '../../contract/secrets';
import type { Context } from '../../locators/context';
import { Wait } from '../../locators/wait';

/** What one look found. With `holds` undefined, neither the assertion nor its negation can pass. */
export interface Look {
  holds: boolean | undefined;
  received: unknown;
}

/** Printed as it is, without quotes. */
export class Plain {
  constructor(readonly text: string) {}
}

export interface Assertion {
  name: string;
  context: Context;
  /** `locator` or `window`, and the code that makes it. */
  subject: [kind: string, description: string];
  expected: unknown;
  timeout: number | undefined;
  look(wait: Wait): Promise<Look>;
  /** More to say about a failure. */
  diagnose?(wait: Wait): Promise<string>;
}

/** Looks until the assertion holds, or with `.not` until it surely does not, and words a failure as Playwright does. */
export function retry(state: ExpectMatcherState, assertion: Assertion): Promise<MatcherReturnType> {
  const { name, context, subject, expected } = assertion;
  return context.track(async () => {
    const wait = new Wait(context, assertion.timeout ?? state.timeout);
    wait.note(`waiting for ${subject[1]}`);
    let received: unknown = new Plain('<nothing could be read>');
    const passed = await wait.until(async () => {
      const look = await assertion.look(wait);
      ({ received } = look);
      if (look.holds === !state.isNot) return true;
      wait.note(
        `unexpected value ${received instanceof Plain ? received.text : JSON.stringify(received)?.slice(0, 200)}`,
      );
      return undefined;
    });
    if (passed) return { name, pass: !state.isNot, message: () => '' };

    const { ending, refusal } = wait;
    const error = ending.why === 'fatal' ? ending.message : refusal && `${refusal.code}: ${refusal.message}`;
    const block = failureBlock(state, name, subject, { expected, received, timeout: wait.timeout, error }, (text) =>
      context.secrets.redact(text),
    );
    const message = context.secrets.redact(`${block}${wait.callLog}${(await assertion.diagnose?.(wait)) ?? ''}\n`);
    return { name, pass: state.isNot, message: () => message };
  });
}

export function failureBlock(
  { isNot, utils }: ExpectMatcherState,
  name: string,
  [kind, description]: Assertion['subject'],
  {
    expected,
    received,
    timeout,
    error,
  }: { expected: unknown; received: unknown; timeout: number; error: string | undefined },
  redact: (text: string) => string,
): string {
  // Redacted before it is printed, as printing escapes and colours it.
  const show = (value: unknown, print: (value: unknown) => string): string =>
    value instanceof Plain ? value.text : print(mapStrings(value, redact));
  const rows = [
    [kind[0]!.toUpperCase() + kind.slice(1), description],
    ['Expected', `${isNot ? 'not ' : ''}${show(expected, (value) => utils.printExpected(value))}`],
    ['Received', show(received, (value) => utils.printReceived(value))],
    ['Timeout', `${timeout}ms`],
    ['Error', error],
  ];
  const lines = rows.filter(([, value]) => value).map(([label, value]) => `${`${label}:`.padEnd(10)}${value}`);
  return `expect(${kind}).${isNot ? 'not.' : ''}${name}(${expected instanceof Plain ? '' : 'expected'}) failed\n\n${lines.join('\n')}`;
}

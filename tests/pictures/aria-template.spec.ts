import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { yamlOf } from '#src/contract/aria';
import { normalize } from '#src/contract/text';
import { matchesTree } from '#src/runner/snapshots/aria-match';
import { parseTemplate } from '#src/runner/snapshots/aria-template';

const element = (role, name, more = {}) => ({ role, name, children: [], ...more });
const tree = [
  element('window', 'Shop', {
    children: [
      element('heading', 'Basket 12', { level: 2 }),
      element('list', '', {
        children: [
          element('listitem', '', { children: ['Tea', element('button', 'Remove')] }),
          element('listitem', '', { children: ['1.50'] }),
        ],
      }),
      element('checkbox', 'Gift', { checked: false }),
      element('link', 'Help', { url: 'file:///help' }),
    ],
  }),
];
const matches = (yaml, nodes = tree) => matchesTree(nodes, parseTemplate(yaml, 'It'));

test("a snapshot matches by Playwright's rules", () => {
  const verdicts = {
    '- button': true,
    '- heading "Basket 12" [level=2]\n- link': true,
    '- link\n- heading': false,
    '- heading "Basket"': false,
    '- heading /^Basket \\d+$/': true,
    '- heading [level=1]': false,
    '- checkbox [checked=false]': true,
    '- checkbox [checked]': false,
    '- link [checked=false]': false,
    '- window:\n  - button': false,
    '- listitem: /T.a/': true,
    '- listitem: 1.50': true,
    '- text: Te': false,
    '- link:\n  - /url: /help$/': true,
    '- link:\n  - /url: other': false,
    '- list:\n  - /children: equal\n  - listitem': false,
    '- list:\n  - /children: equal\n  - listitem\n  - listitem': true,
    '- list:\n  - /children: deep-equal\n  - listitem: Tea\n  - listitem: "1.50"': false,
    '- list:\n  - /children: deep-equal\n  - listitem:\n    - /children: contain\n  - listitem: "1.50"': true,
    '\ufeff  - list:\r\n\r\n    # a comment\r\n    - listitem: Tea\r\n': true,
  };
  expect(Object.fromEntries(Object.keys(verdicts).map((yaml) => [yaml, matches(yaml)]))).toEqual(verdicts);
});

test('malformed YAML is refused with its line', () => {
  const faults = {
    '- list:\n\t- button': /line 2: Tabs/,
    '\n- button\n- button "Save': /line 3: Unexpected "\\"Save"/,
    '- button\n- button [shiny]': /line 2: An attribute must be one of .*checked/,
    '- button [pressed=maybe]': /line 1: The value of \[pressed\]/,
    '- heading [level=x]': /line 1: .* must be a number/,
    '- link\n- button /(/': /line 2: \/\(\/ is not a valid regular expression/,
    '- list:\n  - /children: same': /line 2: .*contain, equal, deep-equal/,
    '- link\n- list:': /line 2: "list:" needs a value/,
    'button "OK"': /line 1: It must be a list/,
  };
  for (const [yaml, message] of Object.entries(faults)) expect(() => matches(yaml), yaml).toThrow(message);
});

test('every snapshot matches itself', async () => {
  const awkward = fc.constantFrom(
    ...'/\\"\'`:#-[]{}|>&*!%@?, .+0123e\b\x01\x7f\x85\ud800é'.split(''),
    'null',
    'No',
    '0x',
  );
  const text = fc
    .oneof(fc.string({ unit: awkward }), fc.string({ unit: 'binary' }), fc.constant('"'.repeat(600)))
    .map(normalize);
  const property = fc.property(text, text.filter(Boolean), (name, words) => {
    const nodes = [
      words,
      element('button', name, { pressed: 'mixed', children: [words] }),
      element('link', name, { url: words }),
    ];
    return matches(`- /children: deep-equal\n${yamlOf(nodes)}`, nodes);
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

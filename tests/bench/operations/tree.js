'use strict';

const { bareCallsOf } = require('../bare.js');
const { faster } = require('../goals.js');
const { stage, until } = require('../stage.js');

const ways = {
  tree: [
    'Whole tree',
    5,
    ({ desktop, target: { pid, window_id } }) =>
      desktop.driver.get_window_state({
        pid,
        window_id,
        include_screenshot: false,
        budget_ms: 120_000,
        timeout_ms: 150_000,
      }),
  ],
  aria: ['`ariaSnapshot()`', 20, async ({ app }) => ({ yaml: await app.ariaSnapshot() })],
};

/** The tools differ on which nodes they list, so a tree is checked by names from all over its window. */
const tree = (way, app, title, landmarks, more) => ({
  id: `${way}-${app}`,
  title: `${ways[way][0]} of ${title}`,
  rounds: 20,
  goal: faster(ways[way][1]),
  ...more,
  async setUp(closing) {
    const staged = await stage(app, closing);
    const read = () => ways[way][2](staged);
    const check = ({ elements, yaml, truncated = false, names = elements?.map(({ label }) => label) }) => {
      const found = new Set(names);
      return { truncated, missing: landmarks.filter((name) => !found.has(name) && !yaml?.includes(name)).slice(0, 5) };
    };
    await until('the whole tree', async () => check(await read()).missing.length === 0);
    // The other two take ten seconds over the table, and have their figures in its tree's row.
    const all = way === 'tree' || app !== 'table';
    return {
      pid: staged.pid,
      bare: await bareCallsOf(read, closing),
      contenders: {
        Deskwright: read,
        ...(all ? staged.peersDoing((ask) => ask('tree')) : { dogtail: () => staged.peer('dogtail')('tree') }),
        ...(way === 'tree' && { 'dogtail, with details': () => staged.peer('dogtail')('detailed_tree') }),
      },
      check,
      expected: { truncated: false, missing: [] },
    };
  },
});

const cells = Array.from({ length: 3000 }, (_, at) => `Row ${Math.floor(at / 3) + 1} cell ${(at % 3) + 1}`);
const shown =
  'Minimize|Menu|Page 1|Page 3|checkbutton|radiobutton|togglebutton|Sans Regular|link button|Inset|Ridge|Nick|Andrea|Redenbacher|page 3'.split(
    '|',
  );
const hidden = 'Left|Right|Spinner|Dark Theme|Volume Up|Steak|Credit Card|No updates at this time'.split('|');
const table = ['table', 'a Chromium page with a 1,000-row table', [...cells, 'Button 1'], { rounds: 3, heavy: true }];
const untuned = { rounds: 10, heavy: true };

module.exports = [
  tree('tree', 'factory', 'gtk3-widget-factory', [...shown, ...hidden]),
  tree('tree', ...table),
  tree('tree', 'geany', 'Geany', ['File', 'Help', 'Symbols', 'Status'], untuned),
  tree('tree', 'mousepad', 'Mousepad', ['File', 'Help', 'Edit', 'View'], untuned),
  tree('tree', 'featherpad', 'FeatherPad', ['File', 'Help', 'Undo', 'Untitled'], untuned),
  tree('aria', 'factory', 'gtk3-widget-factory', shown),
  tree('aria', ...table),
];

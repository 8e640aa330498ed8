'use strict';

const { stage, until } = require('../stage.js');

/** The tools differ on which nodes they list, so a tree is checked by names from all over its window. */
const tree = (app, title, rounds, landmarks) => ({
  id: `tree-${app}`,
  title,
  rounds,
  target: 4,
  async setUp(closing) {
    const { desktop, target, peer, peersDoing } = await stage(app, closing);
    const { pid, window_id } = target;
    const read = () =>
      desktop.driver.get_window_state({
        pid,
        window_id,
        include_screenshot: false,
        budget_ms: 120_000,
        timeout_ms: 150_000,
      });
    const check = ({ elements, truncated = false, names = elements.map(({ label }) => label) }) => {
      const found = new Set(names);
      return { truncated, missing: landmarks.filter((name) => !found.has(name)).slice(0, 5) };
    };
    await until('the whole tree', async () => check(await read()).missing.length === 0);
    return {
      contenders: {
        Deskwright: read,
        ...peersDoing((ask) => ask('tree')),
        'dogtail, with details': () => peer('dogtail')('detailed_tree'),
      },
      check,
      expected: { truncated: false, missing: [] },
    };
  },
});

const cells = Array.from({ length: 3000 }, (_, at) => `Row ${Math.floor(at / 3) + 1} cell ${(at % 3) + 1}`);
const widgets =
  `Minimize|Menu|Page 1|Page 3|Left|Right|Spinner|checkbutton|radiobutton|togglebutton|Sans Regular|link button|Inset|Ridge|Nick|Andrea|Redenbacher|page 3|Dark Theme|Volume Up|Steak|Credit Card|No updates at this time`.split(
    '|',
  );

module.exports = [
  tree('factory', 'Whole tree of gtk3-widget-factory', 20, widgets),
  tree('table', 'Whole tree of a Chromium page with a 1,000-row table', 5, [...cells, 'Button 1']),
];

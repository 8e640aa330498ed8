// Each verb and matcher on each toolkit: through a locator, the typed driver with a token in hand, and a locator over MCP.
'use strict';

const { expect } = require('deskwright');
const { stage, until } = require('../stage.js');

const named = (role, name) => (app) => app.getByRole(role, { name, exact: true });
const [button, field, box] = [named('button', 'OK'), named('textbox', 'Name'), named('checkbox', 'Subscribe')];
const counts =
  (key, by = 1) =>
  (state) => ({ [key]: (state[key] ?? 0) + by });
const changes = (key, one, other) => (state) => ({ [key]: state[key] === one ? other : one });
const appends = ({ text = '' }) => ({ text: `${text}a` });
const nothing = () => ({});

/** `[control, effect, by locator, tool, its arguments]`. The effect is what the journal must then say, given what it says now. */
const verbs = {
  click: [button, counts('ok_clicks'), (it) => it.click(), 'click'],
  dblclick: [named('button', 'Click target'), counts('presses', 2), (it) => it.dblclick(), 'double_click'],
  hover: [button, nothing, (it) => it.hover(), 'move_cursor'],
  dragTo: [
    (app) => app.getByText('Drag source'),
    counts('drops'),
    (it, _, app) => it.dragTo(app.getByText('Drop target')),
  ],
  scrollIntoViewIfNeeded: [button, nothing, (it) => it.scrollIntoViewIfNeeded(), 'scroll_into_view'],
  selectText: [field, nothing, (it) => it.selectText(), 'select_text'],
  fill: [
    field,
    changes('text', 'one', 'two'),
    (it, { text }) => it.fill(text),
    'set_value',
    ({ text }) => ({ value: text }),
  ],
  press: [field, appends, (it) => it.press('a'), 'press_key', () => ({ key: 'a' })],
  pressSequentially: [field, appends, (it) => it.pressSequentially('a'), 'type_text', () => ({ text: 'a' })],
  focus: [field, nothing, (it) => it.focus(), 'focus_element'],
  setChecked: [box, changes('checked', true, false), (it, { checked }) => it.setChecked(checked), 'click'],
  setValue: [
    named('slider', 'Volume'),
    changes('slider', 30, 40),
    (it, { slider }) => it.setValue(slider),
    'set_value',
    ({ slider }) => ({ value: slider }),
  ],
  selectOption: [
    named('combobox', 'Choice'),
    changes('combo', 'Option 3', 'Option 5'),
    (it, { combo }) => it.selectOption(combo),
    'select_option',
    ({ combo }) => ({ label: combo }),
  ],
  menu: [button, counts('menu_fires'), (_, __, app) => app.menu('File', 'More', 'Deep item')],
  screenshot: [button, nothing, (it) => it.screenshot(), 'get_element_picture'],
};

/** One for each way in which a matcher reads. Each holds in the form and in the large page, and fails if it does not. */
const matchers = {
  toBeVisible: (it) => expect(it).toBeVisible(),
  toBeHidden: (it) => expect(it.filter({ hasText: 'absent' })).toBeHidden(),
  toBeEnabled: (it) => expect(it).toBeEnabled(),
  toHaveText: (it) => expect(it).toHaveText(/OK|Button/),
  toHaveAttribute: (it) => expect(it).not.toHaveAttribute('absent'),
  toHaveCount: (it) => expect(it).toHaveCount(1),
  toHaveTitle: (_, __, app) => expect(app).toHaveTitle(/./),
};
const reading = (control) =>
  Object.fromEntries(Object.entries(matchers).map(([name, look]) => [name, [control, nothing, look]]));

const large = (control) => ({
  click: [control, counts('clicks'), (it) => it.click(), 'click'],
  hover: [control, ...verbs.hover.slice(1)],
  press: [control, counts('clicks'), (it) => it.press('Space'), 'press_key', () => ({ key: 'Space' })],
  screenshot: [control, ...verbs.screenshot.slice(1)],
  ...reading(control),
});

/** Apps that keep no journal. What these verbs do, they read back themselves. */
const untuned = (menu) => {
  const editor = (app) => app.getByRole('textbox').first();
  return {
    fill: [editor, nothing, (it) => it.fill('one'), 'set_value', () => ({ value: 'one' })],
    hover: [editor, ...verbs.hover.slice(1)],
    menu: [editor, nothing, (_, __, app) => app.menu(...menu)],
    screenshot: [editor, ...verbs.screenshot.slice(1)],
    ...reading(editor),
    toHaveText: [editor, nothing, (it) => expect(it).toHaveText('one')],
  };
};

const operation = (name, title, table) => ({
  id: `verbs-${name}`,
  title,
  grid: true,
  rounds: 3,
  heavy: true,
  async setUp(closing) {
    const [own, remote] = await Promise.all([stage(name, closing), stage(name, closing, { driver: 'mcp' })]);
    const ways = Object.entries(table).flatMap(([verb, [control, effect, byLocator, tool, argumentsOf = nothing]]) => {
      const located = ({ app }, wanted) => byLocator(control(app), wanted, app);
      const direct = ({ desktop }, wanted, element_token) =>
        desktop.driver[tool]({ element_token, ...argumentsOf(wanted) });
      return [['locator', own, located], ...(tool ? [['driver', own, direct]] : []), ['MCP', remote, located]].map(
        ([way, staged, act]) => [`Deskwright, ${verb}, ${way}`, { staged, act, control, effect }],
      );
    });
    let [now, wanted, token] = [];
    const holds = () => Object.entries(wanted).every(([key, value]) => now.staged.app.journal.state()[key] === value);
    const timed = () => now.act(now.staged, wanted, token).then(() => until('the effect', holds, 3000));
    return {
      async before(contender) {
        now = new Map(ways).get(contender);
        const { app, rig } = now.staged;
        const { search } = now.control(app);
        token = (await search.needed(search.startWait(), [])).element_token;
        wanted = now.effect(app.journal.state());
        // A click waits until it cannot be taken for part of the last one's series. That wait is not the verb's time.

        if (/dblclick|setChecked|setValue/.test(contender))
          await rig.context.progress().pause(1040 - (performance.now() - (now.staged.pressed ?? -Infinity)));
      },
      contenders: Object.fromEntries(ways.map(([contender]) => [contender, timed])),
      check(_, contender) {
        if (/click|setChecked|setValue/.test(contender)) now.staged.pressed = performance.now();
        return holds();
      },
      expected: true,
    };
  },
});

module.exports = [
  ...Object.entries({ gtk3: 'GTK 3', gtk4: 'GTK 4', qt: 'Qt', electron: 'Electron', tk: 'Tk' }).map(([name, title]) =>
    operation(name, title, { ...verbs, ...reading(button) }),
  ),
  operation('table', '7,000 nodes', large(named('button', 'Button 1'))),
  operation('geany', 'Geany', untuned(['Edit', 'Select All'])),
  operation('featherpad', 'FeatherPad', untuned(['Edit', 'Select All'])),
];

// Each verb on each toolkit, through a locator, the typed driver with a token in hand, and a locator over MCP.
'use strict';

const { expect } = require('deskwright');
const { stage, until } = require('../stage.js');

const button = ['button', 'Click target'];
const field = ['textbox', 'Name'];
const counts =
  (key, by = 1) =>
  (state) => ({ [key]: (state[key] ?? 0) + by });
const changes = (key, one, other) => (state) => ({ [key]: state[key] === one ? other : one });

/** `[control, effect, by locator, by token]`. The effect is what the journal must then say, given what it says now. */
const verbs = {
  click: [button, counts('activations'), (it) => it.click(), (driver, at) => driver.click(at)],
  dblclick: [button, counts('presses', 2), (it) => it.dblclick(), (driver, at) => driver.double_click(at)],
  fill: [
    field,
    changes('text', 'one', 'two'),
    (it, { text }) => it.fill(text),
    (driver, at, { text }) => driver.set_value({ ...at, value: text }),
  ],
  press: [
    field,
    ({ text = '' }) => ({ text: `${text}a` }),
    (it) => it.press('a'),
    (driver, at) => driver.press_key({ ...at, key: 'a' }),
  ],
  check: [
    ['checkbox', 'Subscribe'],
    changes('checked', true, false),
    (it, { checked }) => it.setChecked(checked),
    (driver, at) => driver.click(at),
  ],
  setValue: [
    ['slider', 'Volume'],
    changes('slider', 30, 40),
    (it, { slider }) => it.setValue(slider),
    (driver, at, { slider }) => driver.set_value({ ...at, value: slider }),
  ],
  selectOption: [
    ['combobox', 'Choice'],
    changes('combo', 'Option 3', 'Option 5'),
    (it, { combo }) => it.selectOption(combo),
    (driver, at, { combo }) => driver.select_option({ ...at, label: combo }),
  ],
  menu: [button, counts('menu_fires'), (_, __, app) => app.menu('File', 'More', 'Deep item')],
  toBeVisible: [button, () => ({}), (it) => expect(it).toBeVisible()],
  toHaveValue: [field, () => ({}), (it) => expect(it).toHaveValue('')],
};

const operation = (toolkit, verb, [[role, name], effect, byLocator, byToken]) => ({
  id: `verbs-${verb}-${toolkit}`,
  title: `\`${verb}\` in ${toolkit}`,
  rounds: 3,
  heavy: true,
  async setUp(closing) {
    const [own, remote] = await Promise.all([stage(toolkit, closing), stage(toolkit, closing, { driver: 'mcp' })]);
    let [wanted, token] = [];
    const stageOf = (contender) => (contender.endsWith('MCP') ? remote : own);
    const holds = ({ app }) => Object.entries(wanted).every(([key, value]) => app.journal.state()[key] === value);
    const withEffect = (staged, act) => () => act(staged).then(() => until('the effect', () => holds(staged), 3000));
    const located = ({ app }) => byLocator(app.getByRole(role, { name, exact: true }), wanted, app);
    return {
      async before(contender) {
        wanted = effect(stageOf(contender).app.journal.state());
        const { pid, window_id } = own.target;
        const { elements } = await own.desktop.driver.get_window_state({ pid, window_id, include_screenshot: false });
        token = elements.find((each) => each.role === role && each.label === name).element_token;
      },
      contenders: {
        Deskwright: withEffect(own, located),
        ...(byToken && {
          'Deskwright, driver': withEffect(own, ({ desktop }) =>
            byToken(desktop.driver, { element_token: token }, wanted),
          ),
        }),
        'Deskwright, MCP': withEffect(remote, located),
      },
      check: (_, contender) => holds(stageOf(contender)),
      expected: true,
    };
  },
});

module.exports = ['gtk3', 'gtk4', 'qt', 'electron', 'tk'].flatMap((toolkit) =>
  Object.entries(verbs).map(([verb, parts]) => operation(toolkit, verb, parts)),
);

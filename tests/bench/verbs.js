// What the table of verbs times.
'use strict';

const { mock } = require('node:test');
const { test } = require('@playwright/test');
const { expect } = require('deskwright');
const { until } = require('./stage.js');

const named = (role, name) => (app) => app.getByRole(role, { name, exact: true });
const [button, field, box] = [named('button', 'OK'), named('textbox', 'Name'), named('checkbox', 'Subscribe')];
const counts =
  (key, by = 1) =>
  (state) => ({ [key]: (state[key] ?? 0) + by });
const changes = (key, one, other) => (state) => ({ [key]: state[key] === one ? other : one });
const appends = ({ text = '' }) => ({ text: `${text}a` });
const nothing = () => ({});

const target = named('button', 'Click target');
const inField = (app) => field(app).press('End');
const onTarget = (app) => {
  const { x, y } = app.journal.state().layout['click-target'];
  return [x + 8, y + 8];
};
/** For what has no tool that takes an element. */
const byApp = (effect, act, prepare) => [
  button,
  effect,
  (_, __, app, desktop) => act(app, desktop),
  undefined,
  undefined,
  prepare,
];

/**
 * `[control, effect, by locator, tool, its arguments, what comes first]`. The effect is what the journal must then say,
 * given what it says now.
 */
const verbs = {
  click: [button, counts('ok_clicks'), (it) => it.click(), 'click'],
  dblclick: [target, counts('presses', 2), (it) => it.dblclick(), 'double_click'],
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
  invoke: [button, counts('ok_clicks'), (it) => it.invoke(), 'invoke_action'],
  menu: [button, counts('menu_fires'), (_, __, app) => app.menu('File', 'More', 'Deep item')],
  screenshot: [button, nothing, (it) => it.screenshot(), 'get_element_picture'],
  clear: [
    field,
    () => ({ text: '' }),
    (it) => it.clear(),
    'set_value',
    () => ({ value: '' }),
    (app) => field(app).fill('a'),
  ],
  chooseFile: byApp(
    counts('saves'),
    (app, { home }) => app.chooseFile(`${home}/${performance.now()}.txt`),
    (app) => app.menu('File', 'Save As'),
  ),
  'keyboard.press': byApp(appends, (app) => app.keyboard.press('a'), inField),
  'keyboard.type': byApp(appends, (app) => app.keyboard.type('a'), inField),
  'keyboard.down and up': byApp(appends, (app) => app.keyboard.down('a').then(() => app.keyboard.up('a')), inField),
  'mouse.click': byApp(counts('presses'), (app) => app.window().mouse.click(...onTarget(app))),
  'mouse.move': byApp(nothing, (app) => app.window().mouse.move(...onTarget(app))),
  'mouse.down and up': byApp(
    counts('presses'),
    (app) =>
      app
        .window()
        .mouse.down()
        .then(() => app.window().mouse.up()),
    (app) => app.window().mouse.move(...onTarget(app)),
  ),
  'mouse.wheel': byApp(
    nothing,
    async (app) => {
      await app.window().mouse.wheel(0, 100);
      await until('the scrolling', () => app.journal.state().outer_y > 0);
    },
    async (app) => {
      const { x, y, height } = app.journal.state().layout['outer-pane'];
      await app.window().mouse.move(x + 8, y + height - 30);
      // GTK 4 adds up the notches of one frame, so none may be left over.
      if (app.journal.state().outer_y) await app.window().mouse.wheel(0, -100);
      await until('the top', () => !app.journal.state().outer_y);
    },
  ),
  'window.move': byApp(
    nothing,
    (app) => app.window().move(20, 40),
    (app) => app.window().move(30, 50),
  ),
  'window.resize': byApp(
    nothing,
    (app) => app.window().resize(1000, 700),
    (app) => app.window().resize(1020, 710),
  ),
  'clipboard.write and read': byApp(nothing, async (_, { clipboard }) => {
    await clipboard.write('copied');
    expect(await clipboard.read()).toBe('copied');
  }),
  'window.maximize': byApp(
    nothing,
    (app) => app.window().maximize(),
    (app) => app.window().restore(),
  ),
  'window.restore': byApp(
    nothing,
    (app) => app.window().restore(),
    (app) => app.window().maximize(),
  ),
  'window.minimize': byApp(
    nothing,
    (app) => app.window().minimize(),
    (app) => app.window().activate(),
  ),
  'window.activate': byApp(
    nothing,
    (app) => app.window().activate(),
    (app) => app.window().minimize(),
  ),
};

/** Each holds in the form and in the large page, and fails if it does not. */
const matchers = {
  toBeVisible: (it) => expect(it).toBeVisible(),
  toBeHidden: (it) => expect(it.filter({ hasText: 'absent' })).toBeHidden(),
  toBeEnabled: (it) => expect(it).toBeEnabled(),
  toHaveText: (it) => expect(it).toHaveText(/OK|Button/),
  toHaveAttribute: (it) => expect(it).not.toHaveAttribute('absent'),
  toHaveCount: (it) => expect(it).toHaveCount(1),
  toHaveAccessibleName: (it) => expect(it).not.toHaveAccessibleName('absent'),
  toHaveTitle: (_, __, app) => expect(app).toHaveTitle(/./),
};
const finds = (locate) => byApp(nothing, async (app) => expect(await locate(app).count()).toBe(1));
/** Snapshots take their settings from the test that is running. */
async function asInATest(work) {
  const info = mock.method(test, 'info', () => ({
    config: { updateSnapshots: 'none' },
    project: {},
    _projectInternal: {},
  }));
  try {
    await work();
  } finally {
    info.mock.restore();
  }
}
/** Of the form alone. */
const looks = {
  toHaveValue: [
    field,
    nothing,
    (it) => expect(it).toHaveValue('a'),
    undefined,
    undefined,
    (app) => field(app).fill('a'),
  ],
  toBeFocused: [field, nothing, (it) => expect(it).toBeFocused()],
  toBeChecked: [
    box,
    nothing,
    (it, _, app) => expect(it).toBeChecked({ checked: app.journal.state().checked ?? false }),
  ],
  ariaSnapshot: [button, nothing, async (it) => expect(await it.ariaSnapshot()).toContain('button "OK"')],
  textContent: [button, nothing, async (it) => expect(await it.textContent()).toBe('OK')],
  boundingBox: [button, nothing, async (it) => expect((await it.boundingBox()).width).toBeGreaterThan(0)],
  toBeDisabled: [named('button', 'Disabled action'), nothing, (it) => expect(it).toBeDisabled()],
  toBeEditable: [field, nothing, (it) => expect(it).toBeEditable()],
  toContainText: [button, nothing, (it) => expect(it).toContainText('K')],
  toMatchAriaSnapshot: [button, nothing, (it) => asInATest(() => expect(it).toMatchAriaSnapshot('- button "OK"'))],
  waitFor: [button, nothing, (it) => it.waitFor()],
  inputValue: [field, nothing, async (it) => expect(await it.inputValue()).toBe('a')],
  getByText: finds((app) => app.getByText('Drop target')),
  getByLabel: finds((app) => app.getByLabel('Password')),
  getByScreenText: finds((app) => app.getByScreenText('Drop target')),
  toHaveState: byApp(nothing, (app) => expect(app.journal).toHaveState({ ready: true })),
};
const reading = (subject) =>
  Object.fromEntries(Object.entries(matchers).map(([name, look]) => [name, [subject, nothing, look]]));

const inForm = { ...verbs, ...reading(button), ...looks };

const control = named('button', 'Button 1');
const inLargePage = {
  click: [control, counts('clicks'), (it) => it.click(), 'click'],
  hover: [control, ...verbs.hover.slice(1)],
  press: [control, counts('clicks'), (it) => it.press('Space'), 'press_key', () => ({ key: 'Space' })],
  screenshot: [control, ...verbs.screenshot.slice(1)],
  ...reading(control),
};

const editor = (app) => app.getByRole('textbox').first();
/** For apps that keep no journal. What these verbs do, they read back themselves. */
const inEditor = {
  fill: [editor, nothing, (it) => it.fill('one'), 'set_value', () => ({ value: 'one' })],
  hover: [editor, ...verbs.hover.slice(1)],
  menu: [editor, nothing, (_, __, app) => app.menu('Edit', 'Select All')],
  screenshot: [editor, ...verbs.screenshot.slice(1)],
  ...reading(editor),
  toHaveText: [editor, nothing, (it) => expect(it).toHaveText('one')],
};

module.exports = { inForm, inLargePage, inEditor };

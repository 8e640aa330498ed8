import { expect } from 'deskwright';
import { tools } from '#src/driver/registry';
import { test, tokenOf } from '../support/direct';
import { drain, eventsOf, launchFixture, middleOf } from '../support/fixture-apps';
import { locksOf } from '../support/person';

const changers = {
  accessibility: ['setText', 'setValue', 'selectText', 'invoke', 'scrollIntoView'],
  windows: ['request'],
  clipboard: ['write'],
};
const emitters = ['move', 'button', 'wheel', 'key'];

/**
 * Plants one error at the back-end interface, and lists what goes through it. `before`: in the first thing that an
 * action asks of the desktop. `ready`: in the last step before input. `after`: once the first change has been made.
 */
function plant(backend, when) {
  const sent = [];
  const undo = [];
  const wrap = (owner, name, replacement) => {
    const original = owner[name].bind(owner);
    owner[name] = (...args) => replacement(original, ...args);
    undo.push(() => (owner[name] = original));
  };
  let armed = true;
  const fail = () => {
    if (!armed) return;
    armed = false;
    throw new Error('planted');
  };
  if (when === 'before') wrap(backend.windows, 'list', async (list) => (fail(), list()));
  for (const [part, names] of Object.entries(changers)) {
    for (const name of names) {
      wrap(backend[part], name, async (change, ...args) => {
        const answer = await change(...args);
        if (answer === false) return answer;
        sent.push(name);
        if (when === 'after') fail();
        return answer;
      });
    }
  }
  wrap(backend.input, 'begin', async (begin, ...args) => {
    if (when === 'ready') fail();
    const gesture = await begin(...args);
    for (const name of emitters)
      wrap(gesture, name, (emit, ...what) => (sent.push(`${name} ${JSON.stringify(what)}`), emit(...what)));
    wrap(gesture, 'flush', async (flush) => (await flush(), when === 'after' && sent.length > 0 && fail()));
    return gesture;
  });
  return { sent, remove: () => undo.forEach((step) => step()) };
}

const at = (app, id) => ({
  window_id: app.window().id,
  x: middleOf(app, id)[0],
  y: middleOf(app, id)[1],
  snapshot_id: null,
});

/** For each action, its arguments. */
const actions = {
  click: async ({ token }) => ({ element_token: await token('button', 'Click target'), modifier: ['Shift'] }),
  double_click: ({ app }) => at(app, 'canvas'),
  right_click: ({ app }) => at(app, 'click-target'),
  move_cursor: ({ app }) => at(app, 'canvas'),
  mouse_button_down: ({ app }) => at(app, 'canvas'),
  mouse_button_up: async ({ app, driver }) => (await driver.mouseButtonDown(at(app, 'canvas')), {}),
  drag: ({ app }) => ({
    pid: app.pid,
    from_x: at(app, 'canvas').x + 30,
    from_y: at(app, 'canvas').y,
    to_x: 5,
    to_y: 300,
    modifier: ['Control'],
    snapshot_id: null,
  }),
  scroll: ({ app }) => ({ ...at(app, 'inner-pane'), direction: 'down' }),
  scroll_into_view: async ({ token }) => ({ element_token: await token('button', 'Far button') }),
  type_text: ({ app }) => ({ pid: app.pid, text: 'xЖ' }),
  press_key: ({ app }) => ({ pid: app.pid, key: 'F6' }),
  hotkey: ({ app }) => ({ pid: app.pid, keys: ['Control', 'Shift', 'k'] }),
  key_down: ({ app }) => ({ pid: app.pid, key: 'Shift' }),
  key_up: async ({ app, driver }) => (await driver.keyDown({ pid: app.pid, key: 'Alt' }), { key: 'Alt' }),
  set_value: async ({ token }) => ({ element_token: await token('slider', 'Volume'), value: 5 }),
  select_text: async ({ app, token }) => (
    await app.getByLabel('Quantity').focus(),
    { element_token: await token('spinbutton', 'Quantity') }
  ),
  invoke_action: async ({ token }) => ({ element_token: await token('button', 'OK') }),
  select_option: async ({ token }) => ({ element_token: await token('combobox', 'Choice'), label: 'Option 3' }),
  focus_element: async ({ token }) => ({ element_token: await token('textbox', 'Name'), delivery_mode: 'background' }),
  bring_to_front: ({ app }) => ({ pid: app.pid }),
  set_window_frame: ({ app }) => ({ pid: app.pid, x: 20, y: 40 }),
  set_window_state: ({ app }) => ({ pid: app.pid, state: 'maximized' }),
  invoke_menu: ({ app }) => ({ pid: app.pid, path: ['File', 'New'] }),
  clipboard_write: () => ({ text: 'new' }),
};

test('every action on windows and elements is tried here', () => {
  const onTheDesktop = Object.entries(tools).filter(
    ([name, { kind }]) => kind === 'action' && !/tray|notification|choose_file|scroll_to_find/.test(name),
  );
  expect(Object.keys(actions).toSorted()).toEqual(onTheDesktop.map(([name]) => name).toSorted());
});

for (const [tool, argumentsFor] of Object.entries(actions)) {
  test(`${tool} says truly whether it sent, sends once, and leaves nothing down`, async ({ desktop, driver, rig }) => {
    const app = await launchFixture(desktop, 'qt');
    const args = await argumentsFor({ app, driver, token: (role, label) => tokenOf(driver, app, role, label) });

    for (const when of ['before', 'ready']) {
      // These have no step between their checks and their change, and would go through.
      if (
        tool === 'clipboard_write' ||
        (when === 'ready' && /^(set_|select_text|invoke_action|bring_|scroll_into)/.test(tool))
      )
        continue;
      const fault = plant(rig.host.backend, when);
      const answer = await driver.call(tool, args).finally(fault.remove);
      expect(answer, when).toMatchObject({ isError: true, structuredContent: { sent: false, effect: 'refused' } });
      expect(fault.sent, when).toEqual([]);
    }

    const fault = plant(rig.host.backend, 'after');
    const answer = await driver.call(tool, args).finally(fault.remove);
    expect(answer).toMatchObject({ isError: true, structuredContent: { code: 'outcome_unknown', sent: 'unknown' } });
    expect(new Set(fault.sent).size, fault.sent.join(', ')).toBe(fault.sent.length);
    const downs = fault.sent.filter((event) => event.endsWith(',true]'));
    expect(fault.sent).toEqual(expect.arrayContaining(downs.map((event) => event.replace(',true]', ',false]'))));
    expect(await locksOf(desktop)).toMatchObject({ held: 0 });
  });
}

test('a locator does not repeat a click whose outcome is unknown', async ({ desktop, rig }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const fault = plant(rig.host.backend, 'after');
  await expect(app.getByRole('button', { name: 'Click target' }).click()).rejects.toMatchObject({
    code: 'outcome_unknown',
    sent: 'unknown',
  });
  fault.remove();
  await drain(app);
  expect(eventsOf(app, 'click')).toHaveLength(1);
});

test('a failed background action closes the covers again, and gives the seat back', async ({
  desktop,
  driver,
  rig,
  sentinel,
}) => {
  const app = await launchFixture(desktop, 'gtk3');
  const guarded = sentinel.guard(async () => {
    const fault = plant(rig.host.backend, 'after');
    await expect(driver.click(at(app, 'canvas')).finally(fault.remove)).rejects.toMatchObject({ sent: 'unknown' });
    await desktop.mouse.click(640, 400);
  });
  await expect(guarded).rejects.toThrow(/leaked to the sentinel \(.*button/);
});

test('a window that comes between the last check and the press stops the click', async ({ desktop, driver, rig }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const { input } = rig.host.backend;
  const begin = input.begin.bind(input);
  input.begin = async (...args) => {
    await desktop.launch('xlogo', { args: ['-geometry', '1280x800+0+0'] });
    return begin(...args);
  };
  const { structuredContent } = await driver.call('click', at(app, 'click-target'));
  expect(structuredContent).toMatchObject({ code: 'window_occluded', sent: false });
});

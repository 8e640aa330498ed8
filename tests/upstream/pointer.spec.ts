import { expect } from 'deskwright';
import { descendantsOf } from '#native/linux/procfs';
import { connectDriver } from '#src/server/drivers/connect';
import { drain, eventsOf, middleOf } from '../support/fixture-apps';
import { showPage } from '../support/page';
import { locksOf, person, runOn } from '../support/person';
import { mainWindow, regression, treeOf, windowOf } from './regression';

const delivered = { expected: 'delivered' };

/** The arguments of a drag across the canvas. */
async function stroke(target) {
  const { x, y, ...window } = await target('canvas');
  return { ...window, from_x: x - 40, from_y: y, to_x: x + 40, to_y: y };
}

regression(
  [3762],
  { action: 'error in a gesture', fault: 'an error skips the releases', symptom: /"buttons_down": \["left"\]/ },
  async ({ driver, target, journal, desktop }) => {
    const dragging = driver.call('drag', { ...(await stroke(target)), modifier: ['Shift'], duration_ms: 3000 });
    await expect(journal).toHaveState({ buttons_down: ['left'] });
    await person(desktop, 'key', 'F7');
    await dragging;
    await expect(journal).toHaveState({ buttons_down: [] });
    expect(await locksOf(desktop)).toMatchObject({ held: 0 });
  },
);

for (const key of ['Shift', 'Control']) {
  regression(
    [3618],
    {
      ...delivered,
      action: `drag with ${key}`,
      fault: 'modifiers go up after the press',
      symptom: /"modifiers_at_release": Array \[\]/,
    },
    async ({ driver, target, journal }) => {
      await driver.drag({ ...(await stroke(target)), modifier: [key] });
      await expect(journal).toHaveState({ last_action: 'drag' });
      expect(journal.state().stroke).toMatchObject({ modifiers_at_press: [key], modifiers_at_release: [key] });
    },
  );
}

for (const [numbers, action, alongside] of [
  [[3864], 'token after the tree shifts', () => {}],
  [[3616, 3873], 'token in a race with a snapshot', treeOf],
]) {
  regression(
    numbers,
    { action, targeting: 'ax', fault: 'an element is taken to be where it was', symptom: /"forbidden"/ },
    async ({ driver, target, journal, app }) => {
      const ok = await target('ok-button');
      await app.window().mouse.click(...middleOf(app, 'insert-button'));
      await expect(journal).toHaveState({
        inserted: 1,
        layout: expect.objectContaining({ 'inserted-button': expect.anything() }),
      });
      const [{ isError }] = await Promise.all([driver.call('click', ok), alongside(driver, app)]);
      if (!isError) await expect.poll(() => [...eventsOf(app, 'ok'), ...eventsOf(app, 'forbidden')]).not.toEqual([]);
      await drain(app);
      expect(eventsOf(app, 'forbidden')).toEqual([]);
      expect(eventsOf(app, 'ok')).toHaveLength(isError ? 0 : 1);
    },
  );
}

regression(
  [4188],
  {
    ...delivered,
    action: 'click on no control',
    fault: 'a click on no control activates the frame',
    symptom: /"event": ?"ok"/,
  },
  async ({ driver, target, journal, app }) => {
    await driver.click(await target('canvas'));
    await expect(journal).toHaveState({ last_action: 'canvas_click' });
    expect(eventsOf(app, 'ok')).toEqual([]);
  },
);

regression(
  [4188],
  {
    ...delivered,
    app: 'chromium',
    action: "click by a helper's pid",
    fault: 'only the main process is the app',
    symptom: /window_not_found/,
  },
  async ({ driver, target, journal, app }) => {
    const helper = descendantsOf(app.pid).at(-1);
    await driver.click({ ...(await target('click-target')), pid: helper.pid });
    await expect(journal).toHaveState({ activations: 1 });
  },
);

const list = {
  command: '/usr/bin/python3',
  args: [`${__dirname}/../../fixtures/lists/app.py`, 'gtk3', '12'],
  name: 'list',
};

regression(
  [4984, 4967],
  {
    ...delivered,
    app: list,
    targeting: 'ax',
    action: 'row of a moved window',
    fault: 'the title bar is counted twice',
    symptom: /"row": 6/,
  },
  async ({ driver, target, journal, app }) => {
    await app.window().move(333, 177);
    await driver.click(await target('Row 5'));
    await expect(journal).toHaveState({ row: 5 });
  },
);

const inElectron = { app: 'electron', targeting: 'ax' };

regression(
  [4861],
  {
    ...delivered,
    ...inElectron,
    action: 'scroll the inner pane',
    fault: 'the wheel turns over the page',
    symptom: /the inner pane moves/,
  },
  async ({ driver, target, journal, app }) => {
    await driver.scroll({ ...(await target('inner-pane')), direction: 'down' });
    await expect.poll(() => journal.state().inner_y ?? 0, 'the inner pane moves').toBeGreaterThan(0);
    await framesPass(app);
    expect(journal.state().outer_y ?? 0, 'the outer pane stays').toBe(0);
  },
);

regression(
  [5079],
  {
    ...inElectron,
    action: 'scroll down at the end',
    fault: 'a scroll past the end wraps round',
    symptom: /never moves up/,
  },
  async ({ driver, target, journal, app }) => {
    for (let times = 0; times < 4; times++) {
      await driver.call('scroll', { ...(await target('inner-pane')), direction: 'down', amount: 20 });
      await framesPass(app);
    }
    const places = journal.events().flatMap(({ inner_y }) => inner_y ?? []);
    expect(places, 'the pane never moves up').toEqual(places.toSorted((a, b) => a - b));
    expect(places.at(-1)).toBeGreaterThan(0);
  },
);

/** A page tells of a scroll at its next frame, and a scroll that should not happen has no event to wait for. */
async function framesPass(app) {
  await drain(app);
  await new Promise((resolve) => setTimeout(resolve, 300));
}

regression(
  [],
  {
    app: { command: 'xev' },
    targeting: 'ax',
    action: 'one click on a list row',
    fault: 'a click is sent twice',
    symptom: /Two 2/,
  },
  async ({ driver, desktop }) => {
    const rows = ['One', 'Two', 'Three'].map(
      (name) => `<li role="option" tabindex="0" aria-label="${name}">${name}</li>`,
    );
    const script = `let clicks = 0;
      onclick = ({ target }) => (document.title = target.ariaLabel + ' ' + ++clicks);
      onkeydown = () => (document.title += ' done');`;
    const page = await showPage(desktop, `<ul role="listbox">${rows.join('')}</ul><script>${script}</script>`);
    await expect(page.getByRole('option')).toHaveCount(3);
    const { element_token } = (await treeOf(driver, page)).elements.find(({ label }) => label === 'Two');
    await driver.click({ ...mainWindow(page), element_token });
    await expect(page.window()).toHaveTitle(/^Two/);
    await page.keyboard.press('F5');
    await expect(page.window()).toHaveTitle('Two 1 done');
  },
);

for (const [action, input, fault, stops] of [
  ['a person moves the mouse', ['mousemove', 300, 300], 'a move of the mouse is an interruption', false],
  ['a person presses a button', ['click', 2], "a person's input goes unnoticed", true],
]) {
  regression([], { action, fault, symptom: /the action stops/ }, async ({ driver, target, journal, desktop }) => {
    const [field, text] = [await target('text-field'), 'abcdefghij'.repeat(8)];
    await driver.click(field);
    const typing = driver.call('type_text', { ...windowOf(field), text, delay_ms: 25 });
    await Promise.race([typing, expect(journal).toHaveState({ text: /^ab/ })]);
    await person(desktop, ...input);
    expect((await typing).structuredContent.code, 'the action stops only for a press').toBe(
      stops ? 'user_interrupted' : undefined,
    );
    if (!stops) await expect(journal).toHaveState({ text });
  });
}

regression(
  [3601],
  { action: 'seat of a dead driver', fault: 'each driver adds a seat', symptom: /seats do not pile up/ },
  async ({ driver, target, journal, desktop }) => {
    const field = { ...(await target('text-field')), delivery_mode: 'background' };
    const masters = async () => (await runOn(desktop, 'xinput', 'list')).match(/master keyboard/g).length;
    const holdShift = async () => {
      const other = await connectDriver('mcp', desktop.context.session.driver, '.');
      expect(await other.forward('key_down', { ...windowOf(field), key: 'Shift' })).toMatchObject({ isError: false });
      return other;
    };
    const [dead, live] = [await holdShift(), await holdShift()];
    const before = await masters();
    process.kill(dead.daemon.pid, 'SIGKILL');
    await dead.close();

    await driver.typeText({ ...field, text: 'plain' });
    await expect(journal).toHaveState({ text: 'plain' });
    expect(await masters(), 'seats do not pile up').toBe(before);
    await live.forward('press_key', { ...windowOf(field), key: 'KeyA' });
    await expect(journal).toHaveState({ text: 'plainA' });
    await live.close();
  },
);

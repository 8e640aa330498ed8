import { expect, test } from 'deskwright';
import { Progress } from '#src/contract/progress';
import { drain, eventsOf, lane, launchFixture, middleOf, toolkits, toolkitsWithTree } from '../support/fixture-apps';
import { showPage } from '../support/page';
import { runOn } from '../support/person';

const clicksOf = (app) => eventsOf(app, 'click').map(({ button, click_count }) => `${button} ${click_count}`);

for (const toolkit of toolkits) {
  test.describe(`${toolkit} by pixel`, lane(toolkit), () => {
    test('counts each kind of click as it was meant', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.window().move(211, 73);
      const { mouse } = app.window();
      const target = middleOf(app, 'click-target');
      await mouse.click(...target);
      await mouse.click(...target);
      await mouse.click(target[0] + 20, target[1], { clickCount: 3 });
      await mouse.click(target[0] - 20, target[1], { button: 'middle' });
      await mouse.click(target[0] - 30, target[1], { button: 'right', modifiers: ['Shift', 'Control'] });
      await expect(app.journal).toHaveState({ last_action: 'right_click', modifiers: ['Control', 'Shift'] });
      expect(clicksOf(app)).toEqual(['left 1', 'left 1', 'left 1', 'left 2', 'left 3', 'middle 1', 'right 1']);
    });

    test('draws with a held button, and drags with its modifier down throughout', async ({ desktop, driver }) => {
      const app = await launchFixture(desktop, toolkit);
      const { mouse, id } = app.window();
      const [x, y] = middleOf(app, 'canvas');
      await mouse.move(x - 40, y);
      await mouse.down();
      await expect(app.journal).toHaveState({ buttons_down: ['left'] });
      await mouse.move(x + 40, y + 10, { steps: 4 });
      await mouse.up();
      await expect(app.journal).toHaveState({ last_action: 'drag', buttons_down: [] });
      const { from, to } = app.journal.state().stroke;
      expect([to[0] - from[0], to[1] - from[1]]).toEqual([80, 10]);

      await driver.drag({ window_id: id, from_x: x, from_y: y, to_x: x + 50, to_y: y, modifier: ['Shift'] });
      await expect(app.journal).toHaveState({
        stroke: { modifiers_at_press: ['Shift'], modifiers_at_release: ['Shift'] },
        keys_down: [],
      });
    });

    test('turns the wheel in four directions', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const { mouse } = app.window();
      await mouse.move(...middleOf(app, 'inner-pane'));
      for (const [axis, deltas] of [
        ['inner_y', [0, 240]],
        ['inner_x', [240, 0]],
      ]) {
        await mouse.wheel(...deltas);
        await expect.poll(() => app.journal.state()[axis]).toBeGreaterThan(0);
        await mouse.wheel(...deltas.map((delta) => -delta));
        await expect(app.journal).toHaveState({ [axis]: 0 });
      }
      expect(app.journal.state().outer_y ?? 0).toBe(0);
    });
  });
}

for (const toolkit of toolkitsWithTree) {
  test.describe(`${toolkit} by locator`, lane(toolkit), () => {
    test('hovers, and keeps quick clicks apart', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.window().move(37, 91);
      const target = app.getByRole('button', { name: 'Click target' });
      await target.hover();
      await expect(app.journal).toHaveState({ hovered: 'click-target' });
      for (let times = 0; times < 4; times++) await target.click();
      await target.dblclick();
      await expect(app.journal).toHaveState({ last_action: 'double_click' });
      expect(clicksOf(app)).toEqual(['left 1', 'left 1', 'left 1', 'left 1', 'left 1', 'left 2']);
    });

    test('fails on a button that is disabled, under an overlay or behind a modal dialog', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const click = (name) => app.getByRole('button', { name }).click({ timeout: 700 });
      await expect(click('Disabled action')).rejects.toThrow(/element_disabled/);
      await expect(click('Covered action')).rejects.toThrow(/element_obscured/);

      await app.getByRole('button', { name: 'Open modal' }).click();
      await expect(app.getByText('Are you sure?')).toBeVisible();
      // A page takes what is behind its modal dialog out of the tree.
      await expect(click('Click target')).rejects.toThrow(/webkit|chromium/.test(toolkit) ? /Timeout/ : /modal dialog/);
      await app.getByRole('button', { name: 'Confirm' }).click();
      await expect(app.journal).toHaveState({ modal: 'confirmed' });
      await expect(app.getByText('Are you sure?')).toBeHidden();
      await drain(app);
      expect(['forbidden', 'overlay', 'click'].flatMap((name) => eventsOf(app, name))).toEqual([]);
    });

    test('scrolls to a button that is out of view', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.getByRole('button', { name: 'Far button' }).click();
      await expect(app.journal).toHaveState({ far_clicks: 1 });
    });

    test('hits the button that was observed after another has taken its place', async ({ desktop, driver }) => {
      const app = await launchFixture(desktop, toolkit);
      await expect(app.getByRole('button', { name: 'OK', exact: true })).toBeVisible();
      const { elements } = await driver.getWindowState({ pid: app.pid });
      const { element_token } = elements.find(({ role, label }) => role === 'button' && label === 'OK');
      const [x, y] = middleOf(app, 'ok-button');
      await app.getByRole('button', { name: 'Insert', exact: true }).click();
      await expect(app.getByRole('button', { name: 'Inserted' })).toBeVisible();

      await expect(driver.click({ pid: app.pid, x, y })).rejects.toMatchObject({
        code: 'element_changed',
        sent: false,
      });
      await driver.click({ element_token });
      await expect(app.journal).toHaveState({ ok_clicks: 1 });
      expect(eventsOf(app, 'forbidden')).toEqual([]);
    });

    test('picks from a context menu and its submenu, once', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const openMenu = () => app.window().mouse.click(...middleOf(app, 'canvas'), { button: 'right' });
      await openMenu();
      await app.getByRole('menuitem', { name: 'Context two' }).click();
      await expect(app.journal).toHaveState({ menu: 'Context two', menu_fires: 1 });
      await expect(app.getByRole('menuitem', { name: 'Context two' })).toBeHidden();

      // These two hosts have no native menus.
      if (/webkit|chromium/.test(toolkit)) return;
      // Near the corner of the screen the menu and its submenu open the other way.
      const [x, y] = middleOf(app, 'canvas');
      await app.window().move(1270 - x, 790 - y);
      await openMenu();
      await app.menu('Context more', 'Context deep');
      await expect(app.journal).toHaveState({ menu: 'Context deep', menu_fires: 2 });
    });

    test('drags and drops', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.getByText('Drag source').dragTo(app.getByText('Drop target'));
      await expect(app.journal).toHaveState({ drops: 1, dropped: /^from / });
    });

    test('scrolls the pane that is named, and refuses at its end', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const lines = app.getByText(/Line 1\b/);
      await expect(lines.scroll({ direction: 'up' })).rejects.toMatchObject({ code: 'scroll_at_end', sent: false });
      await lines.scroll({ amount: 1 });
      await expect.poll(() => app.journal.state().inner_y).toBeGreaterThan(0);
      expect(app.journal.state().outer_y ?? 0).toBe(0);

      const inner = app.journal.state().inner_y;
      await app.getByRole('button', { name: 'Far button' }).scroll({ amount: 1 });
      await expect.poll(() => app.journal.state().outer_y).toBeGreaterThan(0);
      expect(app.journal.state().inner_y).toBeGreaterThanOrEqual(inner);
    });
  });
}

for (const [from, to] of [
  ['gtk3', 'qt'],
  ['qt', 'electron'],
  ['gtk4', 'gtk3'],
  ['electron', 'gtk4'],
]) {
  test.describe(() => {
    test.use({ desktopSize: { width: 2040, height: 760 } });

    test(`drops from ${from} into ${to}`, async ({ desktop }) => {
      const source = await launchFixture(desktop, from);
      const target = await launchFixture(desktop, to);
      await source.window().move(5, 30);
      await target.window().move(1020, 30);
      await source.getByText('Drag source').dragTo(target.getByText('Drop target'));
      await expect(target.journal).toHaveState({ drops: 1, dropped: `from ${source.journal.state().toolkit}` });
    });
  });
}

test.describe(() => {
  test.use({ desktopSize: { width: 2040, height: 760 } });

  for (const [from, to] of [
    ['gtk3', 'qt'],
    ['electron', 'gtk4'],
  ]) {
    test(`drops 20 times within ${from} and into ${to}, under load`, { tag: '@full' }, async ({ desktop }) => {
      test.setTimeout(180_000);
      const [source, other] = [await launchFixture(desktop, from), await launchFixture(desktop, to)];
      await source.window().move(5, 30);
      await other.window().move(1020, 30);
      for (let burners = 0; burners < 2; burners++)
        await desktop.launch('sh', { args: ['-c', 'while :; do :; done'], waitForWindow: false });
      for (let drops = 1; drops <= 20; drops++) {
        for (const target of [source, other]) {
          await source.getByText('Drag source').dragTo(target.getByText('Drop target'));
          await expect(target.journal).toHaveState({ drops }, { timeout: 15_000 });
        }
      }
      // With a button still down, this would be no click.
      await other.getByRole('button', { name: 'OK', exact: true }).click();
      await expect(other.journal).toHaveState({ ok_clicks: 1 });
    });
  }
});

test("a page's button takes one click after another, though its edges belong to what is around it", async ({
  desktop,
  driver,
}) => {
  const app = await showPage(
    desktop,
    `<section aria-label="Around" style="padding: 30px"><button style="height: 44px; clip-path: inset(15px 0)"
      onclick="document.title = 'Clicks: ' + ++this.dataset.count" data-count="0">Narrow button</button></section>`,
  );
  const { pid } = app;
  for (let count = 1; count <= 3; count++) {
    const [{ element_token }] = (await driver.findElements({ pid, role: 'button' })).elements;
    await driver.click({ element_token });
    await expect(app.window()).toHaveTitle(`Clicks: ${count}`);
  }
});

for (const role of ['menuitem', 'option']) {
  test(`a page's ${role} that opens over the button just clicked covers it, and takes a click`, async ({ desktop }) => {
    const place = 'position:fixed;left:20px;top:20px;width:200px;height:30px;line-height:30px;text-align:center';
    const app = await showPage(
      desktop,
      `<button style="${place}" onclick="list.hidden=false">Open</button>
      <div id="list" role="${role === 'option' ? 'listbox' : 'menu'}" hidden>
        <div role="${role}" style="${place};background:white" onclick="document.title='Chosen'">The only item</div>
      </div>`,
    );
    const [button, item] = [app.getByRole('button'), app.getByRole(role)];
    await button.click();
    await item.waitFor();
    await expect(button.click({ timeout: 500 })).rejects.toMatchObject({ code: 'element_obscured', sent: false });
    await item.click();
    await expect(app.window()).toHaveTitle('Chosen');
  });
}

test('a click by token follows an element that leaves its place during the hit test', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk4');
  const [{ element_token }] = (await driver.findElements({ pid: app.pid, role: 'button', name: 'OK' })).elements;
  const [[x, y], before, corner] = [
    middleOf(app, 'insert-button'),
    middleOf(app, 'ok-button'),
    await app.window().bounds(),
  ];
  const { accessibility } = desktop.context.session.driver;
  const { obstacle } = accessibility;
  accessibility.obstacle = async (...given) => {
    accessibility.obstacle = obstacle;
    await desktop.mouse.click(corner.x + x, corner.y + y);
    await expect.poll(() => middleOf(app, 'ok-button')).not.toEqual(before);
    // GTK 4 finds only what has been listed.
    const { windows } = await desktop.context.session.driver.scene();
    await accessibility.subtree(given[0].parent, windows, given[2], {});
    return obstacle(...given);
  };
  await driver.click({ element_token });
  await expect(app.journal).toHaveState({ ok_clicks: 1 });
  expect(eventsOf(app, 'forbidden')).toEqual([]);
});

test('Qt has acted on its input by the next observation', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'qt', '--key-delay=100');
  await app.getByLabel('Name').waitFor();
  const { driver } = desktop.context.session;
  const [window] = (await driver.scene()).windows;
  // Stopped, it gets the key and the question in one batch.
  const gesture = await driver.backend.input.begin(
    { delivery: 'foreground', targets: [window], covers: [] },
    new Progress(5000),
  );
  await gesture.prepare(['F5'], new Progress(5000));
  process.kill(app.pid, 'SIGSTOP');
  for (const down of [true, false]) gesture.key('F5', down);
  await gesture.finish();
  Object.assign(driver.apps.require(app.pid), { unread: window, unreadEvents: 2 });
  const observed = desktop.driver.getWindowState({
    pid: app.pid,
    include_accessibility_tree: false,
    include_screenshot: false,
  });
  await runOn(desktop, 'xdpyinfo');
  process.kill(app.pid, 'SIGCONT');
  await observed;
  expect(app.journal.state().released_key).toBe('F5');
});

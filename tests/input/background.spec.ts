import { expect, test } from 'deskwright';
import { eventsOf, lane, launchFixture, middleOf, toolkits, toolkitsWithTree } from '../support/fixture-apps';
import { person } from '../support/person';
import { decode, shareOf } from '../support/pictures';

test.use({ delivery: 'background' });

for (const toolkit of toolkits) {
  test.describe(`${toolkit} under the sentinel`, lane(toolkit), () => {
    test('takes clicks of each kind, the wheel, a drag, text and a hotkey', async ({ desktop, driver, sentinel }) => {
      const app = await launchFixture(desktop, toolkit);
      const { mouse, keyboard, id } = app.window();
      await desktop.clipboard.write('mine');
      await sentinel.guard(async () => {
        const [x, y] = middleOf(app, 'click-target');
        const answer = await driver.click({ window_id: id, x, y });
        expect(answer).toEqual({ sent: true, effect: 'unverifiable', route: 'input', delivery: 'background' });
        await mouse.click(x + 15, y, { button: 'right' });
        await mouse.click(x - 15, y, { button: 'middle', modifiers: ['Shift'] });
        await expect(app.journal).toHaveState({ last_action: 'middle_click', modifiers: ['Shift'] });
        await mouse.click(x + 30, y, { clickCount: 3 });
        await expect(app.journal).toHaveState({ last_action: 'triple_click' });
        expect(eventsOf(app, 'click').map(({ click_count }) => click_count)).toEqual([1, 1, 1, 1, 2, 3]);

        await mouse.move(...middleOf(app, 'inner-pane'));
        await mouse.wheel(0, 240);
        await expect.poll(() => app.journal.state().inner_y).toBeGreaterThan(0);

        const [left, top] = middleOf(app, 'canvas');
        await driver.drag({ window_id: id, from_x: left, from_y: top, to_x: left + 60, to_y: top + 20 });
        await expect(app.journal).toHaveState({ last_action: 'drag', buttons_down: [] });

        await mouse.click(...middleOf(app, 'text-field'));
        await keyboard.type('Hi <b> żółw 日本語');
        await keyboard.press('Control+Shift+K');
        await expect(app.journal).toHaveState({ text: 'Hi <b> żółw 日本語', hotkeys: 1 });
      });
      expect(await desktop.clipboard.read()).toBe('mine');
    });

    test('drops, and opens a child window', async ({ desktop, driver, sentinel }) => {
      const app = await launchFixture(desktop, toolkit);
      const guarded = sentinel.guard(async () => {
        const [[from_x, from_y], [to_x, to_y]] = [middleOf(app, 'drag-source'), middleOf(app, 'drop-target')];
        await driver.drag({ pid: app.pid, from_x, from_y, to_x, to_y });
        await expect(app.journal).toHaveState({ drops: 1 });
        const opened = app.waitForEvent('window');
        await app.window().mouse.click(...middleOf(app, 'child-button'));
        await expect(await opened).toHaveTitle('Child window');
      });
      // The browser activates itself after a drop, and activates its pop-up windows.
      if (toolkit === 'chromium')
        await expect(guarded).rejects.toMatchObject({
          message: expect.stringContaining('active_window'),
          cause: undefined,
        });
      else await guarded;
    });

    test('takes keys from either seat in turn', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.window().mouse.click(...middleOf(app, 'text-field'), { delivery: 'foreground' });
      for (const [text, delivery] of [
        ['a', 'foreground'],
        ['bЖ', 'background'],
        ['Cé', 'foreground'],
        ['d', 'background'],
      ]) {
        await app.keyboard.type(text, { delivery });
      }
      await expect(app.journal).toHaveState({ text: 'abЖCéd' });
    });

    for (const compositor of [false, true]) {
      test.describe(() => {
        test.use({ compositor });

        test(
          `is pictured as it is now, ${compositor ? 'with' : 'without'} a compositor`,
          { tag: compositor ? '@full' : [] },
          async ({ desktop, driver, sentinel }) => {
            const app = await launchFixture(desktop, toolkit);
            const window = app.window();
            await sentinel.guard(async () => {
              const before = decode(await window.screenshot());
              expect(shareOf(before, decode(await desktop.screenshot()).data)).toBeLessThan(0.5);
              const [x, y] = middleOf(app, 'canvas');
              await driver.drag({ window_id: window.id, from_x: x - 50, from_y: y, to_x: x + 50, to_y: y });
              const stroke = (picture) => [...picture.data.subarray((y * picture.width + x) * 4).subarray(0, 3)];
              await expect.poll(async () => stroke(decode(await window.screenshot()))).not.toEqual(stroke(before));
              expect(await driver.getWindowState({ window_id: window.id })).toMatchObject({
                covered: true,
                screenshot: { exact_window: true },
              });
            });
          },
        );
      });
    }
  });
}

for (const toolkit of toolkitsWithTree) {
  test.describe(`${toolkit} under the sentinel`, lane(toolkit), () => {
    test('is filled, checked and set by locator', async ({ desktop, sentinel }) => {
      const app = await launchFixture(desktop, toolkit);
      await sentinel.guard(async () => {
        await app.getByLabel('Name').fill('Zoë');
        await app.getByLabel('Notes').pressSequentially('noted');
        await app.getByLabel('Name').press('Enter');
        await app.getByLabel('Subscribe').check();
        await app.getByRole('slider', { name: 'Volume' }).setValue(12);
        await app.getByRole('button', { name: 'Far button' }).click();
        await expect(app.journal).toHaveState({
          submitted: 'Zoë',
          notes: 'noted',
          checked: true,
          slider: 12,
          far_clicks: 1,
        });
      });
    });

    test('has an option chosen', async ({ desktop, sentinel }) => {
      const app = await launchFixture(desktop, toolkit);
      await sentinel.guard(async () => {
        await app.getByRole('combobox').selectOption('Option 150');
        await expect(app.journal).toHaveState({ combo: 'Option 150', combo_changes: 1 });
      });
    });

    test('has an item of its context menu picked', async ({ desktop, sentinel }) => {
      const app = await launchFixture(desktop, toolkit);
      await sentinel.guard(async () => {
        await app.window().mouse.click(...middleOf(app, 'canvas'), { button: 'right' });
        await app.getByRole('menuitem', { name: 'Context two' }).click();
        await expect(app.journal).toHaveState({ menu: 'Context two', menu_fires: 1 });
      });
    });
  });
}

test.describe(() => {
  test.use({ keyboardLayout: 'de' });

  test('types under another layout', async ({ desktop, sentinel }) => {
    const app = await launchFixture(desktop, 'gtk3');
    await sentinel.guard(() => app.getByLabel('Name').pressSequentially('zy@€ß^Ж'));
    await expect(app.journal).toHaveState({ text: 'zy@€ß^Ж' });
  });
});

test("leaves the covering app as it was: it takes a person's click and keys afterwards", async ({ desktop }) => {
  const below = await launchFixture(desktop, 'gtk3');
  const cover = await launchFixture(desktop, 'qt');
  await Promise.all([below, cover].map((app) => app.window().move(100, 100)));
  await below.getByLabel('Name').pressSequentially('below');
  await expect(below.journal).toHaveState({ text: 'below' });

  const [x, y] = middleOf(cover, 'text-field');
  await person(desktop, 'mousemove', x + 100, y + 100, 'click', 1, 'type', 'above');
  await expect(cover.journal).toHaveState({ text: 'above', focused: true });
  expect(below.journal.state().text).toBe('below');
  await expect(below.journal).toHaveState({ focused: false });
});

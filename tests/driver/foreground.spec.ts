import { expect, test } from 'deskwright';
import { longestText } from '#src/contract/keys';
import { drain, eventsOf, launchFixture, middleOf } from '../support/fixture-apps';
import { locksOf, person } from '../support/person';
import { decode } from '../support/pictures';

const activeTitle = async (desktop) => (await person(desktop, 'getactivewindow', 'getwindowname')).trim();
const long = 'abcdefghij'.repeat(30);

test('auto leaves the target active; foreground gives the focus back', async ({ desktop }) => {
  const target = await launchFixture(desktop, 'gtk3');
  await launchFixture(desktop, 'qt');
  await target.getByLabel('Name').pressSequentially('one', { delivery: 'foreground' });
  await expect(target.journal).toHaveState({ text: 'one' });
  expect(await activeTitle(desktop)).toBe('Deskwright Qt fixture');

  await target.getByRole('button', { name: 'OK', exact: true }).click();
  expect(await activeTitle(desktop)).toBe('Deskwright GTK 3 fixture');
});

test('closing its own dialog is no failure of a foreground action', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await app.getByRole('button', { name: 'Open modal' }).click();
  await expect(app.getByText('Are you sure?')).toBeVisible();
  await launchFixture(desktop, 'qt');
  await app.getByRole('button', { name: 'Confirm' }).click({ delivery: 'foreground' });
  await expect(app.journal).toHaveState({ modal: 'confirmed' });
});

test('a third window that takes the focus stops the text, and keeps the focus', async ({ desktop, driver }) => {
  const target = await launchFixture(desktop, 'gtk3');
  await target.getByLabel('Name').focus();
  const third = await launchFixture(desktop, 'tk');
  await desktop.launch('xev');
  const typing = driver.call('type_text', { pid: target.pid, text: long, delay_ms: 20, delivery_mode: 'foreground' });
  await expect(target.journal).toHaveState({ text: /^ab/ });
  await person(desktop, 'windowactivate', third.window().id);

  const { structuredContent } = await typing;
  expect(structuredContent).toMatchObject({ code: 'focus_lost', sent: true, effect: 'partial' });
  expect(structuredContent.characters_sent).toBeLessThan(long.length);
  expect(await activeTitle(desktop)).toBe('Deskwright Tk fixture');
});

test('of text at full speed, no key reaches a window that takes the focus', async ({ desktop, driver }) => {
  const third = await launchFixture(desktop, 'tk');
  const target = await desktop.launch('xev', { args: ['-event', 'keyboard'] });
  const typing = driver.call('type_text', { pid: target.pid, text: 'a'.repeat(longestText) });
  await expect.poll(() => target.stdout().includes('KeyPress'), { intervals: [5] }).toBe(true);
  await person(desktop, 'windowactivate', third.window().id);

  expect((await typing).structuredContent).toMatchObject({ code: 'focus_lost', sent: true, effect: 'partial' });
  await drain(third);
  expect(eventsOf(third, 'key_down').map(({ last_key }) => last_key)).toEqual(['F5']);
});

for (const [what, input] of [
  ['key', ['key', 'F7']],
  ['button', ['click', 2]],
  ['wheel', ['click', 5]],
]) {
  test(`a person's ${what} stops what is left of an action, and is not swallowed`, async ({ desktop, driver }) => {
    const app = await launchFixture(desktop, 'qt');
    await app.getByLabel('Name').focus();
    await app.window().mouse.move(...middleOf(app, what === 'wheel' ? 'inner-pane' : 'click-target'));
    const typing = driver.call('type_text', { pid: app.pid, text: long, delay_ms: 20 });
    await expect(app.journal).toHaveState({ text: /^ab/ });
    await person(desktop, ...input);

    const { structuredContent } = await typing;
    expect(structuredContent).toMatchObject({ code: 'user_interrupted', sent: true, effect: 'partial' });
    await drain(app);
    const keys = eventsOf(app, 'key_down').map(({ last_key }) => last_key);
    expect(keys.filter((key) => key.length === 1).join('')).toBe(long.slice(0, structuredContent.characters_sent));
    expect(
      what === 'key' ? keys.filter((key) => key === 'F7') : eventsOf(app, what === 'wheel' ? 'scroll' : 'click'),
    ).toHaveLength(1);
  });
}

test('a person who moves the mouse stops nothing', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const text = long.slice(0, 60);
  const typing = app.getByLabel('Name').pressSequentially(text, { delay: 20 });
  await expect(app.journal).toHaveState({ text: /^ab/ });
  await person(desktop, 'mousemove', 300, 300, 'mousemove', 900, 700);
  await typing;
  await expect(app.journal).toHaveState({ text });
});

test('a modifier that a person holds does not leak into an action, and is still held after it', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await person(desktop, 'keydown', 'Shift_L');
  await app.getByLabel('Name').pressSequentially('a1');
  await app.getByRole('button', { name: 'Click target' }).click();
  await expect(app.journal).toHaveState({ text: 'a1', last_action: 'left_click', modifiers: [] });
  expect(await locksOf(desktop)).toMatchObject({ held: 1 });
});

test('input aimed at no window goes to what is under the pointer, and focuses it', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await app.window().move(0, 30);
  await (await desktop.launch('xev')).window().move(1050, 30);
  const [x, y] = middleOf(app, 'text-field');
  await desktop.mouse.click(x, y + 30);
  await desktop.keyboard.type('here é');
  await expect(app.journal).toHaveState({ text: 'here é' });
  await expect(desktop.keyboard.press('a', { delivery: 'background' })).rejects.toMatchObject({
    code: 'background_unavailable',
  });
});

test('windows are moved, resized, maximised and restored, and say when they cannot be', async ({ desktop }) => {
  const window = (await launchFixture(desktop, 'gtk3')).window();
  await window.move(30, 50);
  await window.resize(1100, 700);
  expect(await window.bounds()).toEqual({ x: 30, y: 50, width: 1100, height: 700 });
  expect(decode(await window.screenshot())).toMatchObject({ width: 1100, height: 700 });
  await window.maximize();
  expect((await window.bounds()).width).toBe(1280);
  await window.minimize();
  await expect(window).toBeHidden();
  await window.restore();
  expect(await window.bounds()).toMatchObject({ width: 1100, height: 700 });
  await expect(window.resize(10, 10)).rejects.toThrow(/limits its size/);
});

test("a window's picture has its open dropdown in it", async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'qt');
  await app.getByRole('combobox').click();
  const option = app.getByRole('option', { name: 'Option 12', exact: true });
  const [box, { x, y }] = [await option.boundingBox(), await app.window().bounds()];
  const rowAt = ({ data, width }, left, top) => [
    ...data.subarray((top * width + left) * 4, (top * width + left + 80) * 4),
  ];
  const middle = box.y + Math.floor(box.height / 2);
  await expect(async () => {
    const onScreen = rowAt(decode(await desktop.screenshot()), box.x, middle);
    expect(new Set(onScreen).size).toBeGreaterThan(5);
    expect(rowAt(decode(await app.window().screenshot()), box.x - x, middle - y)).toEqual(onScreen);
  }).toPass({ timeout: 5000 });
  await expect(app.getByRole('button', { name: 'Save' }).click({ timeout: 300 })).rejects.toThrow(
    /menu or popup is open/,
  );
  expect((await driver.listWindows()).windows).toHaveLength(1);
});

test("another app's open menu, which takes all input, is a refusal", async ({ desktop, driver }) => {
  const [app, other] = [await launchFixture(desktop, 'qt'), await launchFixture(desktop, 'gtk3')];
  await other.getByRole('menuitem', { name: 'File' }).click();
  await expect(other.getByRole('menuitem', { name: 'Quit' })).toBeVisible();
  const answer = await driver.call('press_key', { pid: app.pid, key: 'Enter' });
  expect(answer.structuredContent).toMatchObject({ code: 'window_occluded', sent: false });
});

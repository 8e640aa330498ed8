import { expect } from 'deskwright';
import { Session } from '#src/driver/session';
import { test, tokenOf } from '../support/direct';
import { drain, eventsOf, launchFixture, middleOf } from '../support/fixture-apps';

const refusal = (code) => ({ code, sent: false });

test('a newer snapshot makes a token stale, and nothing else does', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const old = await tokenOf(driver, app, 'button', 'OK');
  const element_token = await tokenOf(driver, app, 'button', 'OK');
  await expect(driver.click({ element_token: old })).rejects.toMatchObject(refusal('stale_token'));

  await app.window().screenshot();
  await app.ariaSnapshot();
  for (let queries = 0; queries < 40; queries++) await app.getByRole('button').first().isVisible();
  expect(await driver.click({ element_token })).toEqual({
    sent: true,
    effect: 'unverifiable',
    route: 'input',
    delivery: 'foreground',
  });
  await drain(app);
  expect(app.journal.state().ok_clicks).toBe(1);
});

test('a token serves only its own window and client, and dies with its window', async ({ desktop, driver, rig }) => {
  const [app, other] = [await launchFixture(desktop, 'gtk3'), await launchFixture(desktop, 'qt')];
  const element_token = await tokenOf(driver, app, 'button', 'OK');
  await expect(driver.click({ element_token, window_id: other.window().id })).rejects.toMatchObject(
    refusal('token_mismatch'),
  );
  await expect(driver.click({ element_token, pid: other.pid })).rejects.toMatchObject(refusal('token_mismatch'));
  await expect(new Session(rig.session.driver).run('click', { element_token })).rejects.toMatchObject(
    refusal('token_mismatch'),
  );
  await expect(driver.click({ element_token: 'made up' })).rejects.toMatchObject(refusal('stale_token'));
  await drain(app);
  expect([...eventsOf(app, 'ok'), ...eventsOf(other, 'ok')]).toEqual([]);

  await app.close();
  await expect(driver.click({ element_token })).rejects.toMatchObject(refusal('stale_token'));
});

test('a pid alone serves only while it has one window', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const opened = app.waitForEvent('window');
  await app.getByRole('button', { name: 'Open child' }).click();
  const child = await opened;
  const { structuredContent } = await driver.call('press_key', { pid: app.pid, key: 'F5' });
  expect(structuredContent).toMatchObject(refusal('ambiguous_window'));
  expect(structuredContent.candidates.map(({ title }) => title)).toEqual(['Deskwright GTK 3 fixture', 'Child window']);
  await expect(driver.pressKey({ pid: process.pid, key: 'F5' })).rejects.toMatchObject(refusal('window_not_found'));

  await child.close();
  await drain(app);
  expect(eventsOf(app, 'key')).toHaveLength(1);
});

test('bad input is refused, and nothing of it arrives', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const { pid } = app;
  await app.getByLabel('Name').focus();
  const calls = [
    ['press_key', { pid, key: 'Control+Entr' }, /Unknown key "Entr".*Enter/],
    ['click', { pid, x: 5000, y: 5 }, /outside the window/],
    ['click', { pid, x: -1, y: 5 }, /outside the window/],
    ['click', { pid, x: Number.NaN, y: 5 }, /x: /],
    ['drag', { pid, from_x: 5, from_y: 5, to_x: Infinity, to_y: 5 }, /to_x: /],
    ['click', { pid, x: 5, y: 5, buton: 'left' }, /Unknown "buton". Valid: .*button/],
    ['click', { pid, x: 5, y: 5, modifier: ['a'] }, /not a modifier/],
    ['click', { x: 5, y: 5 }, /aimed at nothing/],
    ['type_text', { pid, text: 'ab\u0007' }, /Character 3 .* U\+0007/],
    ['type_text', { pid, text: 'ab\ud800' }, /U\+D800/],
    ['type_text', { pid, text: 'a'.repeat(100_001) }, /at most 100000/],
  ];
  for (const [tool, args, message] of calls) {
    const answer = { ...refusal('invalid_arguments'), effect: 'refused', message: expect.stringMatching(message) };
    expect(await driver.call(tool, args)).toMatchObject({ isError: true, structuredContent: answer });
  }
  expect((await driver.call('clack')).structuredContent).toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('click'),
  });
  await drain(app);
  expect(eventsOf(app, 'key_down').map(({ last_key }) => last_key)).toEqual(['F5']);
});

test('a minimised or off-screen window is flagged, takes accessibility actions, and refuses pixels', async ({
  desktop,
  driver,
}) => {
  const app = await launchFixture(desktop, 'gtk3');
  const [x, y] = middleOf(app, 'ok-button');
  await app.window().minimize();
  const state = await driver.getWindowState({ pid: app.pid });
  expect(state).toMatchObject({ is_on_screen: false, usable_tools: expect.arrayContaining(['invoke_action']) });
  expect(state.usable_tools).not.toContain('click');
  await expect(driver.click({ pid: app.pid, x, y })).rejects.toMatchObject(refusal('window_not_visible'));
  await driver.invokeAction({ element_token: state.elements.find(({ label }) => label === 'OK').element_token });
  await expect(app.journal).toHaveState({ ok_clicks: 1 });

  // The window manager keeps a strip of a window on the screen.
  await app.window().restore();
  await app.window().move(1180, 100);
  await expect(driver.click({ pid: app.pid, x: 500, y })).rejects.toMatchObject(refusal('window_not_visible'));
  await expect(app.getByRole('button', { name: 'Save' }).click({ timeout: 200 })).rejects.toThrow(/off the screen/);
});

test('an accessibility action is chosen by name, and a window has no default one', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk4');
  await app.getByLabel('Editor').fill('keep this line');
  await expect(app.getByLabel('Editor').invoke()).rejects.toThrow(/has no default action\. It has: /);
  await expect(
    driver.invokeAction({ element_token: await tokenOf(driver, app, 'window', 'Deskwright GTK 4 fixture') }),
  ).rejects.toMatchObject({ sent: false });
  await drain(app);
  expect(app.journal.state().editor).toBe('keep this line');
});

test('a point from a snapshot is refused once the value there has changed', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const [x, y] = middleOf(app, 'slider');
  const { snapshot_id, elements } = await driver.getWindowState({ pid: app.pid });
  await driver.setValue({ element_token: elements.find(({ role }) => role === 'slider').element_token, value: 90 });
  await expect(driver.click({ pid: app.pid, x, y, snapshot_id })).rejects.toMatchObject(refusal('element_changed'));
  await drain(app);
  expect(app.journal.state().slider).toBe(90);
});

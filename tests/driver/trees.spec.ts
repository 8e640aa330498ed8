import { mock } from 'node:test';
import { expect } from 'deskwright';
import { App } from '#native/atspi/app';
import { test } from '../support/direct';
import { launchFixture } from '../support/fixture-apps';

for (const command of ['gtk3-widget-factory', 'gnome-calculator']) {
  test(`the bulk reading of ${command} equals a plain walk`, async ({ desktop, driver }) => {
    const { pid } = await desktop.launch(command);
    const read = async () => {
      const { elements, truncated } = await driver.getWindowState({
        pid,
        include_screenshot: false,
        budget_ms: 10_000,
      });
      expect(truncated).toBe(false);
      // GTK adds and shows separators for a while after the window is there, which may be between two readings.
      return elements
        .filter(({ role }) => role !== 'separator')
        .map(({ native_role, label, depth }) => `${depth} ${native_role} ${label}`);
    };
    const first = await read();
    const bulk = await read();
    const items = mock.method(App.prototype, 'items', async () => []);
    const plain = await read().finally(() => items.mock.restore());
    expect(plain.length).toBeGreaterThan(90);
    expect(bulk).toEqual(plain);
    expect(first).toEqual(plain);
  });
}

test('a walk over its budget gives what it has read, marked', async ({ desktop, driver }) => {
  const { pid } = await launchFixture(desktop, 'qt');
  const read = (budget) => driver.getWindowState({ pid, include_screenshot: false, ...budget });
  const whole = await read({ budget_ms: 10_000 });
  expect(whole.truncated).toBe(false);
  const few = await read({ max_elements: 10 });
  expect(few).toMatchObject({ truncated: true, truncated_by: 'nodes', elements: { length: 10 } });
  const shallow = await read({ max_depth: 1 });
  expect(shallow.truncated_by).toBe('depth');
  expect(Math.max(...shallow.elements.map(({ depth }) => depth))).toBe(1);
  const hasty = await read({ budget_ms: 0 });
  expect(hasty.truncated_by).toBe('time');
  expect(hasty.elements.length).toBeLessThan(whole.elements.length);
});

test('label, text and value stay apart, and a password is not read', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await app.getByLabel('Name').fill('Ada');
  await app.getByLabel('Password').fill('hunter2');
  await app.getByLabel('Volume').setValue(25);
  await app.window().move(50, 60);
  const state = await driver.getWindowState({ pid: app.pid });
  const find = (role, label) => state.elements.find((element) => element.role === role && element.label === label);
  const { x, y, width, height } = app.journal.state().layout['text-field'];
  expect(find('textbox', 'Name')).toMatchObject({ text: 'Ada', frame: { x: x + 50, y: y + 60, width, height } });
  expect(find('slider', 'Volume')).toMatchObject({ value: 25, min: 0, max: 100 });
  expect(find('textbox', 'Password')).toMatchObject({ password: true });
  expect(find('textbox', 'Password').text).toBeUndefined();
  await expect(app.getByLabel('Password').inputValue()).rejects.toThrow(/never read/);
});

test('nothing is hidden in a frozen app, and another app goes on working', async ({ desktop, driver }) => {
  const [frozen, other] = [await launchFixture(desktop, 'gtk3'), await launchFixture(desktop, 'qt')];
  await expect(frozen.getByText('No such text')).toBeHidden();
  process.kill(frozen.pid, 'SIGSTOP');
  const waits = Promise.all([
    expect(expect(frozen.getByText('No such text')).toBeHidden({ timeout: 1500 })).rejects.toThrow(
      /app_not_responding/,
    ),
    expect(driver.click({ pid: frozen.pid, x: 5, y: 5, timeout_ms: 1500 })).rejects.toMatchObject({
      code: 'app_not_responding',
      sent: false,
    }),
  ]);
  await other.getByRole('button', { name: 'OK', exact: true }).click();
  await expect(other.journal).toHaveState({ ok_clicks: 1 });
  await waits;
  const answer = await driver.verifyState({
    pid: frozen.pid,
    expect: [{ element: { selector: { role: 'alert' }, exists: false } }],
    timeout_ms: 0,
  });
  expect(answer).toMatchObject({ status: 'unknown', satisfied: false });
});

test('nothing is hidden in an app that crashed or has no tree; all is in one that exited cleanly', async ({
  desktop,
}) => {
  const crashing = await launchFixture(desktop, 'gtk3');
  process.kill(crashing.pid, 'SIGKILL');
  await expect(expect(crashing.getByRole('button')).toHaveCount(0)).rejects.toThrow(/app_exited.*SIGKILL/);
  await expect(expect(crashing.window()).toBeHidden()).rejects.toThrow(/app_exited/);

  const treeless = await desktop.launch('xev');
  await expect(expect(treeless.getByRole('button')).toBeHidden({ timeout: 200 })).rejects.toThrow(
    /has no accessibility tree/,
  );

  const quitting = await launchFixture(desktop, 'qt');
  await quitting.window().close();
  expect(await quitting.waitForExit()).toEqual({ code: 0, signal: null });
  await expect(quitting.getByRole('button')).toHaveCount(0);
  await expect(quitting.getByRole('button').first().click()).rejects.toMatchObject({ code: 'app_exited' });
});

test('verify_state waits, and tells satisfied from unsatisfied and unknown', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk4');
  const verify = async (element, timeout_ms = 0) =>
    (await driver.verifyState({ pid: app.pid, expect: [{ element }], timeout_ms })).status;
  const waiting = verify({ selector: { role: 'textbox', label_contains: 'Name' }, value_equals: 'Ada' }, 10_000);
  await app.getByLabel('Name').fill('Ada');
  expect(await waiting).toBe('satisfied');
  expect(await verify({ selector: { label_contains: 'Disabled action' }, enabled: true })).toBe('unsatisfied');
  expect(await verify({ selector: { role: 'button' }, enabled: true })).toBe('unknown');
  expect(await verify({ selector: { role: 'textbox', label_contains: 'Password' }, value_equals: '' })).toBe('unknown');
});

test('a Qt app that is the first on its desktop has its menu found', async ({ desktop }) => {
  const app = await desktop.launch('featherpad');
  expect(await app.getByRole('menuitem', { name: 'File', exact: true }).isVisible()).toBe(true);
});

test('Chromium behind a script shows its page, or the error names the missing switch', async ({ desktop }) => {
  const launch = (switches) =>
    desktop.launch('sh', {
      args: [
        '-c',
        `chromium --no-sandbox --no-first-run --disable-background-networking --user-data-dir="$(mktemp -d)" ${switches} '--app=data:text/html,<button>Go</button>'`,
      ],
    });
  await expect((await launch('--force-renderer-accessibility')).getByRole('button', { name: 'Go' })).toBeVisible({
    timeout: 15_000,
  });
  // Chromium sometimes publishes the page all the same, once it is asked. Either way the button is never taken to be absent.
  const without = await launch('--disable-renderer-accessibility');
  await expect(expect(without.getByRole('button', { name: 'Go' })).toBeHidden({ timeout: 1000 })).rejects.toThrow(
    /Received: visible|--force-renderer-accessibility/,
  );
});

test('a GTK 4 stack shows its page after all were visited, and a nameless menu button opens', async ({ desktop }) => {
  const app = await desktop.launch('gtk4-widget-factory');
  const boxes = app.getByRole('checkbox', { name: 'checkbutton' });
  for (const [name, count] of [
    ['Page 2', 0],
    ['Page 3', 0],
    ['Page 1', 6],
  ]) {
    await app.getByRole('tab', { name, exact: true }).click();
    await expect(boxes).toHaveCount(count);
  }
  await app.menu('About Widget Factory');
  await expect(app.window({ title: /^About/ })).toBeVisible();
});

test(
  'pages through an unsorted virtual list whose rows share a button, and skips no row',
  { tag: '@full' },
  async ({ desktop }) => {
    const app = await desktop.launch('gtk4-demo');
    for (const name of ['Error States', 'Spin Buttons', 'Expander']) {
      await app.getByRole('listitem', { name, exact: true }).click();
      await expect(app.window()).toHaveTitle(name);
    }
  },
);

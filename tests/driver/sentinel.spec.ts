import { expect, test } from 'deskwright';
import { launchFixture } from '../support/fixture-apps';
import { person } from '../support/person';

const oraclesOf = (guarded) =>
  guarded.then(
    () => [],
    ({ violations }) => [...new Set(violations.map(({ oracle }) => oracle))],
  );

const disturbances = {
  pointer: ({ desktop }) => person(desktop, 'mousemove', 5, 5, 'mousemove', 'restore'),
  input: ({ desktop }) => person(desktop, 'key', 'x'),
  focus: async ({ desktop, app }) => {
    const sentinel = (await person(desktop, 'getactivewindow')).trim();
    await person(desktop, 'windowfocus', '--sync', app.window().id, 'windowfocus', '--sync', sentinel);
  },
  active_window: ({ app }) => app.getByRole('button', { name: 'OK', exact: true }).click({ delivery: 'foreground' }),
  stacking: ({ desktop, app }) => person(desktop, 'windowraise', app.window().id, 'getactivewindow'),
  heartbeat: async ({ sentinel }) => process.kill(sentinel.pid, 'SIGSTOP'),
};

for (const [oracle, disturb] of Object.entries(disturbances)) {
  test(`the ${oracle} oracle catches what it is there for, even for a moment`, async ({ desktop, sentinel }) => {
    const app = await launchFixture(desktop, 'gtk3');
    await desktop.launch('xev');
    expect(await oraclesOf(sentinel.guard(() => disturb({ desktop, app, sentinel })))).toContain(oracle);
  });
}

test("auto goes in the background under a guard, and the guard gives the body's result or error", async ({
  desktop,
  driver,
  sentinel,
}) => {
  const app = await launchFixture(desktop, 'gtk3');
  const click = () => driver.click({ pid: app.pid, x: 5, y: 300 });
  expect(await sentinel.guard(click)).toMatchObject({ delivery: 'background' });
  await expect(sentinel.guard(() => Promise.reject(new Error('mine')))).rejects.toThrow(/^mine$/);
  expect(await click()).toMatchObject({ delivery: 'foreground' });
});

test('says so when an app activates a new window of its own', async ({ desktop, sentinel }) => {
  const guarded = sentinel.guard(async () => {
    const app = await launchFixture(desktop, 'gtk3');
    await app.window().activate();
  });
  await expect(guarded).rejects.toThrow(/a new window that its app activated/);
});

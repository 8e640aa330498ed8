import { expect, test } from 'deskwright';

test.use({ appLaunch: 'gnome-calculator' });

async function addSevenAndFive(app) {
  for (const name of ['7', '+', '5', '=']) await app.getByRole('button', { name, exact: true }).click();
  await expect(app.getByRole('textbox').first()).toHaveText('12');
}

test('adds with real clicks in a window that has been moved', async ({ app }) => {
  await app.window().move(613, 87);
  expect(await app.window().bounds()).toMatchObject({ x: 613, y: 87 });
  await addSevenAndFive(app);
});

test('adds in a maximised window', async ({ app }) => {
  await app.window().maximize();
  await addSevenAndFive(app);
});

test.describe('with a compositor', () => {
  test.use({ compositor: true });

  test('adds in a window that draws its own shadow', async ({ app }) => {
    await app.window().move(301, 45);
    await addSevenAndFive(app);
  });
});

test('opens the preferences from its popover menu', async ({ app }) => {
  await app.getByRole('button', { name: 'Primary menu' }).click();
  await app.getByRole('menuitem', { name: 'Preferences' }).click();
  await expect(app.window({ title: 'Preferences' })).toBeVisible();
});

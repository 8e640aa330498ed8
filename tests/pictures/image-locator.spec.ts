import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { launchFixture } from '../support/fixture-apps';
import { decode } from '../support/pictures';
import { cut, encode, gemsOf, launchBoard } from './support';

test('an image is clicked, hovered, dragged, counted and waited for', async ({ desktop }, testInfo) => {
  const app = await launchBoard(desktop);
  const gems = await gemsOf(app);
  writeFileSync(testInfo.outputPath('sapphire.png'), gems.sapphire);
  const [rubies, sapphire] = [app.getByImage(gems.ruby), app.window().getByImage(testInfo.outputPath('sapphire.png'))];

  const { x, y } = await app.window().bounds();
  expect(await sapphire.boundingBox()).toEqual({ x: x + 260, y: y + 20, width: 31, height: 31 });
  await expect(rubies).toHaveCount(3);
  await expect(rubies.or(app.getByImage(gems.sapphire))).toHaveCount(4);
  await expect(rubies.and(rubies.last())).toHaveCount(1);
  await expect(rubies.click()).rejects.toThrow(/strict mode violation.* 3 elements:\n.*img at \(\d+, \d+\)/);
  await sapphire.click();
  await expect(app.journal).toHaveState({ pressed: 'sapphire', released: 'sapphire' });
  await rubies.nth(1).hover();
  await expect(app.journal).toHaveState({ hovered: 'ruby 1' });
  await rubies.last().dblclick();
  await expect(app.journal).toHaveState({ doubled: 'ruby 2' });
  await rubies.first().dragTo(sapphire);
  await expect(app.journal).toHaveState({ pressed: 'ruby 0', released: 'sapphire' });

  const emerald = decode(gems.emerald);
  await expect(app.getByImage(gems.emerald)).toHaveCount(1);
  for (let at = 0; at < emerald.data.length; at += 4) if (emerald.data[at] === 255) emerald.data[at + 3] = 0;
  await expect(app.getByImage(encode(emerald)), 'transparent parts match any background').toHaveCount(2);

  for (const verb of [() => sapphire.fill('x'), () => sapphire.press('a'), () => sapphire.invoke()])
    await expect(verb()).rejects.toThrow(/found by its pixels, so only the pointer/);
  for (const read of [
    () => sapphire.isEnabled(),
    () => sapphire.textContent(),
    () => sapphire.check(),
    () => sapphire.ariaSnapshot(),
    () => expect(sapphire).not.toBeFocused(),
  ])
    await expect(read()).rejects.toThrow(/found by its pixels/);
  await expect(app.getByImage('no-such.png').click()).rejects.toThrow(/no-such\.png cannot be read/);
  await expect(app.getByImage(readFileSync(__filename)).count()).rejects.toThrow(/is not a PNG/);

  await app.keyboard.press('h');
  await expect(sapphire).toBeHidden();
});

test('a token of an image is refused once its pixels have changed', async ({ desktop, driver }) => {
  const app = await launchBoard(desktop);
  const { sapphire } = await gemsOf(app);
  const selector = [{ by: 'image', data: sapphire.toString('base64') }];
  const { elements } = await driver.find_elements({ pid: app.pid, selector });
  await app.keyboard.press('h');
  await app.getByImage(sapphire).waitFor({ state: 'hidden' });
  const { structuredContent } = await driver.call('click', { element_token: elements[0].element_token });
  expect(structuredContent).toMatchObject({ code: 'element_changed', sent: false });
  expect(app.journal.state().pressed).toBeUndefined();
});

test('the last pixels of a minimised window or a frozen app prove nothing', async ({ desktop }) => {
  const app = await launchBoard(desktop);
  const sapphire = app.getByImage((await gemsOf(app)).sapphire);
  process.kill(app.pid, 'SIGSTOP');
  await expect(expect(sapphire).toBeVisible({ timeout: 100 })).rejects.toThrow(/app_not_responding/);
  process.kill(app.pid, 'SIGCONT');
  await app.window().minimize();
  await expect(expect(sapphire).toBeVisible({ timeout: 100 })).rejects.toThrow(/minimised/);
  await expect(expect(sapphire).toBeHidden({ timeout: 100 })).rejects.toThrow(/minimised/);
});

test('a covered window is searched and clicked', async ({ desktop, sentinel }) => {
  const app = await launchBoard(desktop);
  const sapphire = app.getByImage((await gemsOf(app)).sapphire);
  await sentinel.guard(async () => {
    await sapphire.click();
    await expect(app.journal).toHaveState({ released: 'sapphire' });
    await app.keyboard.press('h');
    await expect(sapphire).toBeHidden();
  });
});

for (const toolkit of ['electron', 'chromium', 'gtk3', 'gtk4', 'qt']) {
  test(`${toolkit} goes on painting under a cover`, { tag: '@full' }, async ({ desktop, sentinel }) => {
    const app = await launchFixture(desktop, toolkit);
    await sentinel.guard(async () => {
      const field = app.getByRole('textbox', { name: 'Name', exact: true });
      await field.fill('Hidden harbour');
      await expect(field.getByScreenText('Hidden harbour')).toBeVisible();
      await field.fill('Open water');
      await expect(field.getByScreenText('Open water')).toBeVisible();
      await expect(field.getByScreenText('Hidden harbour')).toBeHidden();
    });
  });
}

test('inside a locator, only that element is searched', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const target = app.getByRole('button', { name: 'Click target' });
  const picture = await target.screenshot();
  await expect(app.getByRole('button', { name: 'Insert' }).getByImage(picture)).toHaveCount(0);
  await expect(app.getByRole('button').filter({ has: app.getByImage(picture) })).toHaveText('Click target');
  await target.getByImage(picture).click();
  await expect(app.journal).toHaveState({ last_action: 'left_click' });
});

test('xcalc, which has no tree, is worked by its pictures', async ({ desktop }) => {
  const app = await desktop.launch('xcalc');
  await expect(app.getByRole('button').click({ timeout: 300 })).rejects.toThrow(
    /no accessibility tree.*getByImage\(\) or getByScreenText\(\)/,
  );
  const key = (text) => app.getByScreenText(text, { exact: true });
  const [window, box] = [await app.window().bounds(), await key('SUM').boundingBox()];
  const sum = encode(cut(await app.window().screenshot(), { ...box, x: box.x - window.x, y: box.y - window.y }));
  await key('7').click();
  await app.getByImage(sum).click();
  await key('RCL').click();
  await key('STO').hover();
  // The display shows what was added to the memory, beside the key of that digit.
  await expect(key('7')).toHaveCount(2);
  await key('AC').click();
  await expect(key('7')).toHaveCount(1);
});

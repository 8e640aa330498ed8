import { readFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { descendantsOf } from '#native/linux/procfs';
import { eventsOf, lane, launchFixture, middleOf, toolkits } from '../support/fixture-apps';
import { keymapOf, lockGroup, locksOf, person } from '../support/person';

const ascii = String.fromCodePoint(...Array.from({ length: 95 }, (_, index) => 32 + index));
const foreign = 'àÀéÉçÇ Spaß øØ Привет żółw 日本語 😀 e\u0301';
const han = (count) => String.fromCodePoint(...Array.from({ length: count }, (_, index) => 0x4e00 + index * 7));

async function focusField(desktop, toolkit, ...options) {
  const app = await launchFixture(desktop, toolkit, ...options);
  await app.window().mouse.click(...middleOf(app, 'text-field'));
  return app;
}

async function expectToType(app, text) {
  const before = app.journal.state().text ?? '';
  await app.keyboard.type(text);
  await expect(app.journal).toHaveState({ text: before + text }, { timeout: 20_000 });
}

for (const toolkit of toolkits) {
  test.describe(toolkit, lane(toolkit), () => {
    test('types all of ASCII, and text outside the layout', async ({ desktop }) => {
      const app = await focusField(desktop, toolkit);
      const keymap = await keymapOf(desktop);
      await expectToType(app, ascii);
      await expectToType(app, foreign);
      await expectToType(app, han(60));
      expect(await keymapOf(desktop)).toBe(keymap);
    });

    test('types the same with Caps Lock and Num Lock on, and leaves them on', async ({ desktop }) => {
      const app = await focusField(desktop, toolkit);
      await person(desktop, 'key', 'Caps_Lock', 'Num_Lock');
      await expectToType(app, 'aB1éÉ');
      expect(await locksOf(desktop)).toMatchObject({ caps: true, num: true });
    });

    test('presses named keys and chords, and holds a key for its whole hold', async ({ desktop }) => {
      const app = await focusField(desktop, toolkit);
      for (const key of ['Enter', 'Return', 'NumpadEnter']) await app.keyboard.press(key);
      await app.keyboard.press('Control+Shift+K');
      await expect(app.journal).toHaveState({ submits: 3, hotkeys: 1, keys_down: [] });

      await app.keyboard.down('Shift');
      await expect(app.journal).toHaveState({ keys_down: ['Shift'] });
      await app.keyboard.press('KeyA');
      await app.keyboard.up('Shift');
      await expect(app.journal).toHaveState({ text: 'A', keys_down: [] });

      const pressed = app.keyboard.press('F5', { delay: 400 });
      await expect(app.journal).toHaveState({ keys_down: ['F5'] });
      await pressed;
      await expect(app.journal).toHaveState({ released_key: 'F5' });
    });

    for (const layout of ['de', 'fr', 'us(intl)']) {
      test.describe(() => {
        test.use({ keyboardLayout: layout });

        test(
          `types under ${layout}, dead keys too, as the very first keys`,
          { tag: layout === 'de' ? [] : '@full' },
          async ({ desktop }) => {
            const app = await focusField(desktop, toolkit);
            await expectToType(app, `a\`e^o~^ zyäß€${ascii}`);
          },
        );
      });
    }

    test.describe(() => {
      test.use({ keyboardLayout: 'us,ru' });

      test('types with the second of two layouts active, and leaves it active', async ({ desktop }) => {
        const app = await focusField(desktop, toolkit);
        await lockGroup(desktop, 1);
        await expectToType(app, 'Привет, World.');
        await app.keyboard.press('Control+Shift+K');
        await expect(app.journal).toHaveState({ hotkeys: 1 });
        expect(await locksOf(desktop)).toMatchObject({ group: 1 });
      });
    });
  });
}

test('types 300 distinct characters into a page with a slow key handler', { tag: '@full' }, async ({ desktop }) => {
  test.slow();
  const app = await focusField(desktop, 'electron', '--key-delay=30');
  const keymap = await keymapOf(desktop);
  await desktop.clipboard.write('untouched');
  await expectToType(app, han(300));
  expect(await keymapOf(desktop)).toBe(keymap);
  expect(await desktop.clipboard.read()).toBe('untouched');
});

test('keeps borrowed keys for an app that pauses for 3 s', async ({ desktop }) => {
  await expectToType(await focusField(desktop, 'gtk3', '--pause-on-key=3000'), 'Привет');
});

test('after a longer pause, restores the keymap, says that the text is unconfirmed, and replays nothing', async ({
  desktop,
  driver,
}) => {
  const app = await focusField(desktop, 'tk', '--pause-on-key=6500');
  const keymap = await keymapOf(desktop);
  const answer = await driver.call('type_text', { pid: app.pid, text: 'aПb' });
  expect(answer).toMatchObject({
    isError: true,
    structuredContent: { code: 'text_unconfirmed', sent: true, effect: 'unverifiable' },
  });
  expect(await keymapOf(desktop)).toBe(keymap);

  await app.keyboard.type('ж');
  await expect(app.journal).toHaveState({ text: /^aП?bж$/ });
  expect(eventsOf(app, 'key_down').filter(({ last_key }) => last_key === 'a')).toHaveLength(1);
});

test('refuses text outside the layout for an app that cannot acknowledge it, before the first key', async ({
  desktop,
  driver,
}) => {
  const app = await desktop.launch('xev', { args: ['-event', 'keyboard'] });
  await expect(driver.typeText({ pid: app.pid, text: 'abЖ' })).rejects.toMatchObject({
    code: 'unsupported',
    sent: false,
  });
  await app.keyboard.type('z');
  await expect.poll(() => app.stdout()).toContain('KeyRelease');
  expect(app.stdout().match(/keysym 0x\w+, \w+/g)).toEqual(['keysym 0x7a, z', 'keysym 0x7a, z']);
});

test(
  'a key does not overtake the click before it while a WebKit page is busy',
  { tag: '@full' },
  async ({ desktop }) => {
    const app = await launchFixture(desktop, 'webkit');
    const page = descendantsOf(app.pid).find(({ pid }) =>
      readFileSync(`/proc/${pid}/comm`, 'utf8').startsWith('WebKitWeb'),
    );
    process.kill(page.pid, 'SIGSTOP');
    await app.window().mouse.click(...middleOf(app, 'text-field'));
    setTimeout(() => process.kill(page.pid, 'SIGCONT'), 200);
    await app.keyboard.press('Enter');
    await expect(app.journal).toHaveState({ submits: 1 });
  },
);

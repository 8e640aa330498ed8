import { readFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { drain, eventsOf, lane, launchFixture, middleOf, toolkits, toolkitsWithTree } from '../support/fixture-apps';

for (const toolkit of toolkitsWithTree) {
  test.describe(toolkit, lane(toolkit), () => {
    test('fills fields, replacing their text and leaving the focus there', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const name = app.getByLabel('Name');
      await name.fill('old');
      await name.fill('new ');
      await name.pressSequentially('✓');
      await expect(app.journal).toHaveState({ text: 'new ✓' });
      await expect(name).toBeFocused();

      await app.getByLabel('Notes').fill('beside');
      await expect(app.journal).toHaveState({ notes: 'beside' });
      await name.pressSequentially('!');
      await name.press('Enter');
      await expect(app.journal).toHaveState({ submitted: 'new ✓!', submits: 1 });
      await name.clear();
      await expect(app.journal).toHaveState({ text: '' });

      await app.getByRole('textbox', { name: 'Editor' }).fill('one\n\ttwo\n');
      await app.keyboard.press('Control+S');
      await expect(app.journal).toHaveState({ saves: 1 });
      expect(readFileSync(`${desktop.home}/fixture-editor.txt`, 'utf8')).toBe('one\n\ttwo\n');
    });

    test("runs the app's handlers for a spin button, a slider, a checkbox and a radio button", async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.getByLabel('Quantity').fill('4');
      await expect(app.journal).toHaveState({ spin: 4 });
      await app.getByRole('slider', { name: 'Volume' }).setValue(37);
      await expect(app.journal).toHaveState({ slider: 37 });
      await expect(app.getByRole('slider', { name: 'Volume' })).toHaveValue('37');
      await expect(app.getByRole('slider', { name: 'Volume' }).setValue(101)).rejects.toMatchObject({
        code: 'invalid_arguments',
        sent: false,
      });

      const box = app.getByRole('checkbox', { name: 'Subscribe' });
      await box.check();
      await box.check();
      await box.uncheck();
      await app.getByLabel('Large').check();
      await expect(app.journal).toHaveState({ radio: 'Large' });
      expect(eventsOf(app, 'checkbox').map(({ checked }) => checked)).toEqual([true, false]);
    });

    test('chooses option 150 of 200, and no neighbour', async ({ desktop, driver }) => {
      const app = await launchFixture(desktop, toolkit);
      const combo = app.getByRole('combobox', { name: 'Choice' });
      expect(await combo.selectOption('Option 150')).toEqual(['Option 150']);
      await expect(app.journal).toHaveState({ combo: 'Option 150', combo_changes: 1 });
      await expect(combo).toHaveValue('Option 150');
      await combo.selectOption({ index: 2 });
      await expect(app.journal).toHaveState({ combo: 'Option 3', combo_changes: 2 });

      const { elements } = await driver.findElements({ pid: app.pid, role: 'combobox' });
      const refusal = driver.selectOption({ element_token: elements[0].element_token, label: 'Option 0' });
      await expect(refusal).rejects.toMatchObject({
        code: 'option_not_found',
        sent: false,
        message: expect.stringContaining('"Option 2"'),
      });
      // With a popup left open, this key would not reach the window.
      await drain(app);
      expect(app.journal.state().combo_changes).toBe(2);
    });

    test('selects text, so that typing replaces it', async ({ desktop, driver }) => {
      const app = await launchFixture(desktop, toolkit);
      const name = app.getByLabel('Name');
      await name.fill('a big dog');
      const { elements } = await driver.findElements({ pid: app.pid, role: 'textbox', name: 'Name' });
      await driver.selectText({ element_token: elements[0].element_token, text: 'big' });
      await app.keyboard.type('wee');
      await expect(app.journal).toHaveState({ text: 'a wee dog' });
      await name.selectText();
      await app.keyboard.type('cat');
      await expect(app.journal).toHaveState({ text: 'cat' });
    });

    test('presses a key on a button without clicking it, and invokes one without the pointer', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.getByRole('button', { name: 'OK', exact: true }).press('Space');
      await expect(app.journal).toHaveState({ ok_clicks: 1 });
      // Tk has no accessibility actions.
      if (toolkit === 'tk') return;
      await app.window().minimize();
      await app.getByRole('button', { name: 'Click target' }).invoke();
      await expect(app.journal).toHaveState({ activations: 1 });
      expect(eventsOf(app, 'hover')).toEqual([]);
    });
  });
}

for (const toolkit of toolkits) {
  test(
    `${toolkit} pastes 1 MB of Unicode and copies it back`,
    { tag: /gtk3|qt/.test(toolkit) ? [] : '@full' },
    async ({ desktop }) => {
      test.slow();
      const app = await launchFixture(desktop, toolkit);
      // Tk 8.6 copies in pieces of 4,000 bytes, and sends an emoji that falls across two of them as invalid UTF-8.
      const sign = toolkit === 'tk' ? '✓✓' : '😀';
      const text = Array.from({ length: 20_000 }, (_, line) => `${line} żółw Привет 日本語 ${sign} the quick fox`).join(
        '\n',
      );
      expect(Buffer.byteLength(text)).toBeGreaterThan(1_000_000);
      await desktop.clipboard.write(text);
      await app.window().mouse.click(...middleOf(app, 'editor'));
      await app.keyboard.press('Control+v');
      await expect(app.journal).toHaveState({ editor_length: Array.from(text).length }, { timeout: 60_000 });

      await desktop.clipboard.write('');
      await app.keyboard.press('Control+a', { timeout: 60_000 });
      await app.keyboard.press('Control+c', { timeout: 60_000 });
      await expect.poll(async () => (await desktop.clipboard.read()) === text, { timeout: 30_000 }).toBe(true);
    },
  );
}

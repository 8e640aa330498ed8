import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { desktopOptions } from '#src/contract/desktop';
import { startDesktop } from '#src/desktop/index';
import { launchFixture, middleOf } from '../support/fixture-apps';

const output = (desktop, command, ...args) =>
  execFileSync(command, args, { env: desktop.env, encoding: 'utf8' }).trim();

async function addSevenAndFive(desktop, result = '12') {
  const app = await desktop.launch('gnome-calculator');
  await app.window().move(213, 87);
  for (const name of ['7', '+', '5', '=']) await app.getByRole('button', { name, exact: true }).click();
  await expect(app.getByRole('textbox').first()).toHaveText(result);
}

test.describe('at scale 2', () => {
  test.use({ desktopScale: 2 });

  for (const toolkit of ['gtk3', 'gtk4', 'qt', 'electron', 'webkit', 'tk']) {
    test(
      `${toolkit} gives physical pixels, and takes clicks`,
      { tag: toolkit === 'qt' ? [] : '@full' },
      async ({ desktop }) => {
        const app = await launchFixture(desktop, toolkit);
        await app.window().move(301, 77);
        const target = app.getByRole('button', { name: 'Click target' });
        const box = await target.boundingBox();
        const { x, y } = await app.window().bounds();
        const [across, down] = middleOf(app, 'click-target');
        expect(Math.hypot(box.x + box.width / 2 - x - across, box.y + box.height / 2 - y - down)).toBeLessThan(3);
        // At scale 1 it is from 22 to 34 pixels high.
        expect(box.height).toBeGreaterThan(40);
        expect(box.height).toBeLessThan(72);
        await expect(app.getByRole('button', { name: 'Covered action' }).click({ timeout: 100 })).rejects.toThrow(
          /element_obscured/,
        );
        await target.click({ position: { x: box.width - 6, y: box.height - 6 } });
        await app.getByLabel('Name').fill('big');
        await app.getByRole('combobox').selectOption('Option 3');
        await app.getByRole('button', { name: 'Far button' }).click();
        await expect(app.journal).toHaveState({ activations: 1, text: 'big', combo: 'Option 3', far_clicks: 1 });

        await app.window().mouse.click(...middleOf(app, 'canvas'), { button: 'right' });
        await app.getByRole('menuitem', { name: 'Context two' }).click();
        await expect(app.journal).toHaveState({ menu: 'Context two' });
        if (toolkit === 'webkit') return;
        await app.menu('File', 'More', 'Deep item');
        await expect(app.journal).toHaveState({ menu: 'Deep item' });
      },
    );
  }

  test('the calculator adds', ({ desktop }) => addSevenAndFive(desktop));
});

test.describe('in German', () => {
  test.use({ desktopLocale: 'de-DE', timezoneId: 'Asia/Kolkata' });

  test('programs have its formats, and the time zone', ({ desktop }) => {
    expect(output(desktop, 'date', '--date=@0', '+%A %H:%M')).toBe('Donnerstag 05:30');
  });

  test('the calculator adds', { tag: '@full' }, ({ desktop }) => addSevenAndFive(desktop));
});

test.describe('in Arabic', { tag: '@full' }, () => {
  test.use({ desktopLocale: 'ar_EG.UTF-8' });

  test('the calculator adds', ({ desktop }) => addSevenAndFive(desktop));

  for (const toolkit of ['gtk3', 'qt', 'electron']) {
    test(`${toolkit} takes clicks by role`, async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.getByRole('button', { name: 'Click target' }).click();
      await app.getByLabel('Name').fill('مرحبا');
      await app.getByLabel('Notes').fill('x');
      await app.getByRole('combobox').selectOption('Option 3');
      await app.getByRole('button', { name: 'Far button' }).click();
      await expect(app.journal).toHaveState({ activations: 1, text: 'مرحبا', combo: 'Option 3', far_clicks: 1 });
    });
  }

  test('text matches whatever its direction marks and normal form', async ({ desktop }) => {
    const script = `${desktop.home}/marks.tcl`;
    writeFileSync(
      script,
      'pack [button .b -text "\u200f\u0627\u0654\u0647\u0644\u0627\u200e" -command {puts pressed}]',
    );
    const app = await desktop.launch('wish', { args: [script] });
    await app.getByRole('button', { name: '\u0623\u0647\u0644\u0627', exact: true }).click();
    await expect.poll(() => app.stdout()).toBe('pressed\n');
  });
});

test('refuses a locale, a time zone and a scale that cannot be had', async () => {
  const start = async (options) => startDesktop(desktopOptions.parse(options));
  await expect(start({ desktopLocale: 'xx-YY' })).rejects.toThrow(/locale xx_YY\.UTF-8.*package locales/);
  for (const timezoneId of ['Mars/Olympus', 'Europe', 'leapseconds', ''])
    await expect(start({ timezoneId })).rejects.toThrow(/Unknown timezoneId/);
  await expect(start({ desktopScale: 1.5 })).rejects.toThrow(/expected 1, 2 or 3/);
});

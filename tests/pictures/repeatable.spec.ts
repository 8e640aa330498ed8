import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'deskwright';
import { testOptions } from '#src/runner/options';
import { Rig } from '#src/runner/rig';
import { electronPath } from '../../fixtures/electron/install.js';
import { launchFixture } from '../support/fixture-apps';
import { checkout } from '../support/inner-run';

/** Longer than a whole blink of any toolkit's caret. */
const watchMs = 1500;

/** The different pictures of a window with a focused field, over time, on a new desktop. */
async function picturesOf(toolkit, ms) {
  const rig = await Rig.start(testOptions.parse({ actionTimeout: 15_000 }));
  try {
    const app = await (toolkit === 'electron'
      ? rig.desktop.launchElectron({ executablePath: electronPath(), args: [join(checkout, 'fixtures/electron')] })
      : launchFixture(rig.desktop, toolkit));
    const field = app.getByRole('textbox', { name: 'Name', exact: true });
    await field.fill('Still life');
    await expect(field).toBeFocused();
    await expect(field.getByScreenText('Still life')).toBeVisible();
    const seen = new Set();
    // Time is what is being tested.
    for (const end = Date.now() + ms; Date.now() < end; await delay(100))
      seen.add(
        createHash('sha1')
          .update(await app.window().screenshot())
          .digest('hex'),
      );
    return [...seen];
  } finally {
    await rig.stop();
  }
}

for (const toolkit of ['gtk3', 'gtk4', 'qt', 'chromium', 'electron']) {
  test(
    `${toolkit} looks the same over time, and on a desktop of a caller with other settings`,
    toolkit === 'qt' ? {} : { tag: '@full' },
    async ({}, testInfo) => {
      const first = await picturesOf(toolkit, watchMs);
      expect(first).toHaveLength(1);

      const jagged = '<match target="font"><edit name="antialias"><bool>false</bool></edit></match>';
      const other = {
        FONTCONFIG_FILE: testInfo.outputPath('fonts.conf'),
        GTK_THEME: 'HighContrast',
        QT_STYLE_OVERRIDE: 'Windows',
      };
      writeFileSync(other.FONTCONFIG_FILE, `<fontconfig><dir>/usr/share/fonts</dir>${jagged}</fontconfig>`);
      const { env } = process;
      process.env = { ...env, ...other };
      expect(await picturesOf(toolkit, 100).finally(() => (process.env = env))).toEqual(first);
    },
  );
}

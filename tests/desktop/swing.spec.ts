import { join } from 'node:path';
import { expect, test } from 'deskwright';

for (const desktopScale of [1, 2])
  for (const java of ['java', '/usr/lib/jvm/temurin-25-jdk-amd64/bin/java']) {
    test.describe(() => {
      test.use({ desktopScale });

      test(
        `works a Swing app through the Java bridge at scale ${desktopScale} ${java}`,
        { tag: '@full' },
        async ({ desktop }) => {
          const app = await desktop.launch(java, { args: [join(__dirname, 'Form.java')] });
          await app.getByLabel('Name').fill('Ada');
          await app.getByRole('checkbox', { name: 'Loud' }).check();
          await app.getByRole('button', { name: 'Greet' }).click();
          await expect.poll(() => app.stdout()).toBe('hello Ada true\n');
        },
      );
    });
  }

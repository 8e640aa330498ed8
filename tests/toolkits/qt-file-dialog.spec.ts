import { writeFileSync } from 'node:fs';
import { mock } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'deskwright';
import { AtspiBackend } from '#native/atspi/index';
import { person } from '../support/person';
import { launchQt } from '../support/scripted-apps';

test('a Qt dialog that has just lost the focus saves to the path, not the file it offered', async ({ desktop }) => {
  writeFileSync(`${desktop.home}/old.txt`, '');
  const other = await desktop.launch('xlogo');
  const app = await launchQt(
    desktop,
    5,
    `window = QFileDialog(acceptMode=QFileDialog.AcceptSave, options=QFileDialog.DontConfirmOverwrite)
window.selectFile("${desktop.home}/old.txt"); window.fileSelected.connect(print)`,
  );
  const { tree, setText } = AtspiBackend.prototype;
  const stealing = mock.method(AtspiBackend.prototype, 'tree', async function (...args) {
    const reading = await tree.apply(this, args);
    // Each reading leaves Qt with the focus a moment ago, and without it now.
    await person(desktop, 'windowactivate', '--sync', app.window().id);
    await person(desktop, 'windowactivate', '--sync', other.window().id);
    return reading;
  });
  const setting = mock.method(AtspiBackend.prototype, 'setText', async function (...args) {
    stealing.mock.restore();
    // As on a busy machine, Qt takes in the loss between our look at the field and our text.
    await delay(200);
    return setText.apply(this, args);
  });
  await app.chooseFile(`${desktop.home}/new.txt`).finally(() => mock.restoreAll());
  expect(setting.mock.callCount()).toBe(1);
  await expect.poll(() => app.stdout()).toBe(`${desktop.home}/new.txt\n`);
});

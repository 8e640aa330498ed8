import { expect, test } from 'deskwright';
import { launchBoard } from './support';

test('text is read on light and dark backgrounds, and clicked', async ({ desktop }) => {
  const app = await launchBoard(desktop);
  const labels = ['Start new game', 'Save', 'Save as copy', 'Score: 1250 points', '7', 'OK', 'Big Billboard', 'HI'];
  for (const label of [...labels, 'Night mode', 'Delete all files', 'minimum size', 'Quit (really)']) {
    await app.getByScreenText(label, { exact: true }).click();
    await expect(app.journal).toHaveState({ released: label });
  }

  await expect(app.getByScreenText('save')).toHaveCount(2);
  await expect(app.getByScreenText('save').click()).rejects.toThrow(/strict mode violation/);
  await expect(app.window().getByScreenText(/\d+ points$/)).toHaveText('1250 points');
  const [part, whole] = await Promise.all(
    ['NEW  game', 'Start new game'].map((text) => app.getByScreenText(text).boundingBox()),
  );
  expect(part.x).toBeGreaterThan(whole.x + 25);
  expect(part.x + part.width).toBe(whole.x + whole.width);
  await expect(app.getByScreenText('Nite mode').click({ timeout: 100 })).rejects.toThrow(
    /Nearest candidates:\n {2}- text "Night mode"/,
  );
  await expect(app.getByScreenText('Save', { language: 'chr' }).count()).rejects.toThrow(/package tesseract-ocr-chr/);

  await app.keyboard.press('s');
  await app.getByScreenText('Level complete').click();
  await expect(app.journal).toHaveState({ released: 'Level complete' });
  await app.keyboard.press('h');
  await expect(app.getByScreenText('Night mode')).toBeHidden();
});

test('a missing Tesseract is named with its package', async ({ desktop }) => {
  const app = await launchBoard(desktop);
  const { PATH } = process.env;
  process.env.PATH = desktop.home;
  const hidden = expect(app.getByScreenText('anything')).toBeHidden();
  await expect(hidden.finally(() => (process.env.PATH = PATH))).rejects.toThrow(/Install the package tesseract-ocr\./);
});

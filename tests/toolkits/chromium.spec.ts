import { expect, test } from 'deskwright';
import { showPage } from '../support/page';

test('what a page holds is hidden while that page has no size', async ({ desktop }) => {
  const app = await showPage(
    desktop,
    `<iframe id="frame" width="0" height="0" srcdoc="<button>Inside</button>"></iframe>
    <button onclick="frame.width = frame.height = 200">Grow</button>`,
  );
  await expect(app.getByRole('button', { name: 'Inside', includeHidden: true })).toHaveCount(1);
  await expect(app.getByRole('button')).toHaveText(['Grow']);
  await app.getByRole('button', { name: 'Grow' }).click();
  await expect(app.getByRole('button')).toHaveText(['Inside', 'Grow']);
});

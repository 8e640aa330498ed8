import { join } from 'node:path';
import { expect, test } from 'deskwright';
import { showPage } from '../support/page';

const launchList = (desktop, toolkit, rows) =>
  desktop.launch('/usr/bin/python3', { args: [join(__dirname, '../../fixtures/lists/app.py'), toolkit, String(rows)] });

test.describe.configure({ timeout: 90_000 });

for (const toolkit of ['gtk3', 'gtk4', 'qt']) {
  test(
    `${toolkit} scrolls to row 9,000 of 10,000, and that one fires`,
    { tag: toolkit === 'gtk4' ? [] : '@full' },
    async ({ desktop }) => {
      const app = await launchList(desktop, toolkit, 10_000);
      await app.getByText('Row 9000', { exact: true }).click({ timeout: 60_000 });
      await expect(app.journal).toHaveState({ row: 9000 });
      expect(app.journal.events()).toHaveLength(1);
    },
  );
}

for (const toolkit of ['gtk3', 'qt']) {
  test(`${toolkit} has rows and cells by name and by position`, async ({ desktop }) => {
    const app = await launchList(desktop, toolkit, 100);
    const rows = app.getByRole('row');
    await expect(rows).toHaveCount(101);
    await expect(rows.first().getByRole('columnheader')).toHaveText(['Name', 'Code']);
    await expect(rows.nth(3).getByRole('cell').nth(1)).toHaveText('Code 3743');
    await rows.filter({ hasText: 'Code 9343' }).click();
    await expect(app.journal).toHaveState({ row: 77 });
  });
}

const virtualList = (count, nameOf) => `<div id="pane" role="listbox" style="height: 400px; overflow: auto">
  <div id="rows" role="none" style="height: ${count * 24}px; position: relative"></div></div><p id="log">none</p>
  <script>
    const nameOf = ${nameOf};
    (pane.onscroll = () => {
      const first = Math.max(0, Math.floor(pane.scrollTop / 24) - 3);
      const shown = Array.from({ length: Math.min(24, ${count} - first) }, (_, index) => first + index);
      rows.innerHTML = shown.map((row) => '<div role="option" style="position: absolute; top: ' + row * 24 + 'px">' + nameOf(row + 1) + '</div>').join('');
    })();
    rows.onclick = ({ target }) => (log.textContent = 'hit ' + target.textContent);
  </script>`;

test('a page scrolls to row 9,000 of its virtual list', { tag: '@full' }, async ({ desktop }) => {
  const app = await showPage(desktop, virtualList(10_000, "(row) => 'Row ' + row"));
  await app.getByRole('option', { name: 'Row 9000' }).click({ timeout: 60_000 });
  await expect(app.getByTestId('log')).toHaveText('hit Row 9000');
});

test(
  'a list in no order is paged through, and put back if it has no match',
  { tag: '@full' },
  async ({ desktop, driver }) => {
    const app = await showPage(desktop, virtualList(150, "(row) => 'Code ' + ((row * 7919) % 10007)"));
    await expect(app.getByRole('option').first()).toHaveText('Code 7919');
    const selector = [{ by: 'text', match: { text: 'Code 5000', exact: true } }];
    expect(await driver.scrollToFind({ pid: app.pid, selector, timeout_ms: 60_000 })).toMatchObject({
      found: false,
      lists: 1,
    });
    await expect(app.getByRole('option', { name: 'Code 7919' })).toBeVisible();
    await app.getByRole('option', { name: 'Code 9343' }).click({ timeout: 60_000 });
    await expect(app.getByTestId('log')).toHaveText('hit Code 9343');
  },
);

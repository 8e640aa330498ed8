import { expect, test } from 'deskwright';
import { inChromium } from '../support/browser';

test.use(inChromium);

test("Playwright's own matchers go on working on its own objects", async ({ page }) => {
  await page.setContent('<title>Web</title><p>Hello</p>');
  await expect(page).toHaveTitle('Web');
  await expect(page.getByText('Hello')).toBeVisible();
  await expect(page.getByText('Hello')).not.toHaveText('Bye');
  await expect(expect(page.getByText('Hello')).toHaveCount(2, { timeout: 100 })).rejects.toThrow(/Received: .*1/);
  await expect(expect(page.getByText('Hello')).not.toBeVisible({ timeout: 100 })).rejects.toThrow(
    /Expected: not visible/,
  );
  await expect(expect('text').toBeVisible()).rejects.toThrow(/can be only used with Locator|can only be used with/);
});

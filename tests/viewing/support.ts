import { expect } from 'deskwright';

/** Opens the live view whose address a program has printed. Gives a function from the desktop's points to the page's. */
export async function openLive(page, program) {
  const address = () => /http:\/\/127\.0\.0\.1:\d+\/\w+\//.exec(program.output())?.[0];
  await expect.poll(() => address() ?? program.output(), { timeout: 30_000, intervals: [50] }).toMatch(/^http:/);
  await page.goto(address());
  await expect(page.locator('#screen[data-desktop] canvas')).toBeVisible({ timeout: 20_000 });
  return async ({ x, y }) => {
    const canvas = page.locator('canvas');
    const box = await canvas.boundingBox();
    const scale = box.width / (await canvas.evaluate(({ width }) => width));
    return [box.x + (x + 0.5) * scale, box.y + (y + 0.5) * scale];
  };
}

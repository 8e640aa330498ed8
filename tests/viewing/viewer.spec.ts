import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'deskwright';
import { directoryIn, reported } from '../evidence/support';
import { inChromium } from '../support/browser';
import { checkout, InnerProject, test as base } from '../support/inner-run';

const markup = `<img src=x onerror="window.broken=1"></script>'"`;
const spec = `
import { cell } from 'deskwright';
const { launchFixture } = require(${JSON.stringify(join(checkout, 'dist/src/runner/cells/fixture-apps'))});
test('signs up', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await app.getByLabel('Name').fill('Ada');
  await app.getByRole('checkbox', { name: 'Subscribe' }).check();
  await app.getByRole('button', { name: 'Click target' }).click();
  await expect(app.getByLabel('Name')).toHaveValue('Grace', { timeout: 300 });
});
test(${JSON.stringify(markup)}, async ({ desktop }) => {
  const script = 'import sys, tkinter as t; r = t.Tk(); r.title(sys.argv[1]); t.Button(text=sys.argv[1], command=lambda: print(sys.argv[1], flush=True)).pack(); r.mainloop()';
  const app = await desktop.launch('/usr/bin/python3', { args: ['-c', script, ${JSON.stringify(markup)}] });
  await app.getByRole('button').click();
  await expect.poll(() => app.stdout()).toContain('img');
});
cell({ app: 'tk', action: 'left-click', targeting: 'px', delivery: 'background', expected: 'delivered' }, async ({ driver, target, journal }) => {
  await driver.click(await target('click-target'));
  await expect(journal).toHaveState({ last_action: 'left_click' });
});
`;

const test = base.extend({
  run: [
    async ({}, use) => {
      const project = new InnerProject();
      project.link();
      const { output, tests } = await project.run(spec, reported());
      expect(
        tests.map(({ status }) => status),
        output,
      ).toEqual(['failed', 'passed', 'passed']);
      await use(directoryIn(output));
      await project.dispose();
    },
    { scope: 'worker', timeout: 90_000 },
  ],
  /** Opens a copy of the run somewhere else, as a downloaded artifact is. */
  open: async ({ run, project, page }, use) => {
    const copy = project.path('an artifact #1/run-1');
    cpSync(run, copy, { recursive: true });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
    await use(async (change) => {
      change?.(copy);
      await page.goto(pathToFileURL(join(copy, 'index.html')).href);
    });
    expect(problems).toEqual([]);
  },
});
test.use({ ...inChromium, viewport: { width: 1500, height: 900 } });
test.describe.configure({ mode: 'default' });

const timelineOf = (page) => page.getByRole('listbox', { name: 'Timeline' });
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));

test('the run shows failures first, the cells as a grid, and filters', async ({ page, open }) => {
  await open();
  await expect(page.getByRole('heading')).toHaveText([/run-1: failed/, 'Failures', 'Cells', 'Journeys']);
  await expect(page.getByRole('table', { name: 'Cells' }).getByRole('row').last()).toHaveText(
    /tk.*left-click.*delivered/,
  );
  await page.keyboard.press('/');
  await page.keyboard.type('signs');
  await expect(page.getByRole('link')).toHaveText([/signs up/]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Expected: "Grace"');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('searchbox')).toHaveValue('signs');
});

test('an action shows its pictures, target, source, answer and tree, in step with the video', async ({
  page,
  open,
}) => {
  await open();
  await page.getByRole('link', { name: 'signs up' }).click();
  await timelineOf(page)
    .getByRole('option', { name: /Subscribe/ })
    .click();
  const details = page.getByRole('region', { name: 'Details' });
  await expect(details).toContainText(/inner\.spec\.ts:8.*name: 'Subscribe'.*Request.*Response.*"sent": true/s);
  const picture = page.getByRole('img', { name: /before\.png/ });
  await expect(picture).toHaveJSProperty('naturalWidth', 1280);
  await expect(page.getByRole('status', { name: 'Locator' })).toHaveText(
    "app.getByRole('checkbox', { name: 'Subscribe' })",
  );

  const tree = page.getByRole('listbox', { name: 'Accessibility tree' });
  await tree.getByRole('option', { name: /checkbox/ }).hover();
  expect(await page.locator('.outline').getAttribute('x')).toBe(await page.locator('.target').getAttribute('x'));
  await tree.getByRole('option', { name: 'button "Insert"' }).hover();
  await expect(page.getByRole('status', { name: 'Locator' })).toHaveText("app.getByRole('button', { name: 'Insert' })");
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('img', { name: /after\.png/ })).toBeVisible();

  const video = page.locator('video');
  const chosen = timelineOf(page).getByRole('option', { selected: true });
  expect(await video.evaluate(({ currentTime }) => currentTime)).toBeCloseTo(parseFloat(await chosen.innerText()), 1);
  await page.keyboard.press(' ');
  await expect(video).toHaveJSProperty('ended', true);
  await expect(chosen).not.toContainText('Subscribe');
});

test('a cell shows the journal and the sentinel, and the page follows the colour scheme', async ({ page, open }) => {
  await open();
  await page.getByRole('table').getByRole('link').click();
  await expect(timelineOf(page)).toContainText(/journal/);
  await expect(timelineOf(page)).toContainText(/sentinel/);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(background).not.toBe(light);
});

test('markup in titles, labels and output stays text', async ({ page, open }) => {
  await open();
  await page.getByRole('link', { name: markup }).click();
  await timelineOf(page).getByRole('option', { name: /Click/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText(markup);
  await expect(page.getByRole('listbox', { name: 'Accessibility tree' })).toContainText('<img src=x');
  await expect(timelineOf(page)).toContainText(markup);
  expect(await page.evaluate(() => window.broken)).toBeUndefined();
});

test('files that are gone are named', async ({ page, open }) => {
  await open((run) => filesIn(run, /before\.png$|\.mp4$|tree-\d+\.js$/).forEach((file) => rmSync(file)));
  await page.getByRole('link', { name: 'signs up' }).click();
  await expect(page.getByText(/before\.png is missing/)).toBeVisible();
  await expect(page.getByText(/tree\.json is missing/)).toBeVisible();
  await page.getByRole('tab', { name: 'Video' }).click();
  await expect(page.getByText(/recording\.mp4 is missing/)).toBeVisible();
});

test('a run that was killed opens, says so, and does not look passed', async ({ page, inner }) => {
  const source = `test('first', () => expect(1).toBe(1));
test('second', async () => { console.log('begun'); await new Promise(() => {}); });`;
  const running = inner.start(source, reported());
  await expect.poll(running.output, { timeout: 20_000 }).toContain('begun');
  process.kill(-running.pid, 'SIGKILL');
  await running.done;
  const { stdout } = await inner.deskwright(['show'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
  await page.goto(/file:\S+/.exec(stdout)[0]);
  await expect(page.getByRole('heading', { level: 1 })).toContainText('failed');
  await expect(page.getByRole('alert').first()).toContainText('This run did not end');
  await expect(page.getByRole('link')).toHaveText([/second/, /pass.*first/]);
});

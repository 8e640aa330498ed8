// Playwright starts new workers for each repeat, so the rounds are declared here, and one worker lives through them all.
import { readdirSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { drain, eventsOf, launchFixture } from '../support/fixture-apps';

const named = (app, role, name) => app.getByRole(role, { name, exact: true });

const journeys = {
  async clicks(app) {
    await named(app, 'button', 'Click target').click();
    await named(app, 'checkbox', 'Subscribe').check();
    await expect(app.journal).toHaveState({ activations: 1, checked: true });
  },
  async types(app) {
    await app.getByLabel('Name').fill('a');
    await app.getByLabel('Name').pressSequentially('B ż你\n');
    await expect(app.journal).toHaveState({ submitted: 'aB ż你', submits: 1 });
  },
  async 'follows a menu'(app, toolkit) {
    // These two hosts have no menu bar.
    const inPage = /chromium|webkit/.test(toolkit);
    if (inPage) await app.getByTestId('canvas').click({ button: 'right' });
    await app.menu(...(inPage ? ['Context two'] : ['File', 'More', 'Deep item']));
    await expect(app.journal).toHaveState({ menu_fires: 1 });
  },
  async 'scrolls to a button'(app) {
    await named(app, 'button', 'Far button').click();
    await expect(app.journal).toHaveState({ far_clicks: 1 });
  },
  async 'passes nothing false'(app) {
    const brief = { timeout: 100 };
    await expect(named(app, 'button', 'Disabled action').click(brief)).rejects.toMatchObject({ sent: false });
    await expect(named(app, 'button', 'Covered action').click(brief)).rejects.toMatchObject({ sent: false });
    await expect(expect(named(app, 'button', 'Click target')).toBeHidden(brief)).rejects.toThrow();
    await drain(app);
    expect(['forbidden', 'overlay', 'click'].flatMap((name) => eventsOf(app, name))).toEqual([]);
  },
};

/** Those that start quickly come more often. */
const toolkits = ['gtk3 qt tk gtk4 electron', 'gtk3 qt tk chromium', 'gtk3 qt tk gtk4 webkit', 'gtk3 qt tk']
  .join(' ')
  .split(' ');
const entries = Object.entries(journeys);

for (let number = 0; number < Number(process.env.SOAK_TESTS); number++) {
  const [toolkit, [title, journey]] = [toolkits[number % toolkits.length], entries[number % entries.length]];
  test(`${number + 1}: ${toolkit} ${title}`, async ({ desktop }, { annotations }) => {
    await journey(await launchFixture(desktop, toolkit), toolkit);
    const held = { megabytes: process.memoryUsage.rss() / 2 ** 20, files: readdirSync('/proc/self/fd').length };
    annotations.push({ type: 'worker', description: JSON.stringify(held) });
  });
}

// The tray and notifications, on a Qt app that prints what it hears.
'use strict';

const path = require('node:path');
const { startRig, until } = require('../stage.js');

/** `work` must make the app print `said`. */
const shell = (id, title, said, work) => ({
  id: `shell-${id}`,
  title,
  rounds: 10,
  heavy: true,
  async setUp(closing) {
    const { desktop } = await startRig(closing);
    const args = [path.join(__dirname, '../../shell/qt-tray.py'), 'Syncer'];
    const app = await desktop.launch('/usr/bin/python3', { args, waitForWindow: false });
    const item = desktop.tray.item('Syncer');
    await item.waitFor();
    async function Deskwright() {
      const { length } = app.stdout();
      await work(item, desktop);
      await until("the app's line", () => app.stdout().length > length && app.stdout().endsWith('\n'));
      return { line: app.stdout().slice(length) };
    }
    return { contenders: { Deskwright }, check: ({ line }) => line, expected: `${said}\n` };
  },
});

module.exports = [
  shell('click', 'Click a tray item', 'Trigger', (item) => item.click()),
  shell('menu', "Choose from a tray item's submenu", 'recent', (item) => item.menu('Recent', 'a b.txt')),
  shell(
    'notification',
    'Choose what sends a notification, wait for that, and click it',
    'message clicked',
    async (item, desktop) => {
      await item.menu('Sync now');
      await (await desktop.notifications.waitFor({ title: 'Synced' })).click();
    },
  ),
];

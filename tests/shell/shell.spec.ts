import { join } from 'node:path';
import { expect, test } from 'deskwright';
import { fixtureApps } from '#src/runner/cells/fixture-apps';

const headless = (desktop, command, ...args) => desktop.launch(command, { args, waitForWindow: false });
const qtTray = (desktop, name) => headless(desktop, '/usr/bin/python3', join(__dirname, 'qt-tray.py'), name);
const said = (app, text) => expect.poll(() => app.stdout(), { intervals: [20] }).toBe(text);

test("reads and works a Qt app's tray item, its menu and its message", async ({ desktop }) => {
  const app = await qtTray(desktop, 'Syncer');
  const item = desktop.tray.item('Syncer');
  await item.click();
  await item.click({ button: 'middle' });
  expect([await item.title(), await item.tooltip()]).toEqual(['Syncer', 'Syncer is idle']);
  await item.menu('Pause');
  await item.menu('Recent', 'a b.txt');
  expect(await desktop.tray.items()).toMatchObject([{ pid: app.pid, tooltip: 'Syncer is idle', status: 'Active' }]);
  expect(await item.menuItems()).toEqual([
    { label: 'Sync now...', enabled: true },
    { label: 'Pause', enabled: true, checked: true },
    { label: 'Upgrade', enabled: false },
    { label: 'Recent', enabled: true, items: [{ label: 'a b.txt', enabled: true }] },
    { label: 'Hide', enabled: true },
    { label: 'Quit', enabled: true },
  ]);

  const soon = { timeout: 100 };
  await expect(item.menu('Recent', 'c.txt', soon)).rejects.toThrow(
    /"Recent" has no menu item "c.txt". It has: "a b.txt"/,
  );
  await expect(item.menu('Upgrade', soon)).rejects.toMatchObject({ code: 'element_disabled', sent: false });
  await expect(item.menu('Recent')).rejects.toThrow(/only opens a submenu/);
  await expect(desktop.tray.item('Other').click(soon)).rejects.toThrow(/the tray has .*Syncer is idle/);

  await item.menu('Sync now…');
  const notification = await desktop.notifications.waitFor({ title: 'Synced' });
  expect(notification.body).toBe('3 files');
  await notification.click();
  await said(app, 'Trigger\nMiddleClick\npaused True\nrecent\nmessage clicked\n');
  await item.menu('Quit');
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
  await item.waitFor({ state: 'hidden' });
});

test('is strict about two items, and takes no frozen one for gone', { tag: '@full' }, async ({ desktop }) => {
  const [one, two] = [await qtTray(desktop, 'One'), await qtTray(desktop, 'Two')];
  for (const name of ['One', 'Two']) await desktop.tray.item(name).waitFor();
  await expect(desktop.tray.item().click()).rejects.toThrow(/strict mode violation.*2 items/);

  process.kill(one.pid, 'SIGSTOP');
  await expect(desktop.tray.item('One').waitFor({ state: 'hidden', timeout: 100 })).rejects.toThrow(
    /app_not_responding/,
  );
  await desktop.tray.item({ pid: two.pid }).click();
  await said(two, 'Trigger\n');
  process.kill(one.pid, 'SIGCONT');

  await desktop.tray.item('Two').menu('Hide');
  await expect.poll(() => desktop.tray.items()).toMatchObject([{ pid: one.pid }]);
});

test("works Electron's Tray and Notification", async ({ desktop }) => {
  const app = await headless(desktop, fixtureApps.electron.command()[0], join(__dirname, 'electron-tray.js'));
  const item = desktop.tray.item('Electron tray');
  await item.click();
  await item.menu('More', 'Notify');
  const notification = await desktop.notifications.waitFor({ body: 'From Electron' });
  expect(notification.title).toBe('Grüße <b>');
  await notification.click();
  await said(app, 'clicked\nnotification clicked\n');
  await item.menu('Quit');
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
});

test("gives notify-send's notifications, and tells it of an action and of a dismissal", async ({ desktop }) => {
  const { notifications } = desktop;
  const asking = await headless(
    desktop,
    'notify-send',
    '-a',
    'Mail',
    '-u',
    'critical',
    '-A',
    'yes=Reply',
    'New mail',
    'a\nb',
  );
  const mail = await notifications.waitFor({ appName: 'Mail' });
  expect(mail).toMatchObject({
    title: 'New mail',
    body: 'a\nb',
    urgency: 'critical',
    actions: [{ key: 'yes', label: 'Reply' }],
  });
  await expect(notifications.waitFor({ title: 'Old', timeout: 50 })).rejects.toThrow(/open notifications: .*New mail/);
  await expect(mail.click('Forward')).rejects.toThrow(/no action "Forward". It has: "Reply"/);
  await mail.click('Reply');
  await said(asking, 'yes\n');
  await expect(mail.click('Reply')).rejects.toThrow(/has been closed/);

  const waiting = await headless(desktop, 'notify-send', '--wait', 'Half done');
  const { id } = await notifications.waitFor();
  await headless(desktop, 'notify-send', `--replace-id=${id}`, 'Done');
  const done = await notifications.waitFor({ title: 'Done', exact: true });
  expect(await notifications.list()).toMatchObject([{ id, title: 'Done' }]);
  await done.close();
  expect(await waiting.waitForExit()).toEqual({ code: 0, signal: null });
  expect(await notifications.list()).toEqual([]);
});

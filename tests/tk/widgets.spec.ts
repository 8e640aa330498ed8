import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { test } from '../support/direct';
import { launchFixture } from '../support/fixture-apps';

const widgets = { command: 'wish', args: ['-encoding', 'utf-8', join(__dirname, 'widgets.tcl')] };
test.use({ appLaunch: widgets });

const linesOf = (app) => app.stdout().split('\n').filter(Boolean);
const said = (app, ...lines) => expect.poll(() => linesOf(app), { intervals: [20] }).toEqual(lines);
const openTab = (app, name) => app.getByRole('tab', { name }).click();

test('fills classic and themed fields under the standard bindings', async ({ app, driver }) => {
  const account = app.getByRole('group', { name: 'Account' });
  await expect(account.getByRole('text')).toHaveText(['User:', 'Secret:', 'Copies:', 'Level:', 'Zoom:', 'City:']);
  await account.getByLabel('User').fill('old');
  await account.getByLabel('User').fill('zoë😀');
  await account.getByLabel('Secret').fill('hunter2');
  await app.getByLabel('Copies').fill('12');
  await app.getByLabel('Level').setValue(7);
  await app.getByLabel('Zoom').setValue(123);
  await app.getByLabel('City').fill('Rome');
  await app.getByLabel('City').selectOption('New York');
  await app.getByRole('slider', { name: 'Fine' }).setValue(777);
  await app.getByRole('checkbox', { name: 'Agree' }).check();
  await app.getByTestId('notes').fill('a\nb');
  await app.getByTestId('notes').fill('c\nd');
  await app.getByRole('button', { name: 'Report' }).click();
  await said(app, 'copies 12', 'report zoë😀 hunter2 7 123.0 New York 777 1 c', 'd');

  const { elements } = await driver.getWindowState({ pid: app.pid });
  const secret = elements.find(({ password }) => password);
  expect(secret).toMatchObject({ role: 'textbox', label: 'Secret:' });
  expect(secret).not.toHaveProperty('text');
  await expect(app.getByLabel('Zoom').setValue(0.5)).rejects.toMatchObject({ code: 'invalid_arguments', sent: false });
});

test("takes the app's text and widget names as data, and leaves nothing in its interpreter", async ({ app }) => {
  const census = app.getByRole('button', { name: 'Census' });
  // The first press makes Tk itself load what it needs.
  for (let times = 0; times < 2; times++) await census.click();
  expect(await app.getByTestId('odd').textContent()).toBe('} [exit] $x \\ "{ é\n\0 😀');
  const field = app.getByTestId('a[exit] {');
  await field.fill('$y [exit]');
  await field.selectText();
  await expect(field).toHaveValue('$y [exit]');
  await census.click();
  await expect.poll(() => linesOf(app)).toHaveLength(3);
  expect(linesOf(app)[2]).toBe(linesOf(app)[1]);
});

test('chooses in lists, tables and trees, scrolling to what is out of view', async ({ app }) => {
  await expect(app.getByRole('listbox')).toHaveCount(0);
  await openTab(app, 'Lists');
  await expect(app.getByRole('tab', { selected: true })).toHaveText('Lists');
  await app.getByTestId('rows').selectOption('Row 9000');
  await app.getByTestId('several').selectOption(['red', 'blue']);
  await app.getByTestId('several').selectOption('blue');
  await app.getByRole('columnheader', { name: 'Name' }).click();
  const row = app.getByRole('row', { name: 'file 250' });
  await expect(row.getByRole('cell').last()).toHaveText('1750');
  await row.click();
  await expect(app.getByRole('treeitem', { name: 'Pear' })).toBeHidden();
  await app.getByRole('treeitem', { name: 'Fruit', expanded: false }).dblclick();
  await app.getByRole('treeitem', { name: 'Pear' }).click();
  await said(
    app,
    'row Row 9000',
    'colours 0',
    'colours 0 2',
    'colours 2',
    'sort name',
    'table f250',
    'tree fruit',
    'tree pear',
  );
});

test('scrolls a canvas by its scroll bar', async ({ app }) => {
  await openTab(app, 'Long');
  await app.getByRole('button', { name: 'Deep' }).click();
  await app.getByText('Drawn').click();
  await said(app, 'deep', 'drawn');
  await expect(app.getByRole('button', { name: 'Spare' })).toBeHidden();
});

test("works the menu bar and Tk's own dialogs", async ({ app, desktop }) => {
  const item = (name) => app.getByRole('menuitem', { name });
  await item('File').click();
  await expect(item('Print')).toBeDisabled();
  await app.getByRole('menuitemcheckbox', { name: 'Wrap', checked: false }).click();

  await item('Help').click();
  await item('Ask').click();
  await expect(app.getByRole('dialog', { name: 'Question' })).toContainText('Really?');
  await expect(app.getByLabel('User').fill('x', { timeout: 200 })).rejects.toThrow(/modal dialog "Question"/);
  await app.getByRole('button', { name: 'No' }).click();

  writeFileSync(`${desktop.home}/a note.txt`, '');
  await item('File').click();
  await item('Open').click();
  await app.getByRole('dialog').getByText('a note.txt').click();
  await expect(app.getByRole('dialog').getByRole('textbox')).toHaveValue(/a note\.txt/);
  await app.getByRole('button', { name: 'Open' }).click();
  await said(app, 'wrap 1', 'answer no', `open ${desktop.home}/a note.txt`);
});

test('tells two instances apart, and a frozen one holds up neither the other nor itself later', async ({
  app,
  desktop,
}) => {
  const second = await desktop.launch(widgets.command, { args: widgets.args });
  await second.getByLabel('User').fill('second');
  await expect(app.getByLabel('User')).toHaveValue('');

  process.kill(app.pid, 'SIGSTOP');
  await expect(expect(app.getByText('Nothing')).toBeHidden({ timeout: 100 })).rejects.toThrow(/app_not_responding/);
  await expect(second.getByLabel('User')).toHaveValue('second');
  process.kill(app.pid, 'SIGCONT');
  await expect(app.getByText('Nothing')).toBeHidden();
});

test("does not take another toolkit's app for a killed Tk app whose ids it was given", async ({
  app,
  desktop,
  driver,
}) => {
  const { id } = app.window();
  process.kill(app.pid, 'SIGKILL');
  await expect.poll(async () => (await driver.listWindows()).windows).toEqual([]);
  const heir = await launchFixture(desktop, 'gtk3');
  expect(heir.window().id >> 21).toBe(id >> 21);
  await expect(heir.getByRole('button', { name: 'Click target' })).toBeVisible();
});

test('says that an app without send has no tree', async ({ desktop }) => {
  writeFileSync(`${desktop.home}/deaf.tcl`, 'rename send {}; pack [button .b -text Go]');
  const app = await desktop.launch('wish', { args: [`${desktop.home}/deaf.tcl`] });
  await expect(expect(app.getByRole('button')).toBeHidden({ timeout: 100 })).rejects.toThrow(
    /without its send command/,
  );
});

test('wakes waiters when the app paints, which is all that Tk does on a change', async ({ desktop, rig }) => {
  const script = `${desktop.home}/ticks.tcl`;
  writeFileSync(
    script,
    'set n 0; pack [label .l -width 9 -textvariable n]; proc tick {} { incr ::n; after 10 tick }; tick',
  );
  const app = await desktop.launch('wish', { args: [script] });
  await expect(app.getByText(/^\d+$/)).toBeVisible();
  const { changes } = rig.host.backend;
  const before = changes.count;
  await expect.poll(() => changes.count - before, { intervals: [50] }).toBeGreaterThan(25);
});

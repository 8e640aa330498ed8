import { mock } from 'node:test';
import { expect, test } from 'deskwright';
import { Bus } from '#native/atspi/bus';
import { launchGtk } from '../support/scripted-apps';

test('a GTK 3 notebook has tabs only while it shows them', async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    3,
    `content, toggle = Gtk.Notebook(show_tabs=False), Gtk.Button(label="Toggle")
content.append_page(toggle, Gtk.Label(label="First")); content.append_page(Gtk.Label(label="Other"), Gtk.Label(label="Second"))
toggle.connect("clicked", lambda _: content.set_show_tabs(not content.get_show_tabs()))`,
  );
  for (const tabs of [[], ['First', 'Second'], []]) {
    await expect(app.getByRole('button', { name: 'Toggle' })).toBeVisible();
    await expect(app.getByRole('tab')).toHaveText(tabs);
    await app.getByRole('button', { name: 'Toggle' }).click();
  }
});

for (const version of [3, 4]) {
  test(`the text of a GTK ${version} status bar is its message`, async ({ desktop }) => {
    const app = await launchGtk(desktop, version, 'content = Gtk.Statusbar(); content.push(0, "Saved 3 files")');
    await expect(app.getByText('Saved 3 files')).toBeVisible();
  });
}

test("chooses in libadwaita's combo row, whose value is its choice alone", async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    4,
    `gi.require_version("Adw", "1"); from gi.repository import Adw
Adw.init(); content = Gtk.ListBox()
row = Adw.ComboRow(title="Theme", subtitle="Of all windows", model=Gtk.StringList.new(["Light", "Dark", "Auto"]))
row.connect("notify::selected", lambda *_: print(row.get_selected())); content.append(row)`,
  );
  const theme = app.getByRole('combobox', { name: 'Theme' });
  await expect(theme).toHaveValue('Light');
  await theme.selectOption('Auto');
  await expect(theme).toHaveValue('Auto');
  expect(app.stdout()).toBe('2\n');
});

test('says what to do about a GTK 4 combo box that lists no options, and closes it', async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    4,
    `content = Gtk.ComboBoxText(valign=Gtk.Align.START); content.append_text("One"); content.append_text("Two")
content.connect("notify::popup-shown", lambda *_: print(content.props.popup_shown))`,
  );
  await expect(app.getByRole('combobox').selectOption('Two')).rejects.toMatchObject({
    sent: false,
    message: expect.stringContaining('getByScreenText'),
  });
  expect(app.stdout()).toBe('True\nFalse\n');
});

test('a menu is found past a button whose popover has no items', async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    4,
    `content, menu, actions, action = Gtk.Box(valign=Gtk.Align.START), Gio.Menu(), Gio.SimpleActionGroup(), Gio.SimpleAction(name="go")
action.connect("activate", lambda *_: print("went")); actions.add_action(action); window.insert_action_group("win", actions); menu.append("Go", "win.go")
content.append(Gtk.MenuButton(popover=Gtk.Popover(child=Gtk.Entry()))); content.append(Gtk.MenuButton(menu_model=menu))`,
  );
  await app.menu('Go');
  await expect.poll(() => app.stdout()).toBe('went\n');
});

test("GTK 3's toggle cells are check boxes, alone and beside a text, also out of view", async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    3,
    `gi.require_version("Atk", "1.0"); from gi.repository import Atk
store, alone, beside = Gtk.ListStore(bool, bool, str), Gtk.TreeViewColumn(), Gtk.TreeViewColumn()
for row in range(60): store.append([False, False, f"Row {row}"])
def toggled(_, row, index): store[row][index] = not store[row][index]; print(row, index)
view = Gtk.TreeView(model=store, headers_visible=False)
for index, column in enumerate((alone, beside)):
    box = Gtk.CellRendererToggle(); box.connect("toggled", toggled, index); column.pack_start(box, False); column.add_attribute(box, "active", index); view.append_column(column)
text = Gtk.CellRendererText(); beside.pack_start(text, True); beside.add_attribute(text, "text", 2)
content = Gtk.ScrolledWindow(child=view); content.get_accessible().set_role(Atk.Role.DIRECTORY_PANE)`,
  );
  const boxes = app.getByRole('row').filter({ hasText: 'Row 50' }).getByRole('checkbox');
  await expect(boxes).toHaveCount(2);
  for (const box of await boxes.all()) await box.check();
  expect(app.stdout()).toBe('50 0\n50 1\n');
});

test("GTK 3's popover is closed after a box in it has been chosen", async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    3,
    `content, menu, actions = Gtk.Box(valign=Gtk.Align.START), Gio.Menu(), Gio.SimpleActionGroup()
action = Gio.SimpleAction.new_stateful("wrap", None, GLib.Variant("b", False)); action.connect("notify::state", lambda *_: print("wrap"))
actions.add_action(action); window.insert_action_group("win", actions); menu.append("Wrap", "win.wrap")
save = Gtk.Button(label="Save"); save.connect("clicked", lambda _: print("save"))
content.add(save); content.add(Gtk.MenuButton(label="Menu", menu_model=menu))`,
  );
  await app.menu('Wrap');
  await app.getByRole('button', { name: 'Save' }).click();
  await expect.poll(() => app.stdout()).toBe('wrap\nsave\n');
});

test('scrolls to an item of a GTK 4 grid, which keeps the places of those that it has left', async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    4,
    `factory = Gtk.SignalListItemFactory()
factory.connect("setup", lambda _, item: item.set_child(Gtk.Label(width_request=140, height_request=100)))
factory.connect("bind", lambda _, item: item.get_child().set_label(item.get_item().get_string()))
names = Gtk.NoSelection(model=Gtk.StringList.new([f"Item {number}" for number in range(150)]))
grid = Gtk.GridView(model=names, factory=factory, single_click_activate=True); grid.connect("activate", lambda _, number: print(number))
content = Gtk.ScrolledWindow(child=grid)`,
  );
  await app.getByText('Item 110', { exact: true }).click();
  await expect.poll(() => app.stdout()).toBe('110\n');
  await expect(app.getByText('Item 1', { exact: true })).toBeHidden();
});

test('the text of a field that has turned into a password field is not asked for again', async ({
  desktop,
  driver,
}) => {
  const app = await launchGtk(
    desktop,
    3,
    `content = Gtk.Entry(text="plain"); content.connect("activate", lambda _: (content.set_visibility(False), print("hidden")))`,
  );
  const read = async () =>
    (await driver.getWindowState({ pid: app.pid })).elements.find(({ role }) => role === 'textbox');
  expect(await read()).toMatchObject({ text: 'plain' });
  await app.getByRole('textbox').press('Enter');
  await expect.poll(() => app.stdout()).toBe('hidden\n');
  const calls = mock.method(Bus.prototype, 'call');
  expect(await read().finally(() => calls.mock.restore())).toMatchObject({ password: true });
  const asked = calls.mock.calls.map(({ arguments: [{ member }] }) => member);
  expect(asked).toContain('GetItems');
  expect(asked).not.toContain('GetText');
});

test('what a GTK 4 revealer has faded out is hidden, and what is only disabled is not', async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    4,
    `content, toggle, lone = Gtk.Box(), Gtk.Button(label="Toggle"), Gtk.Box()
notice = Gtk.Revealer(transition_type=Gtk.RevealerTransitionType.CROSSFADE, child=Gtk.Button(label="Undo"))
toggle.connect("clicked", lambda _: notice.set_reveal_child(not notice.get_reveal_child()))
lone.append(Gtk.Button(label="Off", sensitive=False))
for each in (toggle, lone, notice): content.append(each)`,
  );
  for (const more of [[], ['Undo'], []]) {
    await expect(app.getByRole('button', { name: /^(Toggle|Off|Undo)$/ })).toHaveText(['Toggle', 'Off', ...more]);
    await app.getByRole('button', { name: 'Toggle' }).click();
  }
});

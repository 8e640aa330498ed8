import { expect, test } from 'deskwright';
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

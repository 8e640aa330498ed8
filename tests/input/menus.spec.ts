import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { drain, eventsOf, launchFixture, middleOf } from '../support/fixture-apps';

for (const toolkit of ['gtk3', 'gtk4', 'qt', 'tk', 'electron']) {
  test.describe(toolkit, () => {
    test('follows a menu path, and for one that does not exist lists the items and closes the menus', async ({
      desktop,
    }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.menu('&File', 'more', 'Deep item…');
      await expect(app.journal).toHaveState({ menu: 'Deep item', menu_fires: 1 });
      await expect(app.menu('File', 'More', 'Shallow item')).rejects.toMatchObject({
        code: 'option_not_found',
        sent: false,
        message: expect.stringContaining('It has: "Deep item"'),
      });
      await expect(app.getByRole('menuitem', { name: 'Quit' })).toBeHidden();
      await drain(app);
      expect(eventsOf(app, 'menu')).toHaveLength(1);
    });

    test('saves through the real dialog', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      await app.window().mouse.click(...middleOf(app, 'editor'));
      await app.keyboard.type('kept');
      const file = `${desktop.home}/né w.txt`;
      await app.menu('File', 'Save As...');
      await expect(app.chooseFile(`${desktop.home}/none/a.txt`)).rejects.toThrow(/folder .*none does not exist/);
      await app.chooseFile(file);
      await expect(app.journal).toHaveState({ saved_path: file });
      expect(readFileSync(file, 'utf8')).toBe('kept');
    });

    test('opens through the real dialog', async ({ desktop }) => {
      const app = await launchFixture(desktop, toolkit);
      const file = `${desktop.home}/a.txt`;
      for (const each of [file, `${file}.bak`]) writeFileSync(each, 'there');
      await app.menu('File', 'Open');
      await app.chooseFile(file);
      await expect(app.journal).toHaveState({ opened_path: file });
    });
  });
}

const folderDialogs = {
  'GTK 3': `import gi; gi.require_version("Gtk", "3.0"); from gi.repository import Gtk
d = Gtk.FileChooserDialog(action=Gtk.FileChooserAction.SELECT_FOLDER); d.add_buttons("Cancel", -6, "Select", -3); d.set_default_response(-3)
print(d.run(), d.get_filename())`,
  'GTK 4': `import gi; gi.require_version("Gtk", "4.0"); from gi.repository import GLib, Gtk
loop = GLib.MainLoop(); d = Gtk.FileChooserDialog(action=Gtk.FileChooserAction.SELECT_FOLDER); d.add_buttons("Cancel", -6, "Select", -3); d.set_default_response(-3)
d.connect("response", lambda _, answer: (print(answer, d.get_file().get_path()), loop.quit())); d.present(); loop.run()`,
  Qt: `from PyQt6.QtWidgets import QApplication, QFileDialog
app = QApplication([]); print(-3, QFileDialog.getExistingDirectory())`,
  Tk: `import tkinter, tkinter.filedialog
tkinter.Tk(); print(-3, tkinter.filedialog.askdirectory())`,
};

for (const [toolkit, script] of Object.entries(folderDialogs)) {
  test(`chooses a folder in ${toolkit}`, async ({ desktop }) => {
    const app = await desktop.launch('/usr/bin/python3', { args: ['-c', script] });
    await app.chooseFile(`${desktop.home}/.config`);
    await app.waitForExit();
    expect(app.stdout()).toBe(`-3 ${desktop.home}/.config\n`);
  });
}

test("Qt's dialog never sees a part of the path, which it might keep as the choice", async ({ desktop }) => {
  const script = `from PyQt6.QtWidgets import QApplication, QFileDialog, QLineEdit
app = QApplication([]); d = QFileDialog(); d.setOption(d.Option.DontUseNativeDialog); d.setAcceptMode(d.AcceptMode.AcceptSave)
d.findChild(QLineEdit).textChanged.connect(print); d.exec(); print(*d.selectedFiles())`;
  const app = await desktop.launch('/usr/bin/python3', { args: ['-c', script] });
  const file = `${desktop.home}/new.txt`;
  await app.chooseFile(file);
  await app.waitForExit();
  expect(app.stdout()).toBe(`${file}\n${file}\n`);
});

for (const editor of ['mousepad', 'featherpad']) {
  test(`${editor} has the keyboard again after a wrong path, and one menu leads from another`, async ({ desktop }) => {
    const app = await desktop.launch(editor);
    await expect(app.menu('Edit', 'Nothing')).rejects.toMatchObject({ code: 'option_not_found' });
    await app.keyboard.type('123');
    await expect(app.getByRole('textbox').first()).toHaveValue('123');
    await app.getByRole('menuitem', { name: 'File', exact: true }).click();
    await expect(app.getByRole('menuitem', { name: 'Quit' })).toBeVisible();
    await app.menu('Help', 'About');
    await expect(app.window({ title: 'About' })).toBeVisible();
  });
}

test('finds an item behind a menu button', async ({ desktop }) => {
  const app = await desktop.launch('gnome-calculator');
  await expect(app.menu('Preference')).rejects.toThrow(/It has: .*"Preferences"/);
  await app.menu('Preferences');
  await expect(app.window({ title: 'Preferences' })).toBeVisible();
});

test('says so when the dialog does not take the file', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'qt');
  await app.menu('File', 'Open');
  await expect(app.chooseFile(`${desktop.home}/none.txt`)).rejects.toThrow(/did not accept .*File not found/);
});

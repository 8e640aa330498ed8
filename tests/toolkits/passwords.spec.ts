import { expect } from 'deskwright';
import { test } from '../support/direct';
import { launchGtk, launchQt } from '../support/scripted-apps';

/** Gives the function that tells what evidence would be handed of the calls so far. */
function record({ context }) {
  const calls = [];
  context.session.listen({ afterCall: (call) => calls.push([call.tool, call.arguments, call.structuredContent]) });
  return () => JSON.stringify(calls);
}

test('a password that is typed into a field in a GTK 3 ListBox is not put on record', async ({ desktop, rig }) => {
  const app = await launchGtk(
    desktop,
    3,
    `content, field = Gtk.ListBox(), Gtk.Entry(visibility=False); content.add(field); GLib.idle_add(field.grab_focus)
field.connect("activate", lambda _: print(field.get_text()))`,
  );
  await expect(app.getByRole('listitem').getByRole('textbox')).toBeFocused();
  const recorded = record(rig);
  await app.keyboard.type('hunter2\n');
  await expect.poll(() => app.stdout()).toBe('hunter2\n');
  expect(recorded()).toContain('type_text');
  expect(recorded()).not.toContain('hunter2');
});

for (const [hiding, ways] of [
  ['Gtk.Entry(visibility=False)', ['filled', 'aimed', 'blind']],
  ['Adw.PasswordEntryRow(title="Password")', ['filled', 'blind']],
]) {
  test(`${hiding} of GTK 4 is a password field, however it gets its text`, async ({ desktop, rig }) => {
    const app = await launchGtk(
      desktop,
      4,
      `gi.require_version("Adw", "1"); from gi.repository import Adw
Adw.init(); content, user, field = Gtk.ListBox(), Gtk.Entry(), ${hiding}
field.get_delegate().connect("activate", lambda _: (print(field.get_text()), field.set_text("")))
content.append(user); content.append(field)`,
    );
    const [user, field] = [app.getByRole('textbox').first(), app.getByRole('textbox').last()];
    const recorded = record(rig);
    const enter = {
      filled: (text) => field.fill(text),
      aimed: (text) => field.pressSequentially(text),
      blind: (text) => app.keyboard.type(text),
    };
    for (const way of ways) {
      const password = `${way}-7`;
      await enter[way](password);
      await expect(field.inputValue()).rejects.toThrow('password field');
      await app.ariaSnapshot();
      await app.keyboard.press('Enter');
      await expect.poll(() => app.stdout()).toContain(`${password}\n`);
      expect(recorded()).not.toContain(password);
      expect(rig.context.secrets.values).toContain(password);
    }
    await user.fill('***');
    await expect(user).toHaveValue('***');
    await user.clear();
    await user.pressSequentially('ada');
    expect(recorded()).toContain('"value":"***"');
    expect(recorded()).toContain('"text":"ada"');
  });
}

for (const version of [5, 6]) {
  test(
    `a password that is typed into a cell of a Qt ${version} table is not put on record`,
    { tag: '@full' },
    async ({ desktop, rig }) => {
      const app = await launchQt(
        desktop,
        version,
        `window, user, field = QTableWidget(1, 2), QLineEdit(), QLineEdit(); field.setEchoMode(QLineEdit.EchoMode.Password)
window.setCellWidget(0, 0, user); window.setCellWidget(0, 1, field); window.resize(300, 100)
field.returnPressed.connect(lambda: (print(user.text(), field.text()), field.clear()))`,
      );
      await app.getByRole('cell').first().click();
      const recorded = record(rig);
      await app.keyboard.type('ada');
      await app.keyboard.type('m\thunter2\n');
      await app.keyboard.type('swordfish\n');
      await expect.poll(() => app.stdout()).toBe('adam hunter2\nadam swordfish\n');
      expect(recorded()).toContain('"text":"ada"');
      expect(recorded()).not.toMatch(/hunter2|swordfish/);
    },
  );
}

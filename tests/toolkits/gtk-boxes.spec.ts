import { expect, test } from 'deskwright';
import { launchGtk } from '../support/scripted-apps';

const controls = `def controls():
    box, button = Gtk.Box(), Gtk.Button(label="Go")
    button.connect("clicked", lambda _: print("went"))
    (getattr(box, "append", None) or box.add)(button)
    return box
`;
const factory = `factory, model = Gtk.SignalListItemFactory(), Gtk.NoSelection(model=Gtk.StringList.new(["a"]))
factory.connect("setup", lambda _, item: item.set_child(controls()))
`;

for (const [version, widget, body] of [
  [3, 'ListBox', 'content = Gtk.ListBox(); content.add(controls())'],
  [3, 'FlowBox', 'content = Gtk.FlowBox(); content.add(controls())'],
  [4, 'FlowBox', 'content = Gtk.FlowBox(); content.append(controls())'],
  [4, 'GridView', `${factory}content = Gtk.GridView(model=model, factory=factory)`],
  [
    4,
    'ColumnView',
    `${factory}content = Gtk.ColumnView(model=model); content.append_column(Gtk.ColumnViewColumn(factory=factory))`,
  ],
]) {
  test(`a control in a ${widget} of GTK ${version} is found by its role`, async ({ desktop }) => {
    const app = await launchGtk(desktop, version, controls + body);
    await expect(app.getByRole('button')).toHaveCount(1);
    await app.getByRole('button', { name: 'Go' }).click();
    await expect.poll(() => app.stdout()).toBe('went\n');
  });
}

test('the rows of a GTK 3 ListBox count when they are scrolled away, and never when filtered out', async ({
  desktop,
}) => {
  const app = await launchGtk(
    desktop,
    3,
    `rows = Gtk.ListBox(); content = Gtk.ScrolledWindow(child=rows)
def on_click(button):
    print(button.get_label()); rows.set_filter_func(lambda row: row.get_index() != 20)
for number in range(40):
    button = Gtk.Button(label=f"Row {number}"); button.connect("clicked", on_click); rows.add(button)`,
  );
  await expect(app.getByRole('button')).toHaveCount(40);
  await app.getByRole('button', { name: 'Row 39' }).click();
  await expect.poll(() => app.stdout()).toBe('Row 39\n');
  await expect(app.getByRole('button', { name: 'Row 20' })).toBeHidden();
  await expect(app.getByRole('button', { name: 'Row 39' })).toBeVisible();
});

test('a GTK 3 button is clicked 40,000 pixels down its pane', { tag: '@full' }, async ({ desktop }) => {
  const app = await launchGtk(
    desktop,
    3,
    `${controls}column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL); content = Gtk.ScrolledWindow(child=column)
for _ in range(40): column.add(Gtk.Label(height_request=1000))
column.add(controls())`,
  );
  await app.getByRole('button', { name: 'Go' }).click({ timeout: 10_000 });
  await expect.poll(() => app.stdout()).toBe('went\n');
});

test('what a closed GTK 3 expander holds is hidden', { tag: '@full' }, async ({ desktop }) => {
  const app = await desktop.launch('gtk3-demo', { args: ['--run=font_features'] });
  const expander = app.getByRole('button', { name: 'Kerning' });
  for (const count of [0, 2, 0]) {
    await expect(expander).toBeVisible();
    await expect(app.getByRole('checkbox')).toHaveCount(count);
    await expander.click({ position: { x: 8, y: 8 } });
  }
});

test(
  'a key reaches a control in a GTK 4 ListBox, and the editor on the way gets none',
  { tag: '@full' },
  async ({ desktop }) => {
    const app = await launchGtk(
      desktop,
      4,
      `${controls}content, editor = Gtk.Box(), Gtk.TextView(hexpand=True)
editor.get_buffer().connect("changed", lambda _: print("edited"))
for child in [Gtk.Switch(), editor, controls()]: rows = Gtk.ListBox(); rows.append(child); content.append(rows)`,
    );
    await app.getByRole('button', { name: 'Go' }).press('Space');
    await expect.poll(() => app.stdout()).toBe('went\n');
  },
);

import { writeFileSync } from 'node:fs';
import { mock } from 'node:test';
import { queryObjects } from 'node:v8';
import { expect, test } from 'deskwright';
import { App } from '#native/atspi/app';
import { Bus } from '#native/atspi/bus';
import { Node } from '#native/atspi/node';
import { TkNode } from '#native/tk/node';
import { showPage } from '../support/page';
import { launchGtk } from '../support/scripted-apps';

test.afterEach(() => mock.restoreAll());

test('a search by role in a large page finds what a reading of the whole tree finds', async ({ desktop }) => {
  const rows = Array.from(
    { length: 600 },
    (_, row) => `<tr><td>${row}<td>${row % 100 ? 'x' : `<button>Edit <b>${row}</b></button>`}`,
  );
  const more = '<button hidden>No</button><div role="switch" aria-checked="true">On</div><a href="#">Link</a>';
  const app = await showPage(
    desktop,
    `<h1>Top</h1><table>${rows.join('')}</table>${more}<button disabled>Last</button>`,
  );
  await expect(app.getByRole('cell')).toHaveCount(1200);
  mock.method(App.prototype, 'items', () => Promise.reject(new Error('the whole tree was read')));
  await expect(app.getByRole('button')).toHaveText([
    ...[0, 100, 200, 300, 400, 500].map((row) => `Edit ${row}`),
    'Last',
  ]);
  await expect(app.getByRole('switch').or(app.getByRole('link'))).toHaveText(['On', 'Link']);
  await expect(app.getByRole('slider')).toHaveCount(0);
  await app.getByRole('button', { name: 'Edit 500' }).click();
  await expect(app.getByRole('button', { name: 'Edit 500' })).toBeFocused();
});

const manyRows = `content, rows, stack = Gtk.Box(orientation=Gtk.Orientation.VERTICAL), Gtk.Box(orientation=Gtk.Orientation.VERTICAL), Gtk.Stack()
def box(*children):
    made = Gtk.Box()
    for child in children: made.append(child)
    return made
for row in range(200):
    rows.append(box(*(Gtk.Label(label=str(cell)) for cell in range(4)), box(Gtk.Button(label=f"Edit {row}")), Gtk.Revealer(child=Gtk.Label())))
field, label, turn = Gtk.Entry(), Gtk.Label.new_with_mnemonic("_Surname"), Gtk.Button(label="Turn")
label.set_mnemonic_widget(field)
for name in ["One", "Two"]: stack.add_named(box(box(Gtk.Button(label=f"Page {name}"))), name)
late = Gtk.Revealer(child=box(Gtk.Button(label="Revealed")))
turn.connect("clicked", lambda _: (stack.set_visible_child_name("Two"), late.set_reveal_child(True), rows.append(box(box(Gtk.Button(label="Added")))), print("turned")))
for child in [label, box(field), box(turn), stack, late, box(Gtk.Button.new_with_mnemonic("Stra_ße öffnen")),
    box(Gtk.Button(child=box(Gtk.Label(label="In"), Gtk.Label(label="parts")))),
    box(Gtk.MenuButton(label="Wrapped", popover=Gtk.Popover())), box(Gtk.CheckButton(label="Agree")),
    Gtk.ScrolledWindow(child=rows, vexpand=True)]: content.append(child)`;

test(
  'a search in a large GTK 4 window measures little, and finds what a reading of the whole tree finds',
  { tag: '@full' },
  async ({ desktop }) => {
    const app = await launchGtk(desktop, 4, manyRows);
    await expect(app.getByRole('button', { name: 'Edit' })).toHaveCount(200, { timeout: 30_000 });
    const calls = mock.method(Bus.prototype, 'call');
    const measuredFor = async (locator) => {
      calls.mock.resetCalls();
      const count = await locator.count();
      return { count, sizes: calls.mock.calls.filter(({ arguments: [{ member }] }) => member === 'GetExtents').length };
    };
    const compare = async (counts) => {
      const controls = app.getByRole('button').or(app.getByRole('textbox')).or(app.getByRole('checkbox'));
      // A label is no control, so this is a reading of the whole tree.
      const whole = await controls.or(app.getByRole('text', { name: 'none such' })).count();
      expect(await controls.count()).toBe(whole);
      for (const [name, count] of Object.entries(counts)) {
        const measured = await measuredFor(app.getByRole('button', { name }));
        expect({ name, count: measured.count }).toEqual({ name, count });
        expect(measured.sizes).toBeLessThan(700);
      }
    };
    await compare({ 'dit 199': 1, 'STRAßE Ö': 1, 'n par': 1, wrapped: 1, 'Page One': 1, 'Page Two': 0, Revealed: 0 });
    await expect(app.getByRole('checkbox', { name: 'Agree' })).toBeVisible();
    await expect(app.getByRole('textbox', { name: 'Surname' })).toBeVisible();
    await app.getByRole('button', { name: 'Turn' }).click();
    await expect(app.getByRole('button', { name: 'Added' })).toBeVisible();
    await compare({ 'Page One': 0, 'Page Two': 1, Revealed: 1 });
    expect(app.stdout()).toBe('turned\n');
  },
);

const manyButtons = {
  'GTK 3': [
    Node,
    (desktop) =>
      launchGtk(
        desktop,
        3,
        `content = Gtk.Grid()
for number in range(200):
    button = Gtk.Button(label=f"B{number}"); button.connect("clicked", lambda it: print(it.get_label())); content.attach(button, number % 15, number // 15, 1, 1)`,
      ),
  ],
  Tk: [
    TkNode,
    (desktop) => {
      const script = `fconfigure stdout -buffering line
for {set n 0} {$n < 200} {incr n} { grid [button .b$n -text B$n -command "puts B$n"] -row [expr {$n / 15}] -column [expr {$n % 15}] }`;
      writeFileSync(`${desktop.home}/many.tcl`, script);
      return desktop.launch('wish', { args: [`${desktop.home}/many.tcl`] });
    },
  ],
};

for (const [toolkit, [nodeClass, launch]] of Object.entries(manyButtons)) {
  test(
    `${toolkit}: the tokens of earlier queries stay usable, and keep no whole tree in memory`,
    { tag: '@full' },
    async ({ desktop, driver }) => {
      const app = await launch(desktop);
      await expect(app.getByRole('button')).toHaveCount(200);
      const find = async (name) => (await driver.findElements({ pid: app.pid, role: 'button', name })).elements[0];
      const { element_token } = await find('B0');
      const nodes = queryObjects(nodeClass);
      for (let number = 101; number <= 120; number++) await find(`B${number}`);
      expect(queryObjects(nodeClass) - nodes).toBeLessThan(400);
      await driver.click({ element_token });
      await expect.poll(() => app.stdout()).toBe('B0\n');
    },
  );
}

import { readlinkSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { encode, Splitter } from '#native/wayland/wire';
import { drain, eventsOf, launchFixture } from '../support/fixture-apps';
import { runOn } from '../support/person';
import { decode } from '../support/pictures';

test.use({ desktopKind: 'wayland' });

const han = String.fromCodePoint(...Array.from({ length: 120 }, (_, index) => 0x4e00 + index * 7));

for (const toolkit of ['gtk3', 'gtk4', 'qt', 'electron', 'tk']) {
  test(`${toolkit} takes any text and the clipboard${toolkit === 'tk' ? '' : ', a choice and menus'}`, async ({
    desktop,
  }) => {
    const app = await launchFixture(desktop, toolkit);
    const shells = (await runOn(desktop, 'swaymsg', '-t', 'get_tree')).match(/(?<="shell": ")\w+/g);
    expect(shells).toEqual([toolkit === 'tk' ? 'xwayland' : 'xdg_shell']);
    await app.window().move(40, 60);
    // Tk copies an emoji as two halves.
    const text = `aB1 <é> ${han} ${toolkit === 'tk' ? '' : '😀'}.`;
    await app.keyboard.press('CapsLock');
    await app.getByLabel('Name').pressSequentially(text);
    await expect(app.journal).toHaveState({ text });
    await app.keyboard.press('CapsLock');
    // Sway 1.7 may take the focus back from a popup of Tk's, which then closes.
    if (toolkit !== 'tk') {
      await app.getByRole('combobox').selectOption('Option 7');
      await app.menu('File', 'More', 'Deep item');
      await expect(app.journal).toHaveState({ combo: 'Option 7', combo_changes: 1, menu: 'Deep item', menu_fires: 1 });
    }

    await app.getByLabel('Editor').click();
    await desktop.clipboard.write('żółw '.repeat(20_000));
    await app.keyboard.press('Control+v');
    await expect(app.journal).toHaveState({ editor_length: 100_000 });
    await desktop.clipboard.write('other');
    await app.getByLabel('Name').selectText();
    await app.keyboard.press('Control+c');
    await expect.poll(() => desktop.clipboard.read()).toBe(text);
  });
}

for (const toolkit of ['gtk3', 'gtk4', 'qt']) {
  test(`a click behind a modal dialog of ${toolkit} fails, and nothing fires`, async ({ desktop }) => {
    const app = await launchFixture(desktop, toolkit);
    await app.getByRole('button', { name: 'Open modal' }).click();
    await app.getByRole('button', { name: 'Confirm' }).waitFor();
    await expect(app.getByRole('button', { name: 'Click target' }).click({ timeout: 500 })).rejects.toThrow(
      /modal dialog/,
    );
    await app.getByRole('button', { name: 'Confirm' }).click();
    await expect(app.journal).toHaveState({ modal: 'confirmed' });
    expect(eventsOf(app, 'click')).toEqual([]);
  });
}

test("a covered window's picture is its own, and windows change their state", async ({ desktop }) => {
  const app = await launchFixture(desktop, 'qt');
  const window = app.window();
  const uncovered = await window.screenshot();
  const cover = await desktop.launch('xlogo', { args: ['-bg', '#2060e0', '-fg', '#2060e0', '-geometry', '1000x700'] });
  const colourOf = (png) => {
    const { data, width, height } = decode(png);
    return [...data.subarray((Math.floor(height * 0.9) * width + Math.floor(width / 4)) * 4).subarray(0, 3)];
  };
  await expect.poll(async () => colourOf(await desktop.screenshot())).toEqual([32, 96, 224]);
  expect(colourOf(await cover.window().screenshot())).toEqual([32, 96, 224]);
  expect(colourOf(await window.screenshot())).toEqual(colourOf(uncovered));
  expect(Math.min(...colourOf(uncovered)), 'light grey').toBeGreaterThan(200);

  await window.resize(1100, 700);
  await window.maximize();
  expect(await window.bounds()).toEqual({ x: 0, y: 0, width: 1280, height: 800 });
  await window.minimize();
  await expect(window).toBeHidden();
  await window.restore();
  expect(await window.bounds()).toMatchObject({ width: 1100, height: 700 });
  await drain(app);
  await window.close();
  expect(await app.waitForExit()).toEqual({ code: 0, signal: null });
});

test('a frozen app is not responding, and is not hidden', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  expect(readlinkSync(`/proc/${app.pid}/exe`)).toContain('python');
  process.kill(app.pid, 'SIGSTOP');
  await expect(app.window().mouse.click(5, 300, { timeout: 500 })).rejects.toThrow(/app_not_responding/);
  process.kill(app.pid, 'SIGCONT');
  await drain(app);
});

test('messages are cut from a stream wherever it breaks', () => {
  const stream = Buffer.concat([encode(3, 1, 'żółw', -7), encode(4, 2)]);
  for (let cut = 0; cut <= stream.length; cut++) {
    const splitter = new Splitter();
    const [first, second] = [...splitter.take(stream.subarray(0, cut)), ...splitter.take(stream.subarray(cut))];
    expect([first.object, first.opcode, first.string(), first.int(), second.object]).toEqual([3, 1, 'żółw', -7, 4]);
  }
});

test('a click that comes as soon as a window is there arrives', async ({ desktop }) => {
  const show = `import gi
gi.require_version('Gtk', '3.0')
from gi.repository import GLib, Gtk
window = Gtk.Window(default_width=200, default_height=200, child=Gtk.Button(label='Go'))
window.get_child().connect('clicked', lambda _: print('clicked', flush=True))
window.connect('focus-in-event', lambda *_: window.get_window().freeze_updates() or GLib.timeout_add(150, window.get_window().thaw_updates) and False)
window.show_all()
Gtk.main()`;
  // It holds back its next frame, which Sway waits for before it puts the window in its place.
  const app = await desktop.launch('/usr/bin/python3', { args: ['-c', show] });
  const { width, height } = await app.window().bounds();
  await app.window().mouse.click(width / 2, height / 2);
  await expect.poll(() => app.stdout()).toBe('clicked\n');
});

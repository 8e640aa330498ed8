// Ten times the work, beside the work itself; and what waiting costs.
'use strict';

const { expect } = require('deskwright');
const { atMostMs, atMostTimes } = require('../goals.js');
const { scratch, wholeTest } = require('../journey.js');
const { stage, until } = require('../stage.js');

/** `sized(size, closing)` gives the work, whose result must be true. */
const tenfold = (id, title, size, sized) => ({
  id: `scale-${id}`,
  title,
  rounds: 3,
  heavy: true,
  goal: atMostTimes(10),
  async setUp(closing) {
    const [small, large] = [await sized(size, closing), await sized(size * 10, closing)];
    return { contenders: { Deskwright: large, 'Deskwright, a tenth': small }, check: (right) => right, expected: true };
  },
});

async function tree(rows, closing) {
  const { desktop, target } = await stage('chromium', closing, {}, [`--rows=${rows}`]);
  const { pid, window_id } = target;
  const patient = { budget_ms: 120_000, timeout_ms: 150_000 };
  const read = async () => {
    const { elements } = await desktop.driver.get_window_state({
      pid,
      window_id,
      include_screenshot: false,
      ...patient,
    });
    return elements.filter(({ role }) => role === 'cell').length === rows * 3;
  };
  await until('the whole tree', read, 150_000);
  return read;
}

/** The fixtures journal their whole text at each key, which would grow with the square of its length. */
const editor = `import gi; gi.require_version("Gtk", "3.0"); from gi.repository import Gtk
window, pane, view = Gtk.Window(), Gtk.ScrolledWindow(), Gtk.TextView()
view.get_buffer().connect("changed", lambda text: window.set_title(f"{text.get_char_count()} characters") if text.get_char_count() % 2000 == 0 else None)
pane.add(view); window.add(pane); window.set_default_size(600, 400); window.show_all(); Gtk.main()`;

async function text(length, closing) {
  const { app } = await stage(['/usr/bin/python3', '-c', editor], closing);
  let typed = 0;
  return async () => {
    await app.keyboard.type('The quick brown fox jumps over 13 dogs.\n'.repeat(length / 40), { timeout: 0 });
    await expect(app).toHaveTitle(`${(typed += length)} characters`, { timeout: 150_000 });
    return true;
  };
}

function actions(count, closing) {
  const newFolder = scratch(closing);
  return async () => (await wholeTest('on', count, newFolder())).clicks === count;
}

module.exports = [
  tenfold('tree', 'A tree of 70,000 nodes', 1000, tree),
  tenfold('text', '20,000 characters as keys into GTK 3', 2000, text),
  tenfold('actions', 'A test of 500 clicks, with its evidence', 50, actions),
  {
    id: 'scale-waiting',
    title: "The worker's processor time for each second that a locator waits",
    rounds: 2,
    heavy: true,
    goal: atMostMs(50),
    async setUp(closing) {
      const { app } = await stage('gtk3', closing);
      const seconds = 5;
      async function waiting() {
        const before = process.cpuUsage();
        const absent = expect(app.getByRole('button', { name: 'Absent' }));
        const error = await absent.toBeVisible({ timeout: seconds * 1000 }).catch(({ message }) => message);
        const { user, system } = process.cpuUsage(before);
        return { ms: (user + system) / 1000 / seconds, error };
      }
      return { contenders: { Deskwright: waiting }, check: ({ error }) => error.includes('not found'), expected: true };
    },
  },
];

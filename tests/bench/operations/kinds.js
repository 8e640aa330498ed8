'use strict';

const { PNG } = require('pngjs');
const { startDesktop } = require('#src/desktop/index');
const { atMostTimes } = require('../goals.js');
const { stage, until } = require('../stage.js');

/** A native desktop is the one that the environment names when it starts. */
async function nativeStage(closing) {
  const theirs = await startDesktop();
  closing.add(() => theirs.stop());
  for (const name of ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_SESSION_TYPE', 'WAYLAND_DISPLAY']) {
    const before = process.env[name];
    closing.add(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
    process.env[name] = theirs.env[name] ?? '';
  }
  return stage('buttons', closing, { desktopKind: 'native' });
}

const onEachKind = (id, title, work, check, expected) => ({
  id: `kinds-${id}`,
  title: `${title}, on each kind of desktop`,
  rounds: 30,
  heavy: true,
  goal: atMostTimes(2),
  async setUp(closing) {
    const stages = Object.entries({
      wayland: await stage('buttons', closing, { desktopKind: 'wayland' }),
      x11: await stage('buttons', closing),
      native: await nativeStage(closing),
    });
    const contenders = stages.map(([kind, staged]) => [`Deskwright, ${kind}`, () => work(staged)]);
    return { contenders: Object.fromEntries(contenders), check, expected };
  },
});

async function click({ app }) {
  const { clicks = 0 } = app.journal.state();
  await app.getByRole('button', { name: 'Button 50', exact: true }).click();
  await until('the click', () => app.journal.state().clicks > clicks);
  return { clicked: app.journal.state().clicked, times: app.journal.state().clicks - clicks };
}

const snapshot = ({ desktop, target: { pid, window_id } }) =>
  desktop.driver.get_window_state({ pid, window_id, include_screenshot: false });

function isDrawn({ png, bounds }) {
  const { width, data } = PNG.sync.read(png);
  return width === bounds.width && new Set(data).size > 50;
}

module.exports = [
  onEachKind('click', 'Find, click, see the effect', click, (outcome) => outcome, { clicked: 'Button 50', times: 1 }),
  onEachKind(
    'tree',
    'Whole tree',
    snapshot,
    ({ elements }) => elements.filter(({ label }) => /^Button \d/.test(label)).length,
    100,
  ),
  onEachKind(
    'picture',
    'Window to PNG',
    async ({ app, target }) => ({ png: await app.window().screenshot(), ...target }),
    isDrawn,
    true,
  ),
];

import { join } from 'node:path';
import { expect } from 'deskwright';
import { electronPath } from '../../fixtures/electron/install.js';

const fixtures = join(__dirname, '../../fixtures');
const python = (name) => () => ['/usr/bin/python3', join(fixtures, name, 'app.py')];

const commands = {
  gtk3: python('gtk3'),
  gtk4: python('gtk4'),
  qt: python('qt'),
  tk: python('tk'),
  webkit: python('webkit'),
  chromium: () => [process.execPath, join(fixtures, 'chromium/main.js')],
  electron() {
    expect(electronPath(), 'Electron is not installed: run node fixtures/electron/install.js').toBeDefined();
    return [electronPath(), join(fixtures, 'electron')];
  },
};

export const toolkits = Object.keys(commands);
export const toolkitsWithTree = toolkits.filter((toolkit) => toolkit !== 'tk');

/** Test details that leave the second and third host of the web page to the full suite. */
export const lane = (toolkit) => (toolkit === 'webkit' || toolkit === 'chromium' ? { tag: '@full' } : {});

export async function launchFixture(desktop, toolkit, ...options) {
  const [command, ...args] = commands[toolkit]();
  const app = await desktop.launch(command, { args: [...args, ...options] });
  await expect(app.journal).toHaveState({ ready: true }, { timeout: 20_000 });
  return app;
}

/** The middle of a control, from its window's corner, by the app's own word. */
export function middleOf(app, id): [number, number] {
  const { x, y, width, height } = app.journal.state().layout[id];
  return [Math.floor(x + width / 2), Math.floor(y + height / 2)];
}

export const eventsOf = (app, name) => app.journal.events().filter(({ event }) => event === name);

/** Proves that the app has handled all that was sent before: it journals this key only after that. */
export async function drain(app) {
  const before = eventsOf(app, 'key').length;
  await app.keyboard.press('F5');
  await expect.poll(() => eventsOf(app, 'key').length, { intervals: [10] }).toBe(before + 1);
}

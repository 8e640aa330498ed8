import { join } from 'node:path';
import { expect } from 'deskwright';
import { statusOf } from '#native/linux/procfs';
import { launchFixture } from '../support/fixture-apps';
import { showPage } from '../support/page';
import { person } from '../support/person';
import { decode } from '../support/pictures';
import { mainWindow, regression } from './regression';

async function pictureOf(driver, app) {
  const { png, screenshot } = await driver.getWindowState({ ...mainWindow(app), include_accessibility_tree: false });
  const { data, width, height } = decode(png);
  const middle = (Math.floor(height / 2) * width + Math.floor(width / 2)) * 4;
  return { ...screenshot, middle: [...data.subarray(middle, middle + 3)] };
}

async function cover(desktop, app) {
  const window = (await desktop.launch('xev')).window();
  const { x, y, width, height } = await app.window().bounds();
  await window.resize(width, height);
  await window.move(x, y);
}

regression(
  [4248],
  {
    action: 'close a dialog',
    targeting: 'ax',
    expected: 'delivered',
    fault: 'a window that has closed is an error',
    symptom: /vanished/,
  },
  async ({ driver, target, journal, app }) => {
    await app.getByRole('button', { name: 'Open modal' }).click();
    const confirm = await target('Confirm');
    expect((await driver.click(confirm)).effect).toMatch(/^(confirmed|unverifiable)$/);
    await expect(journal).toHaveState({ modal: 'confirmed' });
  },
);

regression(
  [4248],
  { action: 'a third window takes the focus', fault: 'the focus goes back whoever has it', symptom: /keeps the focus/ },
  async ({ driver, target, journal, desktop }) => {
    const third = await launchFixture(desktop, 'tk');
    await desktop.launch('xev');
    const { x, y, ...window } = await target('canvas');
    const dragging = driver.call('drag', { ...window, from_x: x, from_y: y, to_x: x + 40, to_y: y, duration_ms: 2000 });
    await expect(journal).toHaveState({ buttons_down: ['left'] });
    await person(desktop, 'windowactivate', '--sync', third.window().id);
    await dragging;
    expect(Number(await person(desktop, 'getactivewindow')), 'it keeps the focus').toBe(third.window().id);
  },
);

regression(
  [4214],
  {
    app: 'tk',
    action: 'window with no pid property',
    fault: 'the pid comes from a property',
    symptom: /under its pid/,
  },
  async ({ driver, journal }) => {
    const { pid } = journal.state();
    const { windows } = await driver.listWindows({ pid });
    expect(windows, 'it is listed under its pid').toEqual([
      expect.objectContaining({ pid, title: 'Deskwright Tk fixture' }),
    ]);
  },
);

const stubborn = { command: '/bin/sh', args: ['-c', 'trap "" TERM; exec xev'], name: 'stubborn' };

regression(
  [4281],
  { app: stubborn, action: 'kill', fault: 'a signal counts as an exit', symptom: /has exited/ },
  async ({ driver, app }) => {
    await driver.killApp({ pid: app.pid });
    expect(statusOf(app.pid)?.defunct ?? true, 'the process has exited').toBe(true);
  },
);

const directColor = { command: '/usr/bin/python3', args: [join(__dirname, 'direct-color.py')], name: 'direct-color' };

regression(
  [3758],
  { app: directColor, action: 'true colours', fault: 'the colormap is ignored', symptom: /true colours/ },
  async ({ driver, app }) => expect((await pictureOf(driver, app)).middle, 'its true colours').toEqual([223, 159, 31]),
);

const plain = { command: 'xlogo', args: ['-bg', '#2060e0', '-fg', '#2060e0', '-geometry', '200x200'] };

regression(
  [3814],
  {
    app: plain,
    action: "picture is the window's own",
    fault: 'a window is cut out of the screen',
    symptom: /"middle"/,
  },
  async ({ driver, app, desktop }) => {
    await cover(desktop, app);
    expect(await pictureOf(driver, app)).toMatchObject({ exact_window: true, middle: [32, 96, 224] });
  },
);

regression(
  [],
  {
    app: plain,
    action: 'picture of a covered page',
    fault: 'the last frame is served as fresh',
    symptom: /fresh, or is marked/,
  },
  async ({ driver, desktop }) => {
    const turnsBlue = "document.body.style.background = 'blue'; document.title = 'Blue'";
    const page = await showPage(desktop, `<body style="background: red"><button onclick="${turnsBlue}">Turn</button>`);
    await page.getByRole('button').waitFor();
    await pictureOf(driver, page);
    await cover(desktop, page);
    await page.getByRole('button').invoke();
    await expect(page.window()).toHaveTitle('Blue');
    const isHonest = async () => {
      const { middle, freshness } = await pictureOf(driver, page);
      return freshness === 'covered' || String(middle) === '0,0,255';
    };
    await expect.poll(isHonest, 'the picture is fresh, or is marked').toBe(true);
  },
);

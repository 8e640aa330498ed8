import { readFileSync } from 'node:fs';
import { expect } from 'deskwright';
import { testOptions } from '#src/runner/options';
import { Rig } from '#src/runner/rig';
import { test as base } from '../support/direct';
import { drain, launchFixture } from '../support/fixture-apps';
import { person } from '../support/person';
import { decode } from '../support/pictures';
import { startPersonsDesktop } from './persons-desktop';

const test = base.extend({
  manager: ['openbox', { option: true }],
  theirs: [
    async ({ manager }, use) => {
      const theirs = await startPersonsDesktop(manager);
      const before = process.env;
      const names = [...Object.keys(theirs.session), 'WAYLAND_DISPLAY', 'XDG_SESSION_TYPE'];
      const saved = Object.fromEntries(names.map((name) => [name, before[name]]));
      const set = (values) =>
        names.forEach((name) =>
          values[name] === undefined ? delete process.env[name] : (process.env[name] = values[name]),
        );
      set(theirs.session);
      await use(theirs);
      set(saved);
      await theirs.stop();
    },
    { auto: true },
  ],
});

test.use({ desktopKind: 'native' });

const activeIn = (theirs) => Number(theirs.run('xdotool', 'getactivewindow'));
const pointerIn = (theirs) => /x:\d+ y:\d+/.exec(theirs.run('xdotool', 'getmouselocation'))[0];
const long = 'abcdefghij'.repeat(20);

for (const manager of ['openbox', 'icewm']) {
  test.describe(`under ${manager}`, { tag: manager === 'openbox' ? [] : '@full' }, () => {
    test.use({ manager });

    for (const toolkit of ['gtk3', 'qt']) {
      test(`a person's typing arrives whole while accessibility drives ${toolkit}`, async ({
        desktop,
        driver,
        theirs,
      }) => {
        const app = await launchFixture(desktop, toolkit);
        let typed = false;
        const typing = person(theirs, 'type', '--delay', 12, long).finally(() => (typed = true));
        let rounds = 0;
        do {
          await app.getByLabel('Name').fill(`round ${++rounds}`);
          await app.getByLabel('Volume').setValue(rounds % 100);
          await app.getByRole('button', { name: 'OK', exact: true }).invoke();
          if (toolkit === 'gtk3') await app.getByRole('combobox').selectOption(`Option ${(rounds % 100) + 1}`);
          const { elements } = await driver.getWindowState({ pid: app.pid });
          const { element_token } = elements.find(({ role, label }) => role === 'button' && label === 'Click target');
          expect(await driver.click({ element_token })).toMatchObject({
            route: 'accessibility',
            delivery: 'background',
          });
          await expect(app.journal).toHaveState({ text: `round ${rounds}`, ok_clicks: rounds, activations: rounds });
          // oxlint-disable-next-line no-unmodified-loop-condition -- the person's end sets it
        } while (!typed);
        await typing;
        await expect(theirs.journal).toHaveState({ text: long });
        expect(activeIn(theirs)).toBe(theirs.window);
      });
    }

    test('real input refuses the background, and auto puts focus and pointer back', async ({ desktop, theirs }) => {
      const state = () =>
        ['xmodmap -pke', 'xinput list', 'xprop -root AT_SPI_BUS _XKB_RULES_NAMES'].map((line) =>
          theirs.run('sh', '-c', line),
        );
      const [before, pointer] = [state(), pointerIn(theirs)];
      const app = await launchFixture(desktop, 'qt');
      const button = app.getByRole('button', { name: 'Click target' });
      await expect(button.click({ delivery: 'background' })).rejects.toMatchObject({
        code: 'background_unavailable',
        sent: false,
      });
      await button.click();
      await app.getByLabel('Name').fill('Zoë');
      await app.keyboard.type(' 山田');
      await app.menu('File', 'More', 'Deep item');
      await expect(app.journal).toHaveState({ presses: 1, text: 'Zoë 山田', menu: 'Deep item' });
      expect([activeIn(theirs), pointerIn(theirs), ...state()]).toEqual([theirs.window, pointer, ...before]);
      expect(theirs.journal.events().filter(({ event }) => /^(key|text)/.test(event))).toEqual([]);
    });

    for (const [what, input, code] of [
      ['click stops', ['click', 2], 'user_interrupted'],
      ['moving the mouse does not stop', ['mousemove_relative', 3, 3], undefined],
    ]) {
      test(`their ${what} a foreground action`, async ({ desktop, driver, theirs }) => {
        const app = await launchFixture(desktop, 'qt');
        await app.getByLabel('Name').click();
        const typing = driver.call('type_text', { pid: app.pid, text: long.slice(0, 80), delay_ms: 20 });
        await expect(app.journal).toHaveState({ text: /^ab/ });
        await person(theirs, ...input);
        const { structuredContent } = await typing;
        // Where their click lands in their own window, that takes the focus too.
        expect(structuredContent.code?.replace('focus_lost', 'user_interrupted')).toBe(code);
        if (!code) await expect(app.journal).toHaveState({ text: long.slice(0, 80) });
      });
    }
  });
}

test("the person's windows and clipboard cannot be reached, and are in no evidence", async ({
  desktop,
  driver,
  theirs,
  sentinel,
}, info) => {
  theirs.run('xdotool', 'set_window', '--name', 'Private letter', theirs.window);
  await person(theirs, 'type', 'my secret');
  await person(theirs, 'key', 'ctrl+a', 'ctrl+c');
  await expect(theirs.journal).toHaveState({ text: 'my secret', keys_down: [], released_key: /^(c|Control)$/ });
  const app = await desktop.launch('xlogo', { args: ['-bg', '#2060e0', '-fg', '#2060e0'] });

  expect((await driver.listWindows()).windows.map(({ pid }) => pid)).toEqual([app.pid]);
  expect((await driver.listApps()).apps).toHaveLength(1);
  for (const [tool, args, code] of [
    ['get_window_state', { window_id: theirs.window }, 'window_not_found'],
    ['press_key', { window_id: theirs.window, key: 'x' }, 'window_not_found'],
    ['get_window_state', { pid: theirs.journal.state().pid }, 'window_not_found'],
    ['find_elements', { window_id: theirs.window }, 'window_not_found'],
    ['press_key', { scope: 'desktop', key: 'x' }, 'window_occluded'],
    ['clipboard_read', {}, 'unsupported'],
    ['clipboard_write', { text: 'x' }, 'unsupported'],
    ['list_notifications', {}, 'unsupported'],
  ])
    expect((await driver.call(tool, args)).structuredContent, tool).toMatchObject({ code, sent: false });
  await expect(sentinel.guard(async () => {})).rejects.toThrow('desktopDisposable');

  const colours = async () => {
    const { data } = decode(await desktop.screenshot());
    return [...new Set(new Uint32Array(data.buffer, data.byteOffset, data.length / 4))]
      .map((word) => word.toString(16))
      .sort();
  };
  await expect.poll(colours).toEqual(['ff505050', 'ffe06020']);
  expect(readFileSync(info.outputPath('tool-calls.jsonl'), 'utf8')).not.toMatch(/Private letter|my secret/);
});

test('a window that the person covers again stays covered', async ({ desktop, theirs }) => {
  const app = await launchFixture(desktop, 'qt');
  await app.window().move(230, 210);
  await drain(app);
  await drain(app);
  await theirs.start('xlogo', ['-geometry', '1400x1000+0+0']);
  // While the focus passes from one window to the next, none is active, which is an error to xdotool.
  await expect.poll(() => theirs.run('sh', '-c', 'xdotool getactivewindow getwindowname || true')).toBe('xlogo');
  await expect(app.keyboard.press('F5', { timeout: 500 })).rejects.toMatchObject({
    code: 'window_occluded',
    sent: false,
  });
  await app.getByRole('button', { name: 'OK', exact: true }).invoke();
  await expect(app.journal).toHaveState({ ok_clicks: 1 });
});

test(
  "a launch that hands over to the person's copy fails, and says so",
  { tag: '@full' },
  async ({ desktop, theirs }) => {
    await theirs.start('mousepad');
    theirs.run('xdotool', 'search', '--sync', '--onlyvisible', '--name', 'Mousepad');
    await expect(desktop.launch('mousepad')).rejects.toThrow(/handed over to a copy that was already running/);
  },
);

test('a display that is missing, locked or of Wayland is one clear error', async ({ theirs }) => {
  for (const [change, words] of [
    [{ DISPLAY: '' }, 'DISPLAY is not set'],
    [{ XAUTHORITY: '/dev/null' }, 'X authority'],
    [{ WAYLAND_DISPLAY: 'wayland-0' }, 'Wayland session'],
  ]) {
    Object.assign(process.env, theirs.session, change);
    await expect(Rig.start(testOptions.parse({ desktopKind: 'native' }))).rejects.toThrow(
      new RegExp(`${words}.*needs an X11 session`),
    );
  }
});

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { Undo } from '#src/contract/undo';
import { writeAuthority } from '#src/desktop/authority';
import { reserveDisplayNumber, socketOfDisplay } from '#src/desktop/display-number';
import { Journal } from '#src/oracles/journal';
import { ProcessScope } from '#src/process/scope';
import { checkout } from '../support/inner-run';

const soon = { intervals: [20], timeout: 20_000 };

/** An X11 session as a person has it: a window manager with its stock settings, and a window that they work in. */
export async function startPersonsDesktop(manager, closing = new Undo()) {
  const home = mkdtempSync('/tmp/person-');
  const number = await reserveDisplayNumber(closing);
  const scope = new ProcessScope([home, socketOfDisplay(number)]);
  closing.add(() => scope.end(1000, { withFiles: true }));
  const write = (name, content) => (writeFileSync(join(home, name), content), join(home, name));
  const session = {
    DISPLAY: `:${number}`,
    XAUTHORITY: writeAuthority({ write }),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/bus`,
  };
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: home, XDG_RUNTIME_DIR: home, ...session };
  const log = join(home, 'log');
  const start = (command, args = [], more = {}) =>
    scope.start({
      command,
      args,
      env: { ...env, ...more.env },
      cwd: home,
      stdout: log,
      stderr: log,
      announces: more.announces,
    });
  const listen = async (command, args) => {
    const pid = await start(command, args, { announces: true });
    await expect.poll(() => scope.announcementOf(pid), soon).toBeDefined();
  };
  const run = (command, ...args) =>
    execFileSync(command, args.map(String), { env, encoding: 'utf8', stdio: 'pipe' }).trim();

  await Promise.all([
    listen('Xvfb', [
      env.DISPLAY,
      '-displayfd',
      '3',
      '-auth',
      env.XAUTHORITY,
      '-noreset',
      '-screen',
      '0',
      '1400x1000x24',
    ]),
    listen('dbus-daemon', ['--session', '--nofork', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`, '--print-address=3']),
  ]);
  await start(manager);
  await expect.poll(() => run('xprop', '-root', '_NET_SUPPORTED'), soon).toContain('_NET_ACTIVE_WINDOW');
  const journal = new Journal(write('journal', ''));
  const editor = await start('/usr/bin/python3', ['-B', join(checkout, 'fixtures/gtk3/app.py')], {
    env: { DESKWRIGHT_JOURNAL: join(home, 'journal') },
  });
  await expect(journal).toHaveState({ ready: true }, { timeout: soon.timeout });
  const window = run('xdotool', 'search', '--sync', '--onlyvisible', '--pid', editor, '--name', 'fixture')
    .split('\n')
    .at(-1);
  const clickOn = (id) => {
    const { x, y } = journal.state().layout[id];
    run('xdotool', 'windowactivate', '--sync', window, 'mousemove', '--window', window, x + 9, y + 9, 'click', 1);
  };
  clickOn('text-field');
  return {
    session,
    env,
    start,
    run,
    clickOn,
    journal,
    window: Number(window),
    log: () => readFileSync(log, 'utf8'),
    stop: () => closing.run(),
  };
}

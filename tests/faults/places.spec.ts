import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { expect } from 'deskwright';
import { directoryIn, reported, withTk } from '../evidence/support';
import { test } from '../support/inner-run';

const journey = `${withTk}\ntest('presses', async ({ desktop }) => { const app = await launch(desktop); await press(app); await app.window().screenshot(); });`;
const playwright = [require.resolve('@playwright/test/cli'), 'test'];

test(
  'a project whose path has spaces, quotes and Unicode runs, and its evidence checks',
  { tag: '@full' },
  async ({ inner }) => {
    const cwd = inner.path(`my "tests" #1 %d żółw 你好`);
    mkdirSync(cwd);
    await inner.start(journey, { ...reported(), args: ['--list'] }).done;
    for (const name of ['inner.spec.ts', 'playwright.config.ts']) cpSync(inner.path(name), `${cwd}/${name}`);
    const { code, output } = await inner.exec(process.execPath, playwright, { cwd });
    expect([code, directoryIn(output)?.startsWith(cwd)], output).toEqual([0, true]);
    expect(await inner.deskwright(['check', directoryIn(output)])).toMatchObject({ code: 0 });
  },
);

test('a /dev/shm that is tiny and read-only makes no difference', { tag: '@full' }, async ({ inner }) => {
  const within = (command) => [
    '--mount',
    'sh',
    '-c',
    `mount -t tmpfs -o size=4k,ro none /dev/shm && exec "$@"`,
    '-',
    ...command,
  ];
  test.skip(spawnSync('unshare', within(['true'])).status !== 0, 'This user cannot have mounts of their own.');
  await inner.start(journey, { args: ['--list'] }).done;
  const { code, output } = await inner.exec('unshare', within([process.execPath, ...playwright]));
  expect(code, output).toBe(0);
});

for (const desktopKind of ['x11', 'wayland']) {
  test.describe(() => {
    test.use({ desktopKind });
    test(`another user reaches neither the ${desktopKind} display nor its buses`, async ({ desktop }) => {
      test.skip(process.getuid() !== 0, 'Only root can be another user.');
      const { env } = desktop;
      const reaches = (uid, [command, ...args]) =>
        spawnSync(command, args, { env, uid, gid: uid, timeout: 10_000 }).status === 0;
      const hello = (address) => [
        'dbus-send',
        `--bus=${address}`,
        '--print-reply',
        '--dest=org.freedesktop.DBus',
        '/',
        'org.freedesktop.DBus.GetId',
      ];
      const { accessibilityAddress } = desktop.context.session.driver.host;
      const ways = [
        ['xdpyinfo'],
        hello(env.DBUS_SESSION_BUS_ADDRESS),
        hello(accessibilityAddress),
        ['ls', desktop.home],
      ];
      if (env.WAYLAND_DISPLAY)
        ways.push([
          '/usr/bin/python3',
          '-c',
          'import os, socket as s; s.socket(s.AF_UNIX).connect(os.path.join(os.environ["XDG_RUNTIME_DIR"], os.environ["WAYLAND_DISPLAY"]))',
        ]);
      expect(
        ways.filter((way) => !reaches(0, way)),
        'its own user',
      ).toEqual([]);
      for (const uid of [12_345, 65_534])
        expect(
          ways.filter((way) => reaches(uid, way)),
          `user ${uid}`,
        ).toEqual([]);
    });
  });
}

import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync } from 'node:fs';
import { expect } from 'deskwright';
import { directoryIn, reported, withTk } from '../evidence/support';
import { cli, test } from '../support/inner-run';
import { newMark, processesWith } from './support';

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

/** Runs the journey in a mount namespace of its own, which the shell command `mounting` sets up. */
async function runWithMounts(inner, mounting, env) {
  const within = (command) => ['--mount', 'sh', '-c', `${mounting} && cd "$PWD" && exec "$@"`, '-', ...command];
  test.skip(spawnSync('unshare', ['--mount', 'true']).status !== 0, 'This user cannot have mounts of their own.');
  await inner.start(journey, { ...reported(), args: ['--list'] }).done;
  return inner.exec('unshare', within([process.execPath, ...playwright]), { env });
}

test('a /dev/shm that is tiny and read-only makes no difference', { tag: '@full' }, async ({ inner }) => {
  const { code, output } = await runWithMounts(inner, 'mount -t tmpfs -o size=4k,ro none /dev/shm');
  expect(code, output).toBe(0);
});

for (const folder of ['artifacts', 'temporary']) {
  for (const [state, option, cause] of [
    ['read-only', 'ro', /read-only/i],
    ['full', 'nr_inodes=1', /disk is full|no space left/i],
  ]) {
    test(
      `a ${state} disk under the folder ${folder} fails the run, and says so`,
      { tag: '@full' },
      async ({ inner }) => {
        const mark = newMark();
        for (const name of new Set([folder, 'temporary'])) mkdirSync(inner.path(name));
        const env = { MARK: mark, TMPDIR: inner.path('temporary'), PWTEST_CACHE_DIR: inner.path('cache') };
        const { code, output } = await runWithMounts(inner, `mount -t tmpfs -o ${option} none ${folder}`, env);
        expect([code, output]).toEqual([1, expect.stringMatching(cause)]);
        expect(output).toContain(inner.path(folder));
        await expect.poll(() => processesWith(mark)).toEqual([]);
      },
    );
  }
}

test('another user does not reach the daemon', { tag: '@full' }, async ({ inner }) => {
  test.skip(process.getuid() !== 0, 'Only root can be another user.');
  chmodSync(inner.dir, 0o755);
  const socket = inner.path('driver.sock');
  const daemon = inner.spawn(process.execPath, [cli, 'serve', '--socket', socket]);
  await expect.poll(daemon.output, { timeout: 20_000 }).toContain(socket);
  const code = 'import sys, socket as s; s.socket(s.AF_UNIX).connect(sys.argv[1])';
  const errorAs = (uid) => spawnSync('/usr/bin/python3', ['-c', code, socket], { uid, gid: uid }).stderr.toString();
  expect([errorAs(0), errorAs(12_345)]).toEqual(['', expect.stringContaining('Permission denied')]);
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

import crypto from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect } from 'deskwright';
import { startDesktop } from '#src/desktop/index';
import { test } from '../support/inner-run';
import { runOn } from '../support/person';
import { commandOf, remainsOf } from './support';

async function withDesktop(options, body) {
  const host = await startDesktop(options);
  try {
    await body(host);
  } finally {
    await host.stop();
  }
  expect(remainsOf(host.env)).toEqual([]);
}

const journey = `
  test('types', async ({ desktop }) => {
    const editor = await desktop.launch('mousepad');
    await editor.getByRole('textbox').fill('here');
    await expect(editor.getByRole('textbox')).toHaveText('here');
    const probe = await desktop.launch('env', { waitForWindow: false });
    await probe.waitForExit();
    console.log(probe.stdout());
  });`;

test('HOME and the XDG folders are private and hold no file', async ({ desktop }) => {
  for (const name of [
    'HOME',
    'XDG_CONFIG_HOME',
    'XDG_CACHE_HOME',
    'XDG_DATA_HOME',
    'XDG_STATE_HOME',
    'XDG_RUNTIME_DIR',
    'TMPDIR',
  ]) {
    expect(statSync(desktop.env[name]).mode & 0o777, name).toBe(0o700);
  }
  expect(await runOn(desktop, 'find', desktop.home, '-not', '-type', 'd')).toBe('');
});

test('the display lets in only those who have its cookie', async ({ desktop }) => {
  expect(await runOn(desktop, 'xdpyinfo')).toContain('1280x800 pixels');
  await withDesktop({}, async (other) => {
    for (const XAUTHORITY of ['/dev/null', other.env.XAUTHORITY]) {
      await expect(runOn({ env: { ...desktop.env, XAUTHORITY } }, 'xdpyinfo')).rejects.toThrow(
        'unable to open display',
      );
    }
    expect(other.env.DBUS_SESSION_BUS_ADDRESS).not.toBe(desktop.env.DBUS_SESSION_BUS_ADDRESS);
  });
});

test("nothing of the caller's Wayland desktop reaches an app", async ({ inner }) => {
  const callers = inner.path('callers');
  const env = {
    WAYLAND_DISPLAY: `${callers}/wayland-0`,
    DISPLAY: `${callers}/display`,
    XAUTHORITY: `${callers}/Xauthority`,
    XDG_RUNTIME_DIR: callers,
    XDG_CONFIG_HOME: callers,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${callers}/bus`,
    AT_SPI_BUS_ADDRESS: `unix:path=${callers}/a11y`,
    XDG_SESSION_TYPE: 'wayland',
    GDK_BACKEND: 'wayland',
    QT_QPA_PLATFORM: 'wayland',
    ELECTRON_OZONE_PLATFORM_HINT: 'wayland',
    GTK_IM_MODULE: 'ibus',
    XMODIFIERS: '@im=ibus',
    GDK_SCALE: '2',
    NO_AT_BRIDGE: '1',
  };
  const { code, output } = await inner.run(journey, { env: { ...env, OWN_SETTING: 'kept' } });
  expect(code, output).toBe(0);
  expect(output).toContain('OWN_SETTING=kept');
  for (const [name, value] of Object.entries(env)) expect(output).not.toContain(`${name}=${value}\n`);
});

for (const [kind, name] of Object.entries({ long: 'long/'.repeat(30), odd: "a b,c;d='é'", plain: 't' })) {
  test(`a TMPDIR that is ${kind} works, and is left empty`, { tag: '@full' }, async ({ inner }) => {
    const TMPDIR = inner.path(name);
    mkdirSync(TMPDIR, { recursive: true });
    const { code, output } = await inner.run(journey, { env: { TMPDIR, PWTEST_CACHE_DIR: inner.path('cache') } });
    expect(code, output).toBe(0);
    expect(output.includes(`HOME=${TMPDIR}/`)).toBe(kind === 'plain');
    expect(readdirSync(TMPDIR).filter((left) => left.startsWith('deskwright'))).toEqual([]);
  });
}

test('16 desktops start at once, beside a stale lock', async () => {
  // The numbers that are drawn begin with the locked one, and each comes up twice.
  const first = 51_000 + 100 * test.info().parallelIndex;
  const lock = `/tmp/.X${first}-lock`;
  writeFileSync(lock, '2147483646\n');
  const { randomInt } = crypto;
  let draws = 0;
  crypto.randomInt = () => first + Math.floor(draws++ / 2);
  const starts = await Promise.allSettled(
    Array.from({ length: 16 }, (_, index) => startDesktop({ desktopSize: { width: 300 + index, height: 200 } })),
  );
  crypto.randomInt = randomInt;
  const hosts = starts.flatMap(({ value }) => value ?? []);
  try {
    expect(starts.flatMap(({ reason }) => reason ?? [])).toEqual([]);
    for (const [index, host] of hosts.entries())
      expect(await runOn(host, 'xdpyinfo')).toContain(`${300 + index}x200 pixels`);
    expect(new Set(hosts.map(({ env }) => env.DISPLAY)).size).toBe(16);
    expect(hosts.map(({ env }) => env.DISPLAY)).not.toContain(`:${first}`);
    expect(draws).toBeGreaterThan(16);
    expect(existsSync(lock)).toBe(true);
  } finally {
    await Promise.all(hosts.map((host) => host.stop()));
    rmSync(lock);
  }
  expect(hosts.flatMap(({ env }) => remainsOf(env))).toEqual([]);
});

test('a desktop whose X server is killed says so, and still stops cleanly', () =>
  withDesktop({}, async (host) => {
    process.kill(host.processes.find(({ pid }) => commandOf(pid).startsWith('Xvfb')).pid, 'SIGKILL');
    await expect.poll(() => host.fault).toBe('Xvfb was ended by SIGKILL');
  }));

test('homeTemplate is copied, and an app cannot change the original', async ({ project }) => {
  project.write({ 'home/.config/app/settings': 'dark', 'home/read only': 'a', outside: 'b' });
  chmodSync(project.path('home/read only'), 0o444);
  symlinkSync(project.path('outside'), project.path('home/.config/link'));
  symlinkSync('host-1234', project.path('home/SingletonLock'));

  await withDesktop({ homeTemplate: project.path('home') }, ({ home }) => {
    expect(readFileSync(`${home}/.config/app/settings`, 'utf8')).toBe('dark');
    expect(readFileSync(`${home}/.config/link`, 'utf8')).toBe('b');
    expect(statSync(`${home}/read only`).mode & 0o200).toBe(0o200);
    for (const name of ['.config/app/settings', '.config/link']) writeFileSync(`${home}/${name}`, 'changed');
  });
  expect([project.read('home/.config/app/settings'), project.read('outside')]).toEqual(['dark', 'b']);

  symlinkSync('.', project.path('home/loop'));
  for (const name of ['missing', 'outside', 'home']) {
    await expect(startDesktop({ homeTemplate: project.path(name) })).rejects.toThrow('homeTemplate must be a folder');
  }
});

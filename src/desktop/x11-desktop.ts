import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { AtspiBackend } from '../../native/atspi';
import { SessionBuses } from '../../native/atspi/session';
import { serveShell, type Shell } from '../../native/shell';
import { withTk } from '../../native/tk/router';
import { connectX11, type X11Backends } from '../../native/x11';
import { cookieProtocol } from '../../native/x11/connection';
import { X11Observer } from '../../native/x11/observer';
import { Changes } from '../contract/changes';
import type { DesktopHost, DesktopSettings } from '../contract/desktop';
import { Refusal } from '../contract/refusal';
import { Undo } from '../contract/undo';
import { Guardian } from '../process/guardian';
import { reserveDisplayNumber, socketOfDisplay } from './display-number';
import { privateEnvironment } from './environment';
import { Folders } from './folders';
import { ScopedLauncher } from './launcher';
import { openboxConfiguration } from './openbox';
import { regionEnvironment } from './region';
import { assertLinux, assertPresent, compositorProgram, desktopRequirements } from './requirements';
import { Services } from './services';

const graceMs = 1000;

/** Starts Xvfb, a session bus, an accessibility bus and openbox, and resolves when each has answered. */
export function startX11Desktop(settings: DesktopSettings): Promise<DesktopHost> {
  const closing = new Undo();
  return closing.unlessFails(async () => {
    assertLinux();
    // A first guardian starts while the libraries load.
    Guardian.prepare();
    assertPresent([...desktopRequirements, ...(settings.compositor ? [compositorProgram] : [])]);
    const changes = new Changes();
    const folders = new Folders();
    const number = await reserveDisplayNumber(closing);
    // A server that is killed leaves its socket.
    const services = new Services(folders, changes, [socketOfDisplay(number)]);
    closing.add(() => services.scope.end(graceMs, { withFiles: true }));
    folders.create(settings.homeTemplate);

    const cookie = randomBytes(16);
    const env: Record<string, string> = {
      ...privateEnvironment(folders, settings),
      ...(await regionEnvironment(settings, folders, services)),
      XDG_SESSION_TYPE: 'x11',
      XAUTHORITY: folders.write('Xauthority', authorityFile(cookie)),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${folders.path('run/bus')}`,
    };
    const { width, height } = settings.desktopSize;
    const dpi = String(96 * settings.desktopScale);
    // With -displayfd the server says when it is ready, and makes no lock file.
    const server = ['-displayfd', '3', '-auth', env.XAUTHORITY!, '-nolisten', 'tcp', '-noreset', '-s', '0'];
    const display = services
      .startAndListen('Xvfb', [`:${number}`, ...server, '-screen', '0', `${width}x${height}x24`, '-dpi', dpi], env)
      .then(() => (env.DISPLAY = `:${number}`));

    const startBuses = async (): Promise<{ accessibility: AtspiBackend; address: string; shell: Shell }> => {
      const address = `--address=${env.DBUS_SESSION_BUS_ADDRESS}`;
      await services.startAndListen(
        'dbus-daemon',
        ['--session', '--nofork', '--nosyslog', address, '--print-address=3'],
        env,
      );
      const buses = new SessionBuses(env.DBUS_SESSION_BUS_ADDRESS!);
      closing.add(() => buses.close());
      const [accessibility, shell] = await allOrFirstFailure(
        buses.openAccessibilityBus(),
        serveShell(env.DBUS_SESSION_BUS_ADDRESS!, changes, closing),
      );
      await buses.setActivationEnvironment({ DISPLAY: await display });
      const backend = new AtspiBackend(accessibility, changes);
      closing.add(() => backend.close());
      await backend.listen();
      return { accessibility: backend, address: accessibility.address, shell };
    };
    const parts = { settings, services, folders, env, cookie, changes, closing };
    const [x11, { accessibility, address, shell }] = await allOrFirstFailure(
      allOrFirstFailure(display, startOpenbox(number, parts)).then(() => connectToDisplay(parts)),
      startBuses(),
    );

    await x11.publishAccessibilityBus(address);

    const launcher = new ScopedLauncher(folders, env, changes);
    closing.add(() => launcher.stop());
    let stopped: Promise<void> | undefined;
    return {
      backend: { ...x11, ...shell, accessibility: withTk(accessibility, x11.tk), changes },
      launcher,
      home: folders.home,
      env: Object.freeze({ ...env }),
      accessibilityAddress: address,
      logFile: services.logFile,
      get processes() {
        return [...services.scope.processes, ...launcher.processes];
      },
      get fault() {
        return stopped ? 'the desktop has been stopped' : services.fault;
      },
      observe: () => X11Observer.open({ display: env.DISPLAY!, cookie }),
      stop: () => (stopped ??= closing.run()),
    };
  });
}

interface Parts {
  settings: DesktopSettings;
  services: Services;
  folders: Folders;
  env: Record<string, string>;
  cookie: Buffer;
  changes: Changes;
  closing: Undo;
}

/** The desktop's own programs keep their files out of the app's HOME. */
function ownEnvironment(env: Record<string, string>, folders: Folders): Record<string, string> {
  return { ...env, XDG_CACHE_HOME: folders.path('cache'), XDG_DATA_HOME: folders.path('data') };
}

/** The server listens long before it is ready, and keeps early clients waiting, so openbox can load meanwhile. */
async function startOpenbox(number: number, { services, folders, env, changes }: Parts): Promise<void> {
  // No event tells of the socket, whose folder may not exist yet. A server that cannot write there makes none.
  const looking = setInterval(changes.notify, 2);
  await services
    .ready('Xvfb', () => existsSync(socketOfDisplay(number)) || 'DISPLAY' in env || undefined)
    .finally(() => clearInterval(looking));
  const configuration = folders.write('openbox.xml', openboxConfiguration);
  const own = { ...ownEnvironment(env, folders), DISPLAY: `:${number}` };
  await services.start('openbox', ['--sm-disable', '--config-file', configuration], own);
}

async function connectToDisplay({
  settings,
  services,
  folders,
  env,
  cookie,
  changes,
  closing,
}: Parts): Promise<X11Backends> {
  const layout = settings.keyboardLayout;
  if (layout !== 'us' && !(await services.run('setxkbmap', ['-layout', layout], env))) {
    throw new Refusal(
      'invalid_arguments',
      `Unknown keyboardLayout "${layout}". "man xkeyboard-config" lists the valid ones.`,
    );
  }
  const copyLayoutTo = async (device: number): Promise<void> => {
    if (await services.run('setxkbmap', ['-device', String(device)], env)) return;
    throw new Refusal('background_unavailable', 'The second keyboard did not take the layout. See desktop.log.');
  };
  const x11 = await connectX11({ address: { display: env.DISPLAY!, cookie }, copyLayoutTo }, changes, closing);
  await services.ready('openbox', async () => (await x11.windows.managerAnswers()) || undefined);
  if (settings.compositor) {
    await services.start(
      'picom',
      ['--config', '/dev/null', '--backend', 'xrender', '--no-vsync'],
      ownEnvironment(env, folders),
    );
    await services.ready('picom', () => x11.windows.compositor());
  }
  return x11;
}

/** Lets both finish before it fails, so that neither opens something after the clean-up has run. */
async function allOrFirstFailure<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}

/** One entry, for any address and any display number: the number is not known until the server has read this. */
function authorityFile(cookie: Buffer): Buffer {
  const anyFamily = Buffer.of(0xff, 0xff);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from(cookieProtocol), cookie];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.of(0, field.length), field])]);
}

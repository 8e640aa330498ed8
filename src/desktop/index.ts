import { Changes } from '../contract/changes';
import { type DesktopHost, type DesktopOptions, desktopOptions, type DesktopSettings } from '../contract/desktop';
import type { Launch, Owns } from '../contract/processes';
import { allOrFirstFailure, Undo } from '../contract/undo';
import { validate } from '../contract/validation';
import { Guardian } from '../process/guardian';
import { type Buses, joinBuses, startBuses } from './buses';
import { privateEnvironment } from './environment';
import { Folders } from './folders';
import type { Display, Kind, Parts } from './kind';
import { ScopedLauncher } from './launcher';
import { nativeDesktop } from './native-desktop';
import { regionEnvironment } from './region';
import { assertPlatform, assertPresent } from './requirements';
import { Services } from './services';
import { desktopVariable, type SharedDesktop } from './sharing';
import { waylandDesktop } from './wayland-desktop';
import { x11Desktop } from './x11-desktop';

const graceMs = 1000;

type WithLauncher = Parts & { launcher: ScopedLauncher };

const kinds: Record<DesktopSettings['desktopKind'], Kind> = {
  x11: x11Desktop,
  wayland: waylandDesktop,
  native: nativeDesktop,
};

/** Refuses a desktop that this machine cannot give. */
export async function checkDesktop(settings: DesktopSettings): Promise<void> {
  const kind = kinds[settings.desktopKind];
  assertPresent(kind.requirements(settings));
  await kind.check?.(settings);
}

/** Resolves once each part of the desktop has answered. */
export async function startDesktop(options: DesktopOptions = {}): Promise<DesktopHost> {
  const settings = validate(desktopOptions, options, 'desktop options');
  const kind = kinds[settings.desktopKind];
  const closing = new Undo();
  return closing.unlessFails(async () => {
    assertPlatform();
    // A first guardian starts while the libraries load.
    Guardian.prepare();
    await checkDesktop(settings);
    const parts = partsOf(settings, new Folders(), closing);
    const { folders, services, env } = parts;
    services.open();
    folders.create(settings.homeTemplate);
    Object.assign(env, privateEnvironment(folders, settings), await regionEnvironment(settings, folders, services));
    env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${folders.path('run/bus')}`;

    const started = kind.start(parts);

    const [display, buses] = await allOrFirstFailure(
      started.then(() => kind.connect(parts)),
      kind.shared ? started.then(() => joinBuses(parts)) : startBuses(parts, started),
    );
    await display.announceBus?.(buses.address);
    Guardian.prepare();
    return hostOf(parts, display, buses);
  });
}

/** Connects to a desktop that another process owns, and that this process was started on. */
export function joinDesktop(shared: SharedDesktop): Promise<DesktopHost> {
  const closing = new Undo();
  return closing.unlessFails(async () => {
    const { settings } = shared.read();
    const parts = partsOf(settings, new Folders(shared.folder), closing, () => shared.launches());
    const { [desktopVariable]: _file, ...env } = process.env;
    Object.assign(parts.env, env);
    parts.folders.write('desktop.log', '');
    const [display, buses] = await allOrFirstFailure(kinds[settings.desktopKind].connect(parts), joinBuses(parts));
    return hostOf(parts, display, buses);
  });
}

function partsOf(settings: DesktopSettings, folders: Folders, closing: Undo, others?: () => Launch[]): WithLauncher {
  const changes = new Changes();
  const services = new Services(folders, changes);
  closing.add(() => services.end(graceMs));
  const env = {};
  const launcher = new ScopedLauncher(folders, env, changes, others);
  const owns: Owns = (pid) =>
    !kinds[settings.desktopKind].shared || launcher.launches.some((launch) => launch.owns(pid));
  return { settings, services, folders, env, changes, closing, launcher, owns };
}

function hostOf(parts: WithLauncher, display: Display, buses: Buses): DesktopHost {
  const { launcher, settings, services, env, changes, closing } = parts;
  closing.add(() => launcher.stop());
  let stopped: Promise<void> | undefined;
  const { shared = false, vnc } = kinds[settings.desktopKind];
  const host: DesktopHost = {
    settings,
    shared,
    vnc: vnc && { check: () => assertPresent([vnc.program]), open: () => vnc.open(host) },
    spy: display.spy,
    backend: { ...display.backend, ...buses.shell, accessibility: display.complete(buses.accessibility), changes },
    launcher,
    home: env.HOME!,
    folder: parts.folders.root,
    env: Object.freeze({ ...env }),
    accessibilityAddress: buses.address,
    logFile: services.logFile,
    get processes() {
      return [...services.processes, ...launcher.processes];
    },
    get fault() {
      return stopped ? 'the desktop has been stopped' : services.fault;
    },
    examine: () => services.examine(),
    observe: () => display.observe(),
    stop: () => (stopped ??= closing.run()),
  };
  return host;
}

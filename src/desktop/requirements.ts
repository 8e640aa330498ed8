import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { type Library, load, x11Libraries } from '../../native/x11/libraries';
import { engines } from '../contract/package';
import { Refusal } from '../contract/refusal';

/** Something that the system must provide, and the Debian or Ubuntu package that holds it. */
export interface Requirement {
  name: string;
  package: string;
  /** What it is needed for, if not for every desktop. */
  onlyFor?: string;
  present(): boolean;
}

/** The file that running `command` would run. */
export function findProgram(command: string, path = process.env.PATH ?? '', cwd = '.'): string | undefined {
  const candidates = command.includes('/')
    ? [resolve(cwd, command)]
    : path.split(delimiter).map((folder) => resolve(folder, command));
  return candidates.find((file) => succeeds(() => accessSync(file, constants.X_OK)) && statSync(file).isFile());
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

export function program(name: string, from: string, onlyFor?: string): Requirement {
  return { name, package: from, onlyFor, present: () => findProgram(name) !== undefined };
}

export function inDataFolders(file: string): string[] {
  const folders = [...(process.env.XDG_DATA_DIRS?.split(delimiter) ?? []), '/usr/local/share', '/usr/share'];
  return folders.map((folder) => join(folder, file));
}

function dataFile(name: string, file: string, from: string): Requirement {
  return { name, package: from, present: () => inDataFolders(file).some((path) => existsSync(path)) };
}

/** The folder of fonts is there on many a system that has none. */
function holdsFont(folder: string): boolean {
  return (
    succeeds(() => accessSync(folder, constants.R_OK)) &&
    readdirSync(folder, { withFileTypes: true }).some((entry) =>
      entry.isDirectory() ? holdsFont(join(folder, entry.name)) : /\.(ttf|ttc|otf)$/i.test(entry.name),
    )
  );
}

export const compositorProgram = program('picom', 'picom', 'the compositor option');

export const textReader = program('tesseract', 'tesseract-ocr', 'getByScreenText');

export const videoEncoder = program('ffmpeg', 'ffmpeg', "video, unless the option evidence is 'off'");

/** Debian's own Python, which another on the PATH must not stand in for: it alone is sure to find python3-tk. */
export const systemPython = '/usr/bin/python3';

/** A test of presence: whether that Python runs `code` without an error. */
export function pythonCode(code: string): () => boolean {
  return () => spawnSync(systemPython, ['-c', code], { timeout: 10_000 }).status === 0;
}

export const sentinelRuntime: Requirement = {
  name: 'tkinter',
  package: 'python3-tk',
  onlyFor: 'the sentinel fixture',
  present: pythonCode('import _tkinter'),
};

/** What a Python program needs to use the library `name` through GObject introspection. */
export function introspection(name: string, version: string, from: string): Requirement[] {
  const onlyFor = 'the fixture app of deskwright verify';
  const library = `import gi; gi.require_version('${name}', '${version}')`;
  return [
    { name: 'PyGObject', package: 'python3-gi-cairo', onlyFor, present: pythonCode('import gi._gi_cairo') },
    { name: `${name} ${version} for Python`, package: from, onlyFor, present: pythonCode(library) },
  ];
}

export const gtk3Runtime = introspection('Gtk', '3.0', 'gir1.2-gtk-3.0');

export const libraryRequirements: Requirement[] = Object.entries(x11Libraries).map(([name, from]) => ({
  name,
  package: from,
  present: () => succeeds(() => load(name as Library)),
}));

/** Of every private desktop. */
export const commonRequirements: Requirement[] = [
  program('xkbcomp', 'x11-xkb-utils'),
  dataFile('the keyboard layouts', 'X11/xkb/rules/evdev', 'xkb-data'),
  program('dbus-daemon', 'dbus'),
  dataFile('the session bus configuration', 'dbus-1/session.conf', 'dbus'),
  dataFile('the accessibility bus', 'dbus-1/services/org.a11y.Bus.service', 'at-spi2-core'),
  dataFile(
    'the GSettings schemas',
    'glib-2.0/schemas/org.gnome.desktop.interface.gschema.xml',
    'gsettings-desktop-schemas',
  ),
  { name: 'fontconfig', package: 'fontconfig', present: () => existsSync('/etc/fonts/fonts.conf') },
  { name: 'a font', package: 'fonts-dejavu-core', present: () => inDataFolders('fonts').some(holdsFont) },
  ...libraryRequirements,
];

export const desktopRequirements: Requirement[] = [
  program('Xvfb', 'xvfb'),
  program('setxkbmap', 'x11-xkb-utils'),
  program('openbox', 'openbox'),
  ...commonRequirements,
];

const forWayland = 'the desktopKind wayland';

export const waylandRequirements: Requirement[] = [
  program('sway', 'sway', forWayland),
  program('Xwayland', 'xwayland', forWayland),
  program('setpriv', 'util-linux', forWayland),
  program('glib-compile-schemas', 'libglib2.0-bin', forWayland),
];

export const watching = {
  x11: program('x11vnc', 'x11vnc', '--headed and deskwright codegen'),
  wayland: program('wayvnc', 'wayvnc', '--headed on Wayland'),
  window: program('xtigervncviewer', 'tigervnc-viewer', 'a window with --headed'),
};

export const allRequirements = [
  ...desktopRequirements,
  compositorProgram,
  sentinelRuntime,
  videoEncoder,
  textReader,
  ...gtk3Runtime,
  ...waylandRequirements,
  ...Object.values(watching),
];

export const installRemedy = 'Run: npx deskwright install-deps';

export function missingOf(requirements: Requirement[]): Requirement[] {
  return requirements.filter((requirement) => !requirement.present());
}

export function packagesOf(requirements: Requirement[]): string[] {
  return [...new Set(requirements.map((requirement) => requirement.package))];
}

export function assertPlatform(): void {
  if (process.platform !== 'linux')
    throw new Refusal(
      'unsupported',
      `Deskwright runs on Linux only, and this is ${process.platform}. Use a Linux container.`,
    );
  const least = Number(engines.node.replace('>=', ''));
  if (Number.parseInt(process.versions.node, 10) < least)
    throw new Refusal(
      'unsupported',
      `Deskwright needs Node ${least} or later, and this is ${process.versions.node}. Install a newer one.`,
    );
}

export function assertPresent(requirements: Requirement[], remedy = installRemedy): void {
  assertPlatform();
  const missing = missingOf(requirements);
  if (missing.length === 0) return;
  const list = missing.map((requirement) => `${requirement.name} (package ${requirement.package})`).join(', ');
  throw new Refusal('desktop_unavailable', `This machine lacks ${list}. ${remedy}`);
}

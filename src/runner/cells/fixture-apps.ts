// The fixture apps that ship with the package.
import { join } from 'node:path';
import { packageRoot } from '../../contract/package';
import {
  findProgram,
  gtk3Runtime,
  introspection,
  missingOf,
  packagesOf,
  pythonCode,
  type Requirement,
  sentinelRuntime,
  systemPython,
} from '../../desktop/requirements';
import type { App } from '../../locators/app';
import type { Desktop } from '../../locators/desktop';
import { expect } from '../expect';

const fixtures = join(packageRoot, 'fixtures');
const electronInstaller = join(fixtures, 'electron/install.js');
const readyMs = 20_000;

interface FixtureApp {
  title: string;
  command(): string[];
  /** Why it cannot run on this machine, if it cannot. */
  absence(): string | undefined;
}

function python(title: string, folder: string, runtime: Requirement[]): FixtureApp {
  return {
    title,
    command: () => [systemPython, '-B', join(fixtures, folder, 'app.py')],
    absence() {
      const packages = packagesOf(missingOf(runtime));
      return packages.length > 0 ? `The ${title} fixture cannot run. Install: ${packages.join(' ')}` : undefined;
    },
  };
}

function electronPath(): string | undefined {
  return (require(electronInstaller) as { electronPath(): string | undefined }).electronPath();
}

export const fixtureApps = {
  electron: {
    title: 'Electron',
    command: () => [electronPath() ?? 'electron', join(fixtures, 'electron')],
    absence: () =>
      electronPath() ? undefined : `Electron is not installed. To install it, run: node ${electronInstaller}`,
  },
  webkit: python('WebKitGTK', 'webkit', introspection('WebKit2', '4.1', 'gir1.2-webkit2-4.1')),
  gtk3: python('GTK 3', 'gtk3', gtk3Runtime),
  gtk4: python('GTK 4', 'gtk4', introspection('Gtk', '4.0', 'gir1.2-gtk-4.0')),
  qt: python('Qt', 'qt', [{ name: 'PyQt6', package: 'python3-pyqt6', present: pythonCode('import PyQt6.QtCore') }]),
  tk: python('Tk', 'tk', [sentinelRuntime]),
  chromium: {
    title: 'Chromium',
    command: () => [process.execPath, join(fixtures, 'chromium/main.js')],
    absence: () => (findProgram('chromium') ? undefined : 'The Chromium fixture needs chromium on the PATH.'),
  },
} satisfies Record<string, FixtureApp>;

export type FixtureName = keyof typeof fixtureApps;

export function isFixture(name: unknown): name is FixtureName {
  return typeof name === 'string' && Object.hasOwn(fixtureApps, name);
}

/** What the controls that have a name are called, by the ids of the journal's layout. */
export const controlNames: Record<string, string> = {
  'ready-marker': 'Fixture ready',
  'click-target': 'Click target',
  'disabled-button': 'Disabled action',
  'covered-button': 'Covered action',
  overlay: 'Overlay',
  'insert-button': 'Insert',
  'ok-button': 'OK',
  'text-field': 'Name',
  'password-field': 'Password',
  editor: 'Editor',
  'save-button': 'Save',
  checkbox: 'Subscribe',
  'radio-small': 'Small',
  'radio-large': 'Large',
  combo: 'Choice',
  slider: 'Volume',
  spin: 'Quantity',
  'outer-pane': 'Outer pane',
  'inner-pane': 'Inner pane',
  'far-button': 'Far button',
  'drag-source': 'Drag source',
  'drop-target': 'Drop target',
  canvas: 'Canvas',
  'modal-button': 'Open modal',
  'child-button': 'Open child',
};

/** Launches a fixture app, and waits until its journal says that it is ready. */
export async function launchFixture(desktop: Desktop, name: FixtureName, ...options: string[]): Promise<App> {
  const fixture: FixtureApp = fixtureApps[name];
  const [command, ...args] = fixture.command();
  const app = await desktop.launch(command!, { args: [...args, ...options] }).catch((error: unknown) => {
    const absence = fixture.absence();
    throw absence ? new Error(absence, { cause: error }) : error;
  });
  await expect(app.journal).toHaveState({ ready: true }, { timeout: readyMs });
  return app;
}

// What differs between the kinds of desktop.
import type { AtspiBackend } from '../../native/atspi';
import type { AccessibilityBackend } from '../contract/accessibility';
import type { Backend } from '../contract/backend';
import type { Changes } from '../contract/changes';
import type { DesktopSettings, Observer, Spy } from '../contract/desktop';
import type { Owns } from '../contract/processes';
import type { Undo } from '../contract/undo';
import type { Folders } from './folders';
import type { Requirement } from './requirements';
import type { Services } from './services';
import type { VncServer } from './vnc';

export interface Parts {
  settings: DesktopSettings;
  services: Services;
  folders: Folders;
  env: Record<string, string>;
  changes: Changes;
  closing: Undo;
  owns: Owns;
}

/** The back ends that talk to a display. */
export interface Display {
  backend: Pick<Backend, 'windows' | 'input' | 'capture' | 'clipboard'>;
  /** Adds what the display knows of apps' elements to what their bus says. */
  complete: (accessibility: AtspiBackend) => AccessibilityBackend;
  /** Tells apps where the accessibility bus is, as a desktop session does. */
  announceBus?(address: string): Promise<void>;
  spy?: Spy;
  observe(): Promise<Observer>;
}

export interface Kind {
  /** It was there before, with buses of its own, and a person may be at it. */
  shared?: boolean;
  /** Refuses what it can tell will not work, before anything is started. */
  check?(settings: DesktopSettings): Promise<void>;
  vnc?: VncServer;
  requirements(settings: DesktopSettings): Requirement[];
  /** Starts the display's programs, and adds to `env` what names the display. */
  start(parts: Parts): Promise<void>;
  /** Connects to the display that `env` names, and resolves once it is ready for apps. */
  connect(parts: Parts): Promise<Display>;
}

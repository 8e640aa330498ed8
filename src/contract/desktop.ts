import type { Duplex } from 'node:stream';
import { z } from 'zod';
import type { Backend, Seen } from './backend';
import { defaults } from './defaults';
import type { Launcher, ProcessIdentity } from './processes';
import type { Progress } from './progress';

const side = z.int().min(100).max(8192);

export const desktopOptions = z.strictObject({
  desktopKind: z.enum(['x11', 'wayland', 'native']).default(defaults.desktopKind),
  desktopDisposable: z.boolean().default(defaults.desktopDisposable),
  desktopSize: z.strictObject({ width: side, height: side }).default(defaults.desktopSize),
  desktopScale: z
    .literal([1, 2, 3], 'expected 1, 2 or 3: GTK has no fractional scales on X11')
    .default(defaults.desktopScale),
  desktopLocale: z
    .string()
    .regex(
      /^(C|POSIX|[a-z]{2,3}([_-][A-Z][a-z]{3})?([_-][A-Za-z]{2})?)(\.(UTF|utf)-?8)?(@[a-z]+)?$/,
      'expected a UTF-8 locale, such as "de-DE" or "ar_EG.UTF-8"',
    )
    .optional(),
  keyboardLayout: z
    .string()
    .regex(
      /^[\w-]+(\([\w-]+\))?(,[\w-]+(\([\w-]+\))?){0,3}$/,
      'expected up to four XKB layouts, such as "de" or "us,fr(bepo)"',
    )
    .default(defaults.keyboardLayout),
  compositor: z
    .union([z.boolean(), z.literal('picom')], 'expected true, false or "picom"')
    .default(defaults.compositor),
  homeTemplate: z.string().optional(),
  timezoneId: z.string().optional(),
});

export type DesktopOptions = z.input<typeof desktopOptions>;
export type DesktopSettings = z.output<typeof desktopOptions>;

export type StartDesktop = (options: DesktopOptions) => Promise<DesktopHost>;

export interface Violation {
  oracle: 'active_window' | 'focus' | 'stacking' | 'pointer' | 'input' | 'heartbeat' | 'availability';
  detail: string;
}

/** Follows a desktop by its events, on a connection that it shares with nothing. */
export interface Observer {
  /** Resolves once the window is active, has the keyboard, and is on top of the whole screen; from then on it watches. */
  watch(window: number, progress: Progress): Promise<void>;
  /** Waits until the window's app has read all its events, and gives what was seen since `watch`. */
  report(progress: Progress): Promise<{ violations: Violation[]; log: string[] }>;
  close(): void;
}

/** Reports each button and key of a person as it happens. Gives the function that ends this. */
export type Spy = (listener: (seen: Promise<Seen | undefined>) => void) => Promise<() => void>;

/** A running desktop, of any kind. */
export interface DesktopHost {
  readonly settings: DesktopSettings;
  /** A person may be at it. */
  readonly shared: boolean;
  readonly backend: Backend;
  readonly launcher: Launcher;
  readonly home: string;
  /** Only its user can enter it, and it goes with the desktop. */
  readonly folder: string;
  /** The environment in which a program opens on this desktop. */
  readonly env: Readonly<Record<string, string>>;
  /** Where the desktop's apps publish their trees. */
  readonly accessibilityAddress: string;
  /** The file that holds the output of the desktop's own programs. */
  readonly logFile: string;
  /** Every process that the desktop and its launches are known to have held. */
  readonly processes: ProcessIdentity[];
  /** Which part of the desktop has died, if one has. */
  readonly fault: string | undefined;
  /** A closer look than `fault`, which also finds a part that is frozen. */
  examine(): string | undefined;
  /** Its picture and input over RFB, unless it is in plain sight. `check` refuses if the server is not installed. */
  readonly vnc: { check(): void; open: () => Promise<Duplex> } | undefined;
  readonly spy: Spy | undefined;
  observe(): Promise<Observer>;
  /** Ends every process and removes every file. */
  stop(): Promise<void>;
}

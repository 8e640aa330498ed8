import { z } from 'zod';
import { defaults } from '../contract/defaults';
import { type DesktopOptions, desktopOptions } from '../contract/desktop';
import { type DriverChoice, driverChoice } from '../contract/driver-choice';
import { type EvidenceMode, evidenceMode } from '../contract/evidence';
import { validate } from '../contract/validation';
import { type LaunchOptions, launchOptions } from '../locators/options';

/** What Deskwright adds to Playwright's `use`. */
export interface DeskwrightOptions {
  /** `x11`: a private Xvfb. `wayland`: a private headless Sway. `native`: the X11 desktop that the tests are run from. */
  desktopKind: NonNullable<DesktopOptions['desktopKind']>;
  /** Says that nobody is at the native desktop, so that the sentinel may take its screen and its focus. */
  desktopDisposable: boolean;
  /** In physical pixels. 1280×800 times `desktopScale` by default. */
  desktopSize: { width: number; height: number };
  /** How many physical pixels apps draw for each of their own: 1, 2 or 3. */
  desktopScale: number;
  /** The apps' language and formats, such as `de-DE` or `ar_EG.UTF-8`. C.UTF-8 by default. */
  desktopLocale: string | undefined;
  /** Up to four XKB layouts, such as `de` or `us,fr(bepo)`. */
  keyboardLayout: string;
  /** Runs picom, as desktops with shadows and transparency do. */
  compositor: boolean | 'picom';
  /** A folder that is copied into each desktop's HOME. A relative path is from the configuration file. */
  homeTemplate: string | undefined;
  /** `auto` activates the target as a person would, unless a sentinel stands guard. */
  delivery: 'auto' | 'background' | 'foreground';
  /** Whether each test keeps its transcript, pictures and video: always, only if it fails, or never. */
  evidence: EvidenceMode;
  /** Which driver carries out the calls: `in-process`, `mcp`, `cua-driver`, an MCP command, or a module. */
  driver: DriverChoice | undefined;
  /** What the `app` fixture launches. */
  appLaunch: string | ({ command: string } & LaunchOptions) | undefined;
}

export const testOptions = desktopOptions.extend({
  delivery: z.enum(['auto', 'background', 'foreground']).default(defaults.delivery),
  evidence: evidenceMode.default(defaults.evidence),
  driver: driverChoice.optional(),
  headless: z.boolean().default(true),
  actionTimeout: z.number().default(0),
});

export type TestSettings = z.output<typeof testOptions>;

const appLaunchOption = z.preprocess(
  (value) => (typeof value === 'string' ? { command: value } : value),
  launchOptions.extend({ command: z.string() }),
);

export function launchOf(appLaunch: DeskwrightOptions['appLaunch']): z.output<typeof appLaunchOption> {
  return validate(appLaunchOption, appLaunch, 'option appLaunch');
}

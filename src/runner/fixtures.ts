import { resolve } from 'node:path';
import { test as base, type WorkerInfo } from '@playwright/test';
import type { Size } from '../contract/geometry';
import { Undo } from '../contract/undo';
import { validate } from '../contract/validation';
import { assertNoSurvivors } from '../evidence/setting';
import type { App } from '../locators/app';
import type { Desktop } from '../locators/desktop';
import type { Driver } from '../locators/typed-driver';
import type { Sentinel } from '../oracles/sentinel';
import { Guardian } from '../process/guardian';
import { Attempt, rootOf } from './attempt';
import { type WithDriverOption, withDriverOption } from './driver-option';
import { appLaunchOption, type DeskwrightOptions, testOptions, type TestSettings } from './options';
import { Rig } from './rig';

export interface DeskwrightFixtures {
  /** A new private desktop, which ends with the test. */
  desktop: Desktop;
  /** The app that the option `appLaunch` names, already launched on `desktop`. */
  app: App;
  /** The tools of `desktop`, bound to snapshot tokens. */
  driver: Driver;
  /** Proves that input to `desktop` disturbs nobody. */
  sentinel: Sentinel;
}

export interface DeskwrightWorkerFixtures {
  /** A desktop that lasts for the worker. It takes the desktop options of the first test or hook that asks for it. */
  sharedDesktop: Desktop;
}

interface Internals {
  _deskwrightAttempt: Attempt;
  _deskwrightDriver: DeskwrightOptions['driver'];
  _deskwrightTest: void;
  _deskwrightRig: Rig;
}

function settingsOf(options: Record<string, unknown>, info: Pick<WorkerInfo, 'config'>): TestSettings {
  const own = Object.fromEntries(Object.keys(testOptions.shape).map((name) => [name, options[name]]));
  const settings = validate(testOptions, own, 'option');
  const { homeTemplate } = settings;
  return {
    ...settings,
    homeTemplate: homeTemplate && resolve(rootOf(info), homeTemplate),
  };
}

/** Apps keep the room that they have at scale 1. */
const scaled = ({ width, height }: Size, scale: number): Size => ({ width: width * scale, height: height * scale });

// In a worker, the first desktop's guardian starts while the test files still load.
if (process.env.TEST_WORKER_INDEX !== undefined && process.platform === 'linux') Guardian.prepare();

const option = { option: true, box: true } as const;
const defaults = testOptions.parse({});

type Options = Omit<DeskwrightOptions, 'driver'>;
// A configuration may set only what has been declared as an option.
const declared = base.extend<{ driver: unknown }>({ driver: [undefined, option] }) as unknown as typeof base;

/** @internal */
export const withInternals = declared.extend<Options & DeskwrightFixtures & Internals, DeskwrightWorkerFixtures>({
  desktopKind: [defaults.desktopKind, option],
  desktopDisposable: [defaults.desktopDisposable, option],
  desktopSize: [({ desktopScale }, use) => use(scaled(defaults.desktopSize, desktopScale)), option],
  desktopScale: [defaults.desktopScale, option],
  desktopLocale: [undefined, option],
  keyboardLayout: [defaults.keyboardLayout, option],
  compositor: [defaults.compositor, option],
  homeTemplate: [undefined, option],
  delivery: [defaults.delivery, option],
  evidence: [defaults.evidence, option],
  appLaunch: [undefined, option],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
  _deskwrightDriver: [({}, use, { project }) => use((project.use as Partial<DeskwrightOptions>).driver), option],

  _deskwrightAttempt: [
    async (
      {
        desktopKind,
        desktopDisposable,
        desktopSize,
        desktopScale,
        desktopLocale,
        keyboardLayout,
        compositor,
        homeTemplate,
        delivery,
        evidence,
        timezoneId,
        actionTimeout,
        headless,
        _deskwrightDriver: driver,
      },
      use,
      info,
    ) => {
      const options = {
        desktopKind,
        desktopDisposable,
        desktopSize,
        desktopScale,
        desktopLocale,
        keyboardLayout,
        compositor,
        homeTemplate,
        delivery,
        evidence,
        timezoneId,
        actionTimeout,
        headless,
        driver,
      };
      const attempt = (Attempt.current = new Attempt(info, settingsOf(options, info)));
      await use(attempt);
      await attempt.end().finally(() => (Attempt.current = undefined));
    },
    // As for Playwright's own artifacts, this value makes it run for beforeAll and afterAll too.
    { auto: 'all-hooks-included' as unknown as true, box: true, timeout: 0 },
  ],

  // A plain automatic fixture runs for tests, and not for beforeAll and afterAll.
  _deskwrightTest: [
    ({ _deskwrightAttempt: attempt }, use) => {
      attempt.isTest = true;
      return use();
    },
    { auto: true, box: true },
  ],

  // Every wait in here has a deadline of its own, and evidence must be saved even when the test has used up its time.
  _deskwrightRig: [
    async ({ _deskwrightAttempt: attempt }, use) => {
      const rig = await attempt.startRig();
      const failing = new Undo();
      failing.add(() => rig.stop());
      const end = await failing.unlessFails(async () => attempt.own(rig));
      await use(rig);
      await end();
    },
    { box: true, timeout: 0 },
  ],

  desktop: ({ _deskwrightRig: rig }, use) => use(rig.desktop),
  driver: ({ desktop }, use) => use(desktop.driver),
  sentinel: ({ _deskwrightRig: rig }, use) => use(rig.sentinel),

  app: async ({ desktop, appLaunch }, use) => {
    if (appLaunch === undefined)
      throw new Error("The app fixture needs the option appLaunch, as in test.use({ appLaunch: 'mousepad' }).");
    const { command, ...options } = validate(appLaunchOption, appLaunch, 'option appLaunch');
    await use(await desktop.launch(command, options));
  },

  sharedDesktop: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
    async ({}, use, info) => {
      const rig = await (Attempt.current?.startRig() ?? Rig.start(settingsOf(info.project.use, info), rootOf(info)));
      rig.context.onUse = () => Attempt.current?.borrow(rig);
      await use(rig.desktop);
      await rig.stop();
      assertNoSurvivors(rig.host.processes);
    },
    { scope: 'worker', timeout: 0 },
  ],
});

/** Playwright's `test`, with desktop fixtures and options. */
export const test = withDriverOption(withInternals) as unknown as WithDriverOption<
  ReturnType<typeof base.extend<Options & DeskwrightFixtures, DeskwrightWorkerFixtures>>
>;

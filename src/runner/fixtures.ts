import { test as base } from '@playwright/test';
import { defaults } from '../contract/defaults';
import type { StartDesktop } from '../contract/desktop';
import type { Size } from '../contract/geometry';
import { Undo } from '../contract/undo';
import type { App } from '../locators/app';
import type { Desktop } from '../locators/desktop';
import type { Driver } from '../locators/typed-driver';
import type { Sentinel } from '../oracles/sentinel';
import { type WithDriverOption, withDriverOption } from './driver-option';
import type { DeskwrightOptions } from './options';
import type { Rig } from './rig';
import { engine, Running } from './running';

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
  _deskwrightRunning: Running;
  _deskwrightDriver: DeskwrightOptions['driver'];
  _deskwrightTest: void;
  _deskwrightRig: Rig;
}

/** Apps keep the room that they have at scale 1. */
const scaled = ({ width, height }: Size, scale: number): Size => ({ width: width * scale, height: height * scale });

const option = { option: true, box: true } as const;

type Options = Omit<DeskwrightOptions, 'driver'>;
// A configuration may set only what has been declared as an option.
const declared = base.extend<{ driver: unknown }>({ driver: [undefined, option] }) as unknown as typeof base;

/** @internal */
export const withInternals = declared.extend<
  Options & DeskwrightFixtures & Internals,
  DeskwrightWorkerFixtures & { _deskwrightSpares: StartDesktop }
>({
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

  _deskwrightRunning: [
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
      const running = (Running.current = new Running(info, options));
      await use(running);
      await running.end().finally(() => (Running.current = undefined));
    },
    // As for Playwright's own artifacts, this value makes it run for beforeAll and afterAll too.
    { auto: 'all-hooks-included' as unknown as true, box: true, timeout: 0 },
  ],

  // A plain automatic fixture runs for tests, and not for beforeAll and afterAll.
  _deskwrightTest: [
    ({ _deskwrightRunning: running }, use) => {
      running.isTest = true;
      return use();
    },
    { auto: true, box: true },
  ],

  // Every wait in here has a deadline of its own, and evidence must be saved even when the test has used up its time.
  _deskwrightRig: [
    async ({ _deskwrightRunning: running, _deskwrightSpares: start }, use) => {
      const { attempt } = running;
      const rig = await attempt.startRig(start);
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
    const { command, ...options } = (require('./options') as typeof import('./options')).launchOf(appLaunch);
    await use(await desktop.launch(command, options));
  },

  sharedDesktop: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
    async ({}, use, info) => {
      const { startForWorker, stopForWorker } = engine();
      const rig = await (Running.current?.attempt.startRig() ?? startForWorker(info));
      rig.context.onUse = () => Running.current?.attempt.borrow(rig);
      await use(rig.desktop);
      await stopForWorker(rig);
    },
    { scope: 'worker', timeout: 0 },
  ],

  _deskwrightSpares: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const spares = new (engine().Spares)();
      await use((options) => spares.take(options));
      await spares.close();
    },
    { scope: 'worker', box: true, timeout: 0 },
  ],
});

/** Playwright's `test`, with desktop fixtures and options. */
export const test = withDriverOption(withInternals) as unknown as WithDriverOption<
  ReturnType<typeof base.extend<Options & DeskwrightFixtures, DeskwrightWorkerFixtures>>
>;

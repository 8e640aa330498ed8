import { errors, test } from '@playwright/test';
import type { DesktopHost, StartDesktop } from '../contract/desktop';
import type { DriverChoice } from '../contract/driver-choice';
import { startDesktop } from '../desktop';
import { Driver } from '../driver/driver';
import { Session } from '../driver/session';
import { Recorder } from '../evidence/recorder';
import { Context, type Instrument } from '../locators/context';
import { Desktop } from '../locators/desktop';
import { Sentinel } from '../oracles/sentinel';
import type { Connection } from '../server/drivers/connect';
import type { Watch } from '../watch/watch';
import { limitHeapGrowth } from './garbage';
import type { TestSettings } from './options';

/** A running desktop with every layer on top of it. */
export class Rig {
  readonly session: Session;
  readonly context: Context;
  readonly desktop: Desktop;
  readonly sentinel: Sentinel;

  /** The driver in other processes, if one carries out the calls. */
  connection: Connection | undefined;
  #watch: Watch | undefined;

  /** `root` is where a driver's relative paths start. */
  static async start(settings: TestSettings, root = '.', start: StartDesktop = startDesktop): Promise<Rig> {
    const { delivery, actionTimeout, evidence: _evidence, driver, headless, ...desktopOptions } = settings;
    limitHeapGrowth();
    const rig = new Rig(await start(desktopOptions));
    rig.configure({ delivery, actionTimeout });
    try {
      if (!headless) await rig.#show();
      await rig.connect(driver ?? 'in-process', root);
    } catch (error) {
      await rig.stop();
      throw error;
    }
    return rig;
  }

  private constructor(readonly host: DesktopHost) {
    const driver = new Driver(host);
    driver.record = (request) => new Recorder(driver, request);
    this.session = new Session(driver);
    this.context = new Context(this.session);
    this.context.instrument = asStep;
    this.desktop = new Desktop(this.context, host);
    this.sentinel = new Sentinel(driver);
  }

  /** Sets what may differ between the tests that share a desktop. */
  configure({ delivery, actionTimeout }: Pick<TestSettings, 'delivery' | 'actionTimeout'>): void {
    this.session.delivery = delivery;
    this.context.actionTimeout = actionTimeout;
  }

  /** Hands the calls from now on to another driver. */
  async connect(choice: DriverChoice, root: string): Promise<void> {
    const { driver } = this.session;
    await this.connection?.close();
    driver.relay = this.connection = undefined;
    // The MCP library is loaded only where it is needed.
    if (choice === 'in-process') return;
    const { connectDriver } = require('../server/drivers/connect') as typeof import('../server/drivers/connect');
    driver.relay = this.connection = await connectDriver(choice, driver, root);
  }

  /** Runs `body` with this process's driver, whatever has become of another. */
  async locally<T>(body: () => Promise<T>): Promise<T> {
    this.session.driver.relay = undefined;
    return body().finally(() => (this.session.driver.relay = this.connection));
  }

  async #show(): Promise<void> {
    const { Watch } = require('../watch/watch') as typeof import('../watch/watch');
    const watch = (this.#watch = await Watch.start(this.host));
    this.context.pause = async () => {
      if (!watch) throw new Error('desktop.pause() needs a private desktop. On a native one, use a breakpoint.');
      if (insideTest()) test.info().setTimeout(0);
      await watch.pause(this.context.progress(0));
    };
  }

  async stop(): Promise<void> {
    try {
      await this.#watch?.stop();
      await this.connect('in-process', '.');
      await this.session.end();
    } finally {
      await this.host.stop();
    }
  }
}

const asStep: Instrument = (title, { location }, body) => {
  const run = (): ReturnType<typeof body> =>
    body().catch((error: unknown) => {
      throw error instanceof Error && error.name === 'TimeoutError'
        ? Object.setPrototypeOf(error, errors.TimeoutError.prototype)
        : error;
    });
  return insideTest() ? test.step(title, run, { location }) : run();
};

/** A worker's fixtures are torn down outside any test, where there can be no steps. */
function insideTest(): boolean {
  try {
    return Boolean(test.info());
  } catch {
    return false;
  }
}

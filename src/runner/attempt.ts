import { dirname, resolve } from 'node:path';
import type { TestInfo, WorkerInfo } from '@playwright/test';
import type { StartDesktop } from '../contract/desktop';
import { nameOfDriver } from '../contract/driver-choice';
import { formatVersion, type OwnedProcesses } from '../contract/evidence';
import { isRefusal, messageOf } from '../contract/refusal';
import { annotations } from '../contract/run';
import { Undo } from '../contract/undo';
import { validate } from '../contract/validation';
import { assertEncoderPresent } from '../evidence/encoder';
import { explainFailedWrite } from '../evidence/records';
import { assertNoSurvivors, teardownOf } from '../evidence/setting';
import { testOptions, type TestSettings } from './options';
import { collectGarbageIfGrown } from './garbage';
import { Rig } from './rig';
import { TestEvidence } from './test-evidence';

export { Spares } from '../desktop/spares';

/** A `beforeAll` or `afterAll` hook shares the output folder of a test. */
const hookFolders = new WeakMap<TestInfo, number>();

/** Where the relative paths of options start. */
export function rootOf({ config }: Pick<TestInfo, 'config'>): string {
  // The configuration of `deskwright verify` is inside the package.
  const { deskwrightRoot } = config.metadata as { deskwrightRoot?: string };
  return deskwrightRoot ?? resolve(config.configFile ? dirname(config.configFile) : '.');
}

export function settingsOf(options: Record<string, unknown>, info: Pick<WorkerInfo, 'config'>): TestSettings {
  const own = Object.fromEntries(Object.keys(testOptions.shape).map((name) => [name, options[name]]));
  const settings = validate(testOptions, own, 'option');
  const { homeTemplate } = settings;
  return {
    ...settings,
    homeTemplate: homeTemplate && resolve(rootOf(info), homeTemplate),
  };
}

/** For a worker's fixture, outside any test. */
export function startForWorker(info: WorkerInfo): Promise<Rig> {
  return Rig.start(settingsOf(info.project.use, info), rootOf(info));
}

export async function stopForWorker(rig: Rig): Promise<void> {
  await rig.stop();
  assertNoSurvivors(rig.host.processes);
}

/** One run of a test or of a hook, and the desktops that it uses. */
export class Attempt {
  readonly #closing = new Undo();
  readonly #rigs = new Set<Rig>();

  constructor(
    readonly info: TestInfo,
    readonly settings: TestSettings,
    readonly isTest: boolean,
  ) {
    if (settings.driver !== undefined)
      info.annotations.push({ type: annotations.driver, description: nameOfDriver(settings.driver) });
  }

  /** Starts a desktop. If it cannot be had, that is the machine's failure and not the test's. */
  async startRig(start?: StartDesktop): Promise<Rig> {
    try {
      if (this.settings.evidence !== 'off') assertEncoderPresent();
      return await Rig.start(this.settings, rootOf(this.info), start);
    } catch (error) {
      if (!isRefusal(error, 'invalid_arguments')) this.blameEnvironment(messageOf(error));
      throw error;
    }
  }

  blameEnvironment(description: string): void {
    this.info.annotations.push({ type: annotations.environment, description });
  }

  /** Starts keeping evidence of a desktop that ends with the test. Gives the function that ends both. */
  own(rig: Rig): () => Promise<void> {
    const evidence = this.#keepEvidence(rig);
    const closing = new Undo();
    closing.add(() => assertNoSurvivors(rig.host.processes));
    closing.add(() => rig.stop());
    closing.add(() => evidence.saveOutput());
    closing.add(() => Promise.all(rig.host.launcher.launches.map((launch) => launch.end())));
    return () => this.#finish(rig, evidence, closing, () => teardownOf(rig.host.processes));
  }

  /** The same for a desktop that lasts longer, from the first time that the test uses it. */
  borrow(rig: Rig): void {
    if (this.#rigs.has(rig)) return;
    rig.configure(this.settings);
    const evidence = this.#keepEvidence(rig);
    const closing = new Undo();
    closing.add(() => evidence.saveOutput());
    const processes = (): OwnedProcesses => ({
      version: formatVersion,
      processes: rig.host.processes,
      teardown: 'shared',
    });
    this.#closing.add(() => this.#finish(rig, evidence, closing, processes));
  }

  end(): Promise<void> {
    return this.#closing.run().finally(collectGarbageIfGrown);
  }

  async #finish(rig: Rig, evidence: TestEvidence, closing: Undo, processes: () => OwnedProcesses): Promise<void> {
    // A pass on a desktop that broke unnoticed proves nothing. A test that was told, and passed, meant it.
    const meant = rig.context.warned && this.info.status === this.info.expectedStatus;
    const broken = meant ? undefined : rig.host.examine();
    const failures: unknown[] = broken
      ? [new Error(`The desktop broke: ${broken}. See desktop.log in the test's output.`)]
      : [];
    if (broken) this.blameEnvironment(`The desktop broke: ${broken}.`);
    closing.add(() => evidence.saveLastState());
    await closing.run().catch((error: unknown) => failures.push(error));
    try {
      evidence.seal(processes(), failures.length > 0);
    } catch (error) {
      failures.push(error);
    }
    if (failures.length > 0) throw unsaved(failures[0]);
  }

  #keepEvidence(rig: Rig): TestEvidence {
    const { info } = this;
    this.#rigs.add(rig);
    rig.context.warned = false;
    if (!this.isTest) hookFolders.set(info, (hookFolders.get(info) ?? 0) + 1);
    const name = !this.isTest
      ? `hook-${hookFolders.get(info)}`
      : this.#rigs.size > 1
        ? `desktop-${this.#rigs.size}`
        : '';
    try {
      return new TestEvidence(rig, info, this.settings, info.outputPath(name));
    } catch (error) {
      throw unsaved(error);
    }
  }
}

/** An error of the system gets words that say what it was about. */
function unsaved(error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  return new Error(`The evidence could not be saved: ${explainFailedWrite(error)}`, { cause: error });
}

import type { TestInfo } from '@playwright/test';
import { Undo } from '../contract/undo';
import type { TestSettings } from './options';
import type { Rig } from './rig';
import { TestEvidence } from './test-evidence';

/** One run of a test or of a hook, and the desktops that it uses. */
export class Attempt {
  /** The one that is running in this worker. */
  static current: Attempt | undefined;
  readonly #closing = new Undo();
  readonly #rigs = new Set<Rig>();

  constructor(
    readonly info: TestInfo,
    readonly settings: TestSettings,
  ) {}

  /** Starts keeping evidence of a desktop that ends with the test. Gives the function that ends both. */
  own(rig: Rig): () => Promise<void> {
    const evidence = this.#keepEvidence(rig);
    const closing = new Undo();
    closing.add(() => evidence.saveProcesses());
    closing.add(() => rig.stop());
    closing.add(() => evidence.saveOutput());
    closing.add(() => Promise.all(rig.host.launcher.launches.map((launch) => launch.end())));
    closing.add(() => evidence.saveLastState());
    return () => closing.run();
  }

  /** The same for a desktop that lasts longer, from the first time that the test uses it. */
  borrow(rig: Rig): void {
    if (this.#rigs.has(rig)) return;
    rig.configure(this.settings);
    const evidence = this.#keepEvidence(rig);
    this.#closing.add(() => evidence.saveProcesses());
    this.#closing.add(() => evidence.saveOutput());
    this.#closing.add(() => evidence.saveLastState());
  }

  end(): Promise<void> {
    return this.#closing.run();
  }

  #keepEvidence(rig: Rig): TestEvidence {
    this.#rigs.add(rig);
    return new TestEvidence(
      rig,
      this.info,
      this.#rigs.size === 1 ? this.info.outputDir : this.info.outputPath(`desktop-${this.#rigs.size}`),
    );
  }
}

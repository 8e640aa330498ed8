import type { TestInfo } from '@playwright/test';
import { Guardian } from '../process/guardian';
import type { Attempt } from './attempt';

/** Loads all that a desktop needs. Its first guardian starts meanwhile. */
export function engine(): typeof import('./attempt') {
  if (process.platform === 'linux') Guardian.prepare();
  return require('./attempt') as typeof import('./attempt');
}

/** A test or a hook that is under way. It costs nothing until it uses a desktop. */
export class Running {
  /** The one in this worker. */
  static current: Running | undefined;
  /** False for a `beforeAll` or `afterAll` hook. */
  isTest = false;
  #attempt: Attempt | undefined;

  constructor(
    readonly info: TestInfo,
    readonly options: Record<string, unknown>,
  ) {}

  get attempt(): Attempt {
    if (this.#attempt) return this.#attempt;
    const { Attempt, settingsOf } = engine();
    return (this.#attempt = new Attempt(this.info, settingsOf(this.options, this.info), this.isTest));
  }

  async end(): Promise<void> {
    await this.#attempt?.end();
  }
}

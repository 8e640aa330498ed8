// Where a test's baselines are, and when they are written. All that is not in Playwright's public API is used here.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type MatcherReturnType, type PlaywrightTestConfig, test, type TestInfo } from '@playwright/test';

type ExpectConfig = NonNullable<PlaywrightTestConfig['expect']>;

interface Internals {
  /** `snapshotPath`, but it also counts unnamed snapshots, together with those of Playwright's own matchers. */
  _resolveSnapshotPaths(
    kind: 'aria' | 'screenshot',
    name: string | string[] | undefined,
    count: 'updateSnapshotIndex',
    unnamedExtension?: string,
  ): { absoluteSnapshotPath: string; relativeOutputPath: string };
  _projectInternal: { expect?: ExpectConfig };
}

/** What Playwright also takes from the result of a matcher. */
export interface SnapshotResult extends MatcherReturnType {
  /** Fails the test, and lets it go on. */
  softError?: Error;
  shouldNotRetryTest?: boolean;
  /** Code to stand in the place of the matcher's first argument. */
  suggestedRebaseline?: string;
}

const current = (): TestInfo & Internals => test.info() as TestInfo & Internals;

export const expectConfig = (): ExpectConfig => current()['_projectInternal'].expect ?? {};

export const ignoresSnapshots = (): boolean => current().project.ignoreSnapshots;

export interface BaselineFile {
  path: string;
  /** Its name among the test's output. */
  outputName: string;
  content: Buffer | undefined;
}

export function baselineFile(kind: 'aria' | 'screenshot', name: string | string[] | undefined): BaselineFile {
  const extension = kind === 'screenshot' ? '.png' : undefined;
  const paths = current()['_resolveSnapshotPaths'](kind, name, 'updateSnapshotIndex', extension);
  const path = paths.absoluteSnapshotPath;
  return { path, outputName: paths.relativeOutputPath, content: existsSync(path) ? readFileSync(path) : undefined };
}

export function writeFile(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Before 1.64, what is now `default` went by the name of `missing`. */
function updateMode(): TestInfo['config']['updateSnapshots'] {
  const { updateSnapshots, version } = current().config;
  return updateSnapshots === 'missing' && /^1\.6[0-3]\./.test(version) ? 'default' : updateSnapshots;
}

/** What `updateSnapshots` means for one assertion. */
export class Updating {
  readonly #mode = updateMode();
  readonly #missing: boolean;
  readonly #negated: boolean;

  constructor(missing: boolean, negated: boolean) {
    this.#missing = missing;
    this.#negated = negated;
  }

  /** Whether what was seen becomes the baseline. */
  writes(matched: boolean): boolean {
    if (this.#negated || this.#mode === 'none') return false;
    return this.#missing || this.#mode === 'all' || (this.#mode === 'changed' && !matched);
  }

  /** Reads the baseline. A damaged one is an error, unless it is to be replaced anyway. */
  readable<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (this.#mode !== 'all' || this.#negated) throw error;
      return undefined;
    }
  }

  /** The failure of an assertion that has no baseline, and may write none. */
  refusal(name: string, what: string): SnapshotResult | undefined {
    if (!this.#missing || this.writes(false)) return undefined;
    const remedy = this.#negated ? 'Matchers using ".not" write none' : 'Run with --update-snapshots to write it';
    return { name, pass: this.#negated, message: () => `${what}. ${remedy}.` };
  }

  /** Unless it was asked for, a new baseline fails its test, as nothing has been checked. A retry would only hide that. */
  written(name: string, what: string): SnapshotResult {
    const passed = { name, pass: true, message: () => '' };
    if (this.#mode === 'default') return { ...passed, softError: new Error(what), shouldNotRetryTest: true };
    console.log(what);
    return passed;
  }
}

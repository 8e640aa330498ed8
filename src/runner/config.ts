import { join } from 'node:path';
import {
  defineConfig as definePlaywrightConfig,
  type PlaywrightTestConfig,
  type ReporterDescription,
} from '@playwright/test';
import { defaults } from '../contract/defaults';
import { packageRoot } from '../contract/package';
import type { DeskwrightOptions } from './options';

export type DeskwrightConfig<TestOptions = object, WorkerOptions = object> = PlaywrightTestConfig<
  DeskwrightOptions & TestOptions,
  WorkerOptions
>;

/** Playwright's `defineConfig`, with Deskwright's options in `use`. */
export function defineConfig<TestOptions = object, WorkerOptions = object>(
  config: DeskwrightConfig<TestOptions, WorkerOptions>,
  ...overrides: DeskwrightConfig<TestOptions, WorkerOptions>[]
): DeskwrightConfig<TestOptions, WorkerOptions> {
  const merged = definePlaywrightConfig<DeskwrightOptions & TestOptions, WorkerOptions>(config, ...overrides);
  // Playwright ignores an option that nothing declares. Any name may be a project's own, but these look like ours.
  const ours = /^(desktop[A-Z]|keyboardL|homeT|appLa)/;
  const optionNames = Object.keys(defaults);
  const given = [merged, ...(merged.projects ?? [])].flatMap(({ use }) => Object.keys(use ?? {}));
  const unknown = given.find((name) => ours.test(name) && !optionNames.includes(name));
  if (unknown)
    throw new Error(`Unknown option "${unknown}" in use. Deskwright's options are: ${optionNames.join(', ')}.`);
  const globalSetup = new Set([require.resolve('./check-machine'), ...[merged.globalSetup ?? []].flat()]);
  const { reporter = process.env.CI ? 'dot' : 'list' } = merged;
  const reporters: ReporterDescription[] = typeof reporter === 'string' ? [[reporter]] : reporter;
  // First, so that the others get each trace with its pictures.
  const forTraces = join(packageRoot, 'dist/reporters/trace.js');
  const rest = reporters.filter(([name]) => name !== forTraces);
  return { ...merged, globalSetup: [...globalSetup], reporter: [[forTraces], ...rest] };
}

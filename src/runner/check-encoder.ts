import type { FullConfig } from '@playwright/test';
import { assertEncoderPresent } from '../evidence/encoder';
import type { DeskwrightOptions } from './options';

/** A global set-up: without ffmpeg the run fails once, and not in every test. */
export = function checkEncoder({ projects }: FullConfig<DeskwrightOptions>): void {
  if (projects.some(({ use }) => use.evidence !== 'off')) assertEncoderPresent();
};

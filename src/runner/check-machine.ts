import type { FullConfig } from '@playwright/test';
import { assertEncoderPresent } from '../evidence/encoder';
import type { DeskwrightOptions } from './options';

/** A global set-up: on a machine that cannot give what the projects ask for, the run fails once, and not in every test. */
export = async function checkMachine({ projects }: FullConfig<DeskwrightOptions>): Promise<void> {
  if (projects.some(({ use }) => use.evidence !== 'off')) assertEncoderPresent();
  // The configuration lists every project, whichever are to run.
  const named = process.argv.flatMap((word, index) =>
    process.argv[index - 1] === '--project' ? word : (/^--project=(.*)/.exec(word)?.[1] ?? []),
  );
  const chosen = projects.filter(({ name }) => named.length === 0 || named.includes(name));
  for (const desktopKind of new Set(chosen.map(({ use }) => use.desktopKind))) {
    if (desktopKind === undefined) continue;
    const { desktopOptions } = require('../contract/desktop') as typeof import('../contract/desktop');
    const { checkDesktop } = require('../desktop') as typeof import('../desktop');
    const { data } = desktopOptions.safeParse({ desktopKind });
    if (data) await checkDesktop(data);
  }
};

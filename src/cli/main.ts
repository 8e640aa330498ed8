#!/usr/bin/env node
// Each command lives in a file of its own, which is loaded only when that command runs.
import { Command } from 'commander';
import { packageVersion } from '../contract/package';
import { messageOf } from '../contract/refusal';

const program = new Command('deskwright')
  .description('Playwright for desktop apps. Tests themselves run with "npx playwright test".')
  .version(packageVersion)
  .showHelpAfterError();

program
  .command('doctor')
  .description('check that this machine can run private desktops; changes nothing')
  .option('--json', 'print the report as JSON')
  .action(async (options: { json?: boolean }) => (await import('./doctor.js')).doctor(options));

program
  .command('install-deps')
  .description('install the missing system packages with apt, through sudo when not root')
  .option('--dry-run', 'print the commands without running them')
  .action(async (options: { dryRun?: boolean }) => (await import('./install-deps.js')).installDeps(options));

program.parseAsync().catch((error: unknown) => {
  console.error(`deskwright: ${messageOf(error)}`);
  process.exitCode = 1;
});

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
  .command('init')
  .description('add a configuration, a first test and a CI workflow to this project; overwrites nothing')
  .action(async () => (await import('./init.js')).init());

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

program
  .command('verify')
  .description('prove on this machine that input is delivered, and leave a directory of evidence')
  .argument('[kind]', 'the kind of desktop: x11, wayland or native', 'x11')
  .option('--disposable', 'for native: nobody is at this desktop, so its screen and focus may be taken')
  .option('--grep <pattern>', 'run the cells whose ids match, in place of the short set')
  .option('--all', 'run the whole matrix')
  .option(
    '--driver <driver>',
    'in-process, mcp, cua-driver, the command of an MCP server, or a module; repeat it to compare',
    (driver: string, earlier?: string[]) => [...(earlier ?? []), driver],
  )
  .option('--compositor', 'run with picom')
  .option('--require-electron', 'fail if Electron is not installed, in place of leaving its cells out')
  .option('--commit <hash>', 'fail unless this Deskwright was made from that commit')
  .option('--deadline <seconds>', 'stop after this long (default: 120, and 10 for each cell)')
  .option('--workers <count>', 'cells to run at once (default: one for each core, up to 4)')
  .option('--output <folder>', 'where the run gets its directory (default: artifacts)')
  .action(async (kind: string, options: object) => (await import('./verify/index.js')).verify({ kind, ...options }));

program
  .command('check')
  .description('check that a run passed and that its evidence is whole; changes nothing')
  .argument('<dir>', 'the directory that the run printed after "Evidence:"')
  .action(async (directory: string) => (await import('./check.js')).check(directory));

program
  .command('show')
  .description("open a run's evidence in a browser")
  .argument('[dir]', "a run's directory, or a folder of them, of which the latest is taken (default: artifacts)")
  .action(async (directory?: string) => (await import('./show.js')).show(directory));

desktopCommand('tree', "print an app's tree, with a locator for each control")
  .argument('<app...>', 'the program and its arguments, after --')
  .action(async (app: string[], options: object) => (await import('./tree.js')).tree(app, options));

desktopCommand('codegen', 'show an app live, and write a test as you use it')
  .argument('<app...>', 'the program and its arguments, after --')
  .option('-o, --output <file>', 'a new file for the test (default: print it at the end)')
  .action(async (app: string[], options: object) => (await import('./codegen.js')).codegen(app, options));

function serverCommand(name: string, description: string, socket: string): Command {
  return desktopCommand(name, description)
    .option('--socket <path>', socket)
    .option('--transcript <file>', 'append every call and its answer to this file, as JSON lines')
    .option('--idle-timeout <seconds>', 'end a session that has had no call for this long; 0 for never (default: 900)');
}

function desktopCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--desktop-kind <kind>', 'x11, wayland or native (default: x11)')
    .option('--desktop-size <size>', 'in physical pixels (default: 1280x800, times the scale)')
    .option('--desktop-scale <scale>', '1, 2 or 3 (default: 1)')
    .option('--desktop-locale <locale>', "the apps' language and formats, such as de-DE")
    .option('--keyboard-layout <layouts>', 'up to four XKB layouts (default: us)')
    .option('--timezone-id <zone>', 'such as Europe/Berlin')
    .option('--home-template <folder>', "copied into the desktop's HOME")
    .option('--compositor', 'run with picom');
}

serverCommand(
  'serve',
  'run the driver and a private desktop as a daemon, and print its socket',
  'where to listen (default: in a new private folder)',
).action(async (options: object) => (await import('./serve.js')).serve(options));

serverCommand(
  'mcp',
  "serve the driver's tools over MCP on stdio, on a private desktop or through a daemon",
  'use the daemon that listens there, in place of a desktop of its own',
).action(async (options: object) => (await import('./mcp.js')).mcp(options));

program.parseAsync().catch((error: unknown) => {
  console.error(`deskwright: ${messageOf(error)}`);
  process.exitCode = 1;
});

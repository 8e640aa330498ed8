import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const browserName = /^(chromium|google-chrome|chrome|microsoft-edge|brave)(-(browser|stable|beta|unstable|dev))?$/;

/** The switches that `program` needs on a test desktop and that `args` lacks. Only Chromium and Electron need any. */
export function switchesFor(program: string, args: string[]): string[] {
  const real = realpathSync(program);
  const browser = [program, real].some((file) => browserName.test(basename(file)));
  const embedsChromium = ['resources.pak', 'chrome_100_percent.pak'].every((file) =>
    existsSync(join(dirname(real), file)),
  );
  if (!browser && !embedsChromium && basename(program) !== 'electron') return [];
  const switches = [
    '--force-renderer-accessibility',
    // Chromium does not start as root with its sandbox on. Other users keep the sandbox.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(browser ? ['--no-first-run', '--no-default-browser-check', '--password-store=basic', '--test-type'] : []),
    ...(browser ? ['--disable-background-networking', '--disable-component-update', '--disable-sync'] : []),
  ];
  const nameOf = (argument: string): string => argument.split('=')[0]!;
  return switches.filter((wanted) => !args.some((given) => nameOf(given) === nameOf(wanted)));
}

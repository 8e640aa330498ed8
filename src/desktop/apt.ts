import { spawnSync } from 'node:child_process';
import { describeExit } from '../contract/processes';
import { Refusal } from '../contract/refusal';
import { findProgram } from './requirements';

// A machine that has just booted may be running its own upgrades, which hold dpkg's lock.
const install = ['install', '--yes', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300'];

/** Installs Debian or Ubuntu packages, through sudo when not root, and says what it does. */
export function installPackages(packages: string[], { dryRun = false } = {}): void {
  const list = packages.join(' ');
  const cannot = (cause: string): Refusal => new Refusal('unsupported', `${cause}: ${list}`);
  if (!findProgram('apt-get')) {
    throw cannot("This system has no apt-get. Install your distribution's equivalents of these Debian packages");
  }
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo'];
  if (asRoot.length > 0 && !dryRun && !findProgram('sudo')) {
    throw cannot('You are not root, and this system has no sudo. Have root run apt-get install');
  }

  const run = (...command: string[]): string | undefined => {
    const [file, ...args] = [...asRoot, ...command];
    console.log(`$ ${[file, ...args].join(' ')}`);
    if (dryRun) return undefined;
    const { error, status, signal } = spawnSync(file!, args, { stdio: 'inherit' });
    return error?.message ?? (status === 0 ? undefined : describeExit({ code: status, signal }));
  };
  console.log(`${dryRun ? 'Would install' : 'Installing'} system packages: ${list}`);
  // One unreachable source fails the update, though the others may hold all that we need. The install decides.
  run('apt-get', 'update');
  const failure = run('/usr/bin/env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...install, ...packages);
  if (failure) throw cannot(`apt-get ${failure}; its output above says why. Mend that, and install these packages`);
}

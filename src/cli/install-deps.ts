import { installPackages } from '../desktop/apt';
import { allRequirements, assertPlatform, assertPresent, missingOf, packagesOf } from '../desktop/requirements';

export function installDeps({ dryRun = false }: { dryRun?: boolean }): void {
  assertPlatform();
  const packages = packagesOf(missingOf(allRequirements));
  if (packages.length === 0) return console.log('Every system package that Deskwright needs is installed.');
  installPackages(packages, { dryRun });
  if (dryRun) return;
  assertPresent(allRequirements, 'apt has installed the packages, so check PATH, or reinstall them.');
  console.log('Every system package that Deskwright needs is installed.');
}

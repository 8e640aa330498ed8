import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../contract/package';

/** The commit that this copy of the package was made from, where that can be known. */
function ownCommit(): string | undefined {
  if (existsSync(join(packageRoot, '.git')))
    return execFileSync('git', ['rev-parse', 'HEAD'], { cwd: packageRoot, encoding: 'utf8', timeout: 10_000 }).trim();
  // For a package installed from git, npm notes the commit after the address.
  const lockFile = join(packageRoot, '../.package-lock.json');
  if (!existsSync(lockFile)) return undefined;
  const { packages } = JSON.parse(readFileSync(lockFile, 'utf8')) as {
    packages?: Record<string, { resolved?: string }>;
  };
  return /#([\da-f]{40,})$/.exec(packages?.['node_modules/deskwright']?.resolved ?? '')?.[1];
}

/** Gives the whole hash. */
export function assertCommit(wanted: string): string {
  const commit = ownCommit();
  if (commit?.startsWith(wanted.toLowerCase())) return commit;
  throw new Error(
    commit
      ? `this Deskwright is commit ${commit}, not ${wanted}`
      : `this Deskwright is neither a checkout nor installed from git, so it cannot be shown to be commit ${wanted}`,
  );
}

import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';

/** A path; or a lock file with what it protects, which are ours only while it holds this pid. */
export type Leftover = string | { lock: string; holder: number; protects: string[] };

export function holderOf(lock: string): number | undefined {
  try {
    return Number.parseInt(readFileSync(lock, 'latin1'), 10);
  } catch {
    return undefined;
  }
}

/** Removes files and folders of ours, with all that apps have left in them. */
export function removeFiles(leftovers: Leftover[]): void {
  const paths = leftovers.flatMap((each) =>
    typeof each === 'string' ? each : holderOf(each.lock) === each.holder ? [...each.protects, each.lock] : [],
  );
  for (const path of paths) {
    try {
      rmSync(path, { recursive: true, force: true });
    } catch {
      // An app may have left a read-only folder, which cannot be emptied as it is.
      spawnSync('/bin/chmod', ['-R', 'u+rwX', '--', path]);
      spawnSync('/bin/rm', ['-rf', '--', path]);
    }
  }
}

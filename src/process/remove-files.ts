import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

/** Removes files and folders of ours, with all that apps have left in them. */
export function removeFiles(paths: string[]): void {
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

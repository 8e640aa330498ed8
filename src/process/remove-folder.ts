import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

/** Removes a folder of ours with all that apps have left in it. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // An app may have left a read-only folder, which cannot be emptied as it is.
    spawnSync('/bin/chmod', ['-R', 'u+rwX', '--', folder]);
    spawnSync('/bin/rm', ['-rf', '--', folder]);
  }
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Saves a picture where the user asked, if they did, and gives it back. */
export function savePicture(png: Buffer, path: string | undefined): Buffer {
  if (path === undefined) return png;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, png);
  return png;
}

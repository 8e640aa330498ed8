import { chmodSync, copyFileSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '../contract/refusal';

/** Fills a new HOME with a copy that its user can change, and through which no app can reach the template. */
export function copyHomeTemplate(template: string, home: string): void {
  try {
    copyFolder(template, home);
  } catch (error) {
    throw new Refusal(
      'invalid_arguments',
      `homeTemplate must be a folder that can be copied, and ${template} is not: ${messageOf(error)}. Check the path.`,
    );
  }
}

function copyFolder(from: string, to: string): void {
  const names = readdirSync(from);
  mkdirSync(to, { mode: 0o700 });
  for (const name of names) {
    const [source, copy] = [join(from, name), join(to, name)];
    // Links are followed. Sockets and dangling links, which a saved profile holds as locks, are left out.
    const status = statSync(source, { throwIfNoEntry: false });
    if (status?.isDirectory()) copyFolder(source, copy);
    else if (status?.isFile()) {
      copyFileSync(source, copy);
      chmodSync(copy, (status.mode & 0o777) | 0o600);
    }
  }
}

import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal } from '../contract/refusal';

/** Sockets are made below it: their paths are limited to 107 bytes, and D-Bus addresses to a few characters. */
export function temporaryBase(): string {
  return /^\/[\w./-]{0,30}$/.test(tmpdir()) ? tmpdir() : '/tmp';
}

/** The private files of one desktop, all under one folder that only its user can enter. */
export class Folders {
  readonly root: string;
  readonly home: string;
  readonly xdg: Record<string, string>;

  constructor() {
    this.root = join(temporaryBase(), `deskwright-${randomBytes(6).toString('hex')}`);
    this.home = this.path('home');
    this.xdg = {
      XDG_CONFIG_HOME: join(this.home, '.config'),
      XDG_CACHE_HOME: join(this.home, '.cache'),
      XDG_DATA_HOME: join(this.home, '.local/share'),
      XDG_STATE_HOME: join(this.home, '.local/state'),
      XDG_RUNTIME_DIR: this.path('run'),
      TMPDIR: this.path('tmp'),
    };
  }

  path(name: string): string {
    return join(this.root, name);
  }

  create(homeTemplate: string | undefined): void {
    // Not recursive, so that it fails on a folder that someone else has put there.
    mkdirSync(this.root, { mode: 0o700 });
    if (homeTemplate !== undefined) {
      if (!statSync(homeTemplate, { throwIfNoEntry: false })?.isDirectory()) {
        throw new Refusal(
          'invalid_arguments',
          `homeTemplate must be a folder, and ${homeTemplate} is not. Check the path.`,
        );
      }
      // Links are followed, so that an app cannot write through one into the template.
      cpSync(homeTemplate, this.home, { recursive: true, dereference: true });
    }
    for (const folder of [this.home, ...Object.values(this.xdg)]) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      chmodSync(folder, 0o700);
    }
  }

  /** Gives the file's path. */
  write(name: string, content: string | Buffer): string {
    const file = this.path(name);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, content, { mode: 0o600 });
    return file;
  }
}

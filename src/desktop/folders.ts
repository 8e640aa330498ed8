import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../contract/refusal';
import { copyHomeTemplate } from './home-template';

/** Sockets are made below it: their paths are limited to 107 bytes, and D-Bus addresses to a few characters. */
export function temporaryBase(): string {
  return /^\/[\w./-]{0,30}$/.test(tmpdir()) ? tmpdir() : '/tmp';
}

/** The private files of one desktop, all under one folder that only its user can enter. */
export class Folders {
  readonly root: string;
  readonly home: string;
  readonly xdg: Record<string, string>;

  constructor(parent = temporaryBase()) {
    this.root = join(parent, `deskwright-${randomBytes(6).toString('hex')}`);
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
    try {
      // Not recursive, so that it fails on a folder that someone else has put there.
      mkdirSync(this.root, { mode: 0o700 });
    } catch (error) {
      const remedy = 'Set TMPDIR to a folder that you can write to.';
      throw new Refusal('desktop_unavailable', `Cannot make the desktop's folder: ${messageOf(error)}. ${remedy}`);
    }
    if (homeTemplate !== undefined) copyHomeTemplate(homeTemplate, this.home);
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

// Evidence reaches reporters as attachments, since only those travel in a blob report. Each is named by its path.
import { basename, dirname, extname, join, relative } from 'node:path';
import type { TestInfo } from '@playwright/test';
import { files } from '../contract/evidence';

const contentTypes: Record<string, string> = { '.png': 'image/png', '.mp4': 'video/mp4', '.json': 'application/json' };

/** Playwright's reports give these two names a place of their own. */
const titles = new Map([
  ['failure.png', 'screenshot'],
  [files.video, 'video'],
]);

/** The path, from the test's output folder, of an attachment of ours. */
export function pathOfAttachment(name: string): string {
  return [...titles].find(([, title]) => title === name)?.[0] ?? name.replace(/^_/, '');
}

/** The files of one evidence folder that the report lists. */
export class Attachments {
  readonly #info: TestInfo;
  readonly #folder: string;
  readonly #names = new Set<string>();

  constructor(info: TestInfo, folder: string) {
    this.#info = info;
    this.#folder = folder;
  }

  get names(): string[] {
    return [...this.#names];
  }

  /** Playwright carries an attachment whose name starts with an underscore, but does not show it. */
  add(name: string, shown = true): void {
    if (this.#names.has(name)) return;
    this.#names.add(name);
    const path = join(this.#folder, name);
    const title = dirname(path) === this.#info.outputDir ? titles.get(basename(path)) : undefined;
    this.#info.attachments.push({
      name: `${shown ? '' : '_'}${title ?? relative(this.#info.outputDir, path)}`,
      path,
      contentType: contentTypes[extname(name)] ?? 'text/plain',
    });
  }
}

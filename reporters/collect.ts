import { constants, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestResult } from '@playwright/test/reporter';
import { files, manifest, type Setting } from '../src/contract/evidence';
import { digestOf, readRecords } from '../src/evidence/records';
import { pathOfAttachment } from '../src/runner/attachments';

/** The files that are attached before the test runs, and the one that lists the rest. */
const anchor = /^((?:hook|desktop)-\d+\/)?(manifest\.json|recording\.mp4|tool-calls\.jsonl)$/;

export interface Collected {
  /** Whether the attempt used a desktop. */
  any: boolean;
  manifests: Record<string, string>;
  settings: Setting[];
}

/** Copies an attempt's evidence into `folder`. It is found among the attachments, which may come from another machine. */
export function collect({ attachments }: TestResult, folder: string): Collected {
  const sources = new Map<string, string[]>();
  for (const { name, path, contentType } of attachments) {
    const inner = pathOfAttachment(name);
    // Playwright's videos of pages have the name of ours.
    if (path && contentType !== 'video/webm') sources.set(inner, [...(sources.get(inner) ?? []), path]);
  }
  const copy = (name: string, digest?: string): void => {
    const present = sources.get(name)?.filter((path) => existsSync(path)) ?? [];
    const source = present.length > 1 ? present.find((path) => digestOf(path, name) === digest) : present[0];
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (source) copyFileSync(source, join(folder, name), constants.COPYFILE_FICLONE);
  };

  const anchors = [...sources.keys()].filter((name) => anchor.test(name));
  const collected: Collected = { any: anchors.length > 0, manifests: {}, settings: [] };
  const wanted = new Map<string, string | undefined>(anchors.map((name) => [name, undefined]));
  for (const name of anchors.filter((each) => each.endsWith(files.manifest))) {
    const path = sources.get(name)!.at(-1)!;
    for (const listing of readRecords(path, manifest).records) {
      wanted.set(name, (collected.manifests[name] = digestOf(path, name)));
      collected.settings.push(listing.setting);
      for (const [file, digest] of Object.entries(listing.files)) wanted.set(join(dirname(name), file), digest);
    }
  }
  for (const [name, digest] of wanted) copy(name, digest);
  return collected;
}

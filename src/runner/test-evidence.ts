import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { TestInfo } from '@playwright/test';
import type { z } from 'zod';
import { type fixtureState, formatVersion, type ownedProcesses } from '../contract/evidence';
import type { Launch } from '../contract/processes';
import { messageOf } from '../contract/refusal';
import { mapStrings, redacted, type Secrets } from '../contract/secrets';
import { readOutput } from '../evidence/app-output';
import { Clock } from '../evidence/clock';
import { Transcript } from '../evidence/transcript';
import { Journal } from '../oracles/journal';
import { describeFailure } from './failure-dump';
import type { Rig } from './rig';

const contentTypes: Record<string, string> = { png: 'image/png', json: 'application/json' };

/** What one test leaves behind of one desktop. It goes into the test's own output folder, whichever reporter runs. */
export class TestEvidence {
  readonly #rig: Rig;
  readonly #info: TestInfo;
  readonly #folder: string;
  readonly #secrets: Secrets;
  readonly #transcript: Transcript;
  readonly #stopListening: () => void;
  /** On a shared desktop, how much of each file earlier tests wrote. */
  readonly #earlier = new Map<string, number>();

  constructor(rig: Rig, info: TestInfo, folder: string) {
    this.#rig = rig;
    this.#info = info;
    this.#folder = folder;
    this.#secrets = rig.context.secrets;
    mkdirSync(folder, { recursive: true });
    this.#transcript = new Transcript(this.#attach('tool-calls.jsonl'), new Clock(), this.#secrets);
    this.#stopListening = rig.session.listen(this.#transcript);
    for (const { files } of rig.host.launcher.launches)
      for (const file of [files.stdout, files.stderr]) this.#earlier.set(file, statSync(file).size);
  }

  /** Saves what can be had only while the apps still run. */
  async saveLastState(): Promise<void> {
    await this.#rig.context.interrupt();
    if (this.#info.status === this.#info.expectedStatus || this.#info.status === 'skipped') return;
    const { png, tree } = await describeFailure(this.#rig.session);
    if (png) writeFileSync(this.#attach('failure.png', 'screenshot'), png);
    writeFileSync(this.#attach('failure-tree.txt'), this.#secrets.redact(tree));
  }

  /** Saves the rest. On a desktop that ends with the test, call it once the apps have ended, so that their output is whole. */
  saveOutput(): void {
    this.#stopListening();
    const { host, sentinel } = this.#rig;
    const apps = host.launcher.launches.filter(({ oracle }) => !oracle);
    const states = apps.flatMap((launch, index) =>
      this.#saveApp(
        launch,
        `app-${index + 1}-${basename(launch.command)
          .replace(/[^\w.-]/g, '_')
          .slice(0, 40)}`,
      ),
    );
    if (states.length > 0)
      this.#saveJson('fixture-state.json', { version: formatVersion, apps: states } satisfies z.output<
        typeof fixtureState
      >);
    const log = this.#secrets.redactOutput(readOutput(host.logFile));
    writeFileSync(
      this.#info.status === this.#info.expectedStatus ? join(this.#folder, 'desktop.log') : this.#attach('desktop.log'),
      log,
    );

    const watches = sentinel.watches.splice(0);
    if (watches.length > 0) {
      // Keys that leaked may spell a secret.
      const hideKey = this.#secrets.size > 0 ? { keysym: redacted, keycode: undefined } : {};
      const events = watches
        .flatMap((watch) => watch.events)
        .map((event) => ({ version: formatVersion, ...event, ...(event.event === 'key' && hideKey) }));
      writeFileSync(this.#attach('sentinel-events.jsonl'), jsonLines(events));
      writeFileSync(
        this.#attach('desktop-observation.txt'),
        this.#secrets.redact(`${watches.flatMap((watch) => watch.observation).join('\n')}\n`),
      );
    }
    try {
      this.#transcript.close();
    } catch (error) {
      throw new Error(`The transcript could not be written: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Call once the desktop has stopped, when all its processes are known. */
  saveProcesses(): void {
    const record: z.output<typeof ownedProcesses> = { version: formatVersion, processes: this.#rig.host.processes };
    writeFileSync(join(this.#folder, 'processes.json'), JSON.stringify(record));
  }

  #saveApp(launch: Launch, name: string): z.output<typeof fixtureState>['apps'] {
    const hide = (text: string): string => this.#secrets.redactOutput(text);
    for (const stream of ['stdout', 'stderr'] as const) {
      const output = readOutput(launch.files[stream], this.#earlier.get(launch.files[stream]));
      if (output !== '') writeFileSync(this.#attach(`${name}.${stream}.txt`), hide(output));
    }
    const journal = new Journal(launch.files.journal);
    const { events, state } = mapStrings(journal.salvage(), hide);
    const problem = journal.problem();
    if (events.length > 0) writeFileSync(this.#attach(`${name}.journal.jsonl`), jsonLines(events));
    return events.length > 0 || problem ? [{ command: hide(launch.command), state, problem }] : [];
  }

  #saveJson(name: string, value: unknown): void {
    writeFileSync(this.#attach(name), `${JSON.stringify(value, undefined, 2)}\n`);
  }

  /** Lists a file in the report, and gives its path. */
  #attach(file: string, title?: string): string {
    const path = join(this.#folder, file);
    const contentType = contentTypes[file.split('.').at(-1)!] ?? 'text/plain';
    // A hook and the test after it write to the same files.
    if (!this.#info.attachments.some((attachment) => attachment.path === path)) {
      this.#info.attachments.push({ name: title ?? relative(this.#info.outputDir, path), path, contentType });
    }
    return path;
  }
}

function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

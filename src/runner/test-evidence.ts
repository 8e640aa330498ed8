import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestInfo } from '@playwright/test';
import {
  files,
  type FixtureState,
  formatVersion,
  type Manifest,
  type OwnedProcesses,
  type Timing,
} from '../contract/evidence';
import type { Launch } from '../contract/processes';
import { annotations } from '../contract/run';
import { mapStrings, redacted, type Secrets } from '../contract/secrets';
import { Undo } from '../contract/undo';
import { readOutput } from '../evidence/app-output';
import { Clock } from '../evidence/clock';
import { Growth } from '../evidence/growth';
import { Recorder } from '../evidence/recorder';
import { digestsOf, filesIn, toJson, toJsonLines } from '../evidence/records';
import { settingOf } from '../evidence/setting';
import { Transcript } from '../evidence/transcript';
import { Journal } from '../oracles/journal';
import { Attachments } from './attachments';
import { describeFailure } from './failure-dump';
import type { TestSettings } from './options';
import type { Rig } from './rig';

/** Of a failed test's turns, reports show only the last: the terminal would list them all. */
const turnsShownOnFailure = 1;

/** What one test leaves behind of one desktop. It goes into the test's own output folder, whichever reporter runs. */
export class TestEvidence {
  readonly #rig: Rig;
  readonly #info: TestInfo;
  readonly #settings: TestSettings;
  readonly #folder: string;
  readonly #secrets: Secrets;
  readonly #clock = new Clock();
  readonly #attachments: Attachments;
  readonly #recording = new Undo();
  /** On a shared desktop, how much of each file earlier tests wrote. */
  readonly #earlier = new Map<string, number>();

  readonly #timing: Timing = { version: formatVersion, files: {} };
  #growth: Growth | undefined;

  constructor(rig: Rig, info: TestInfo, settings: TestSettings, folder: string) {
    this.#rig = rig;
    this.#info = info;
    this.#settings = settings;
    this.#folder = folder;
    this.#secrets = rig.context.secrets;
    this.#attachments = new Attachments(info, folder);
    mkdirSync(folder, { recursive: true });
    for (const launch of this.#apps)
      for (const file of [launch.files.stdout, launch.files.stderr]) this.#earlier.set(file, statSync(file).size);
    if (settings.evidence === 'off') return;

    const { session } = rig;
    const transcript = new Transcript(join(folder, files.transcript), this.#clock, this.#secrets);
    this.#recording.add(() => transcript.close());
    this.#recording.add(session.listen(transcript));
    const recorder = new Recorder(session.driver, { folder, video: true }, this.#clock);
    this.#recording.add(() => recorder.stop());
    this.#recording.add(session.listen(recorder));
    const growth = (this.#growth = new Growth(this.#clock, () =>
      this.#apps.flatMap((launch) => Object.values(launch.files)),
    ));
    this.#recording.add(() => growth.stop());
    this.#recording.add(session.listen(growth));
    // Listed now, so that the report has them even if the worker is killed.
    if (settings.evidence === 'on') for (const name of [files.video, files.transcript]) this.#attachments.add(name);
  }

  /** Saves what can be had only while the apps still run, and ends the recording. */
  async saveLastState(): Promise<void> {
    const saving = new Undo();
    saving.add(() => this.#recording.run());
    saving.add(async () => {
      await this.#rig.context.interrupt();
      if (!this.#failed) return;
      const { png, tree } = await this.#rig.locally(() => describeFailure(this.#rig.session));
      if (png) this.#save('failure.png', png);
      this.#save('failure-tree.txt', this.#secrets.redact(tree));
    });
    await saving.run();
  }

  /** Saves the rest. On a desktop that ends with the test, call it once the apps have ended, so that their output is whole. */
  saveOutput(): void {
    const watches = this.#rig.sentinel.watches.splice(0);
    if (!this.#failed && this.#settings.evidence !== 'on') return;
    const apps = this.#apps.flatMap((launch, index) => this.#saveApp(launch, index + 1));
    if (apps.length > 0)
      this.#save(files.fixtureState, toJson({ version: formatVersion, apps } satisfies FixtureState));
    if (Object.keys(this.#timing.files).length > 0) this.#save(files.timing, toJsonLines([this.#timing]), false);
    this.#save('desktop.log', this.#secrets.redactOutput(readOutput(this.#rig.host.logFile)), this.#failed);
    const said = this.#rig.connection?.launches.map(({ files: { stderr } }) => readOutput(stderr)).join('');
    if (said) this.#save('driver.log', this.#secrets.redactOutput(said));
    if (watches.length === 0) return;

    // Keys that leaked may spell a secret.
    const hideKey = this.#secrets.size > 0 ? { keysym: redacted, keycode: undefined } : {};
    const events = watches
      .flatMap((watch) => watch.events)
      .map((event) => ({
        version: formatVersion,
        ...event,
        ...this.#clock.ofEpoch(Number(event.time)),
        ...(event.event === 'key' && hideKey),
      }));
    this.#save(files.sentinelEvents, toJsonLines(events));
    this.#save(
      files.observation,
      this.#secrets.redact(`${watches.flatMap((watch) => watch.observation).join('\n')}\n`),
    );
  }

  /** Call last, when all the desktop's processes are known. `troubled` says that saving or stopping has failed. */
  seal(processes: OwnedProcesses, troubled: boolean): void {
    const { evidence } = this.#settings;
    const failed = this.#failed || troubled;
    const recorded = evidence === 'on' || (evidence === 'retain-on-failure' && failed);
    this.#redactErrors();
    if (evidence !== 'off') this.#settleRecording(recorded, failed);
    this.#save(files.processes, toJson(processes), false);
    const manifest: Manifest = {
      version: formatVersion,
      test_id: this.#info.testId,
      retry: this.#info.retry,
      started: this.#clock.started,
      recorded,
      setting: settingOf(this.#settings, this.#info.config.shard),
      files: digestsOf(
        this.#folder,
        this.#attachments.names.filter((name) => existsSync(join(this.#folder, name))),
      ),
    };
    this.#save(files.manifest, toJson(manifest), false);
  }

  get #failed(): boolean {
    const { status } = this.#info;
    return status !== 'skipped' && (status !== 'passed' || this.#info.expectedStatus !== 'passed');
  }

  get #apps(): Launch[] {
    return this.#rig.host.launcher.launches.filter(({ oracle }) => !oracle);
  }

  /** Reporters write the test's errors down, and a failed comparison may quote a secret. */
  #redactErrors(): void {
    if (this.#secrets.size === 0) return;
    // The colours of a diff would split it.
    const hide = (text: string): string => this.#secrets.redact(stripVTControlCharacters(text));
    for (const error of this.#info.errors) Object.assign(error, mapStrings({ ...error }, hide));
    for (const note of this.#info.annotations)
      if (note.type === annotations.environment) note.description = hide(note.description!);
  }

  /** Lists the recording's files in the report, or removes them. */
  #settleRecording(keep: boolean, failed: boolean): void {
    const present = filesIn(this.#folder);
    const whole = [files.video, files.transcript, files.trajectory].filter((name) => present.includes(name));
    const ofTurns = present.filter((name) => /^turn-\d+\//.test(name));
    const turnOf = (name: string): string => name.split('/')[0]!;
    const turns = [...new Set(ofTurns.map(turnOf))];
    if (!keep) return [...whole, ...turns].forEach((name) => rmSync(join(this.#folder, name), { recursive: true }));
    const shown = new Set(failed ? turns.slice(-turnsShownOnFailure) : turns);
    for (const name of whole) this.#attachments.add(name);
    for (const name of ofTurns) this.#attachments.add(name, shown.has(turnOf(name)) && !name.endsWith('tree.json'));
  }

  #saveApp(launch: Launch, number: number): FixtureState['apps'] {
    const program = basename(launch.command).replace(/[^\w.-]/g, '_');
    const name = `app-${number}-${program.slice(0, 40)}`;
    const hide = (text: string): string => this.#secrets.redactOutput(text);
    for (const stream of ['stdout', 'stderr'] as const) {
      const output = readOutput(launch.files[stream], this.#earlier.get(launch.files[stream]));
      if (output !== '') this.#saveTimed(`${name}.${stream}.txt`, hide(output), launch.files[stream]);
    }
    const journal = new Journal(launch.files.journal);
    const { events, state } = mapStrings(journal.salvage(), hide);
    const problem = journal.problem();
    if (events.length > 0) this.#saveTimed(`${name}.journal.jsonl`, toJsonLines(events), launch.files.journal);
    return events.length > 0 || problem ? [{ command: hide(launch.command), state, problem }] : [];
  }

  #saveTimed(name: string, content: string, source: string): void {
    this.#save(name, content);
    const marks = this.#growth?.timingOf(source, this.#earlier.get(source) ?? 0, name.endsWith('.jsonl'));
    if (marks) this.#timing.files[name] = marks;
  }

  #save(name: string, content: string | Buffer, shown = true): void {
    writeFileSync(join(this.#folder, name), content);
    this.#attachments.add(name, shown);
  }
}

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { files, formatVersion, type Shot, type Trajectory } from '../contract/evidence';
import type { Rect } from '../contract/geometry';
import type { CallRecord, CallStart, PointerStep, Recording, RecordingRequest } from '../contract/listener';
import { Lock } from '../contract/lock';
import { Progress } from '../contract/progress';
import { messageOf, Refusal } from '../contract/refusal';
import type { Driver } from '../driver/driver';
import { Camera } from './camera';
import { Clock } from './clock';
import { assertEncoderPresent, Encoder } from './encoder';
import { explainFailedWrite, writeJson } from './records';
import { Studio } from './studio/client';
import type { Order, PointerMark } from './studio/protocol';
import { TreeNotes } from './tree-notes';
import { type Turn, Turns } from './turns';

const frameMs = 100;
/** The longest that an action waits for its picture. */
const grabMs = 1000;
/** An app draws some time after its input. The picture after an action waits this long, unless another action comes. */
const settleMs = 250;
/** The same as the recording ends, where the test pays for the wait. */
const lastSettleMs = 80;
const finishMs = 10_000;

/** Makes a session's turns, trajectory and video. On the session's thread it only grabs; the studio does the rest. */
export class Recorder implements Recording {
  readonly folder: string;
  readonly started: Promise<void>;
  readonly #driver: Driver;
  readonly #clock: Clock;
  readonly #camera: Camera;
  readonly #studio: Studio;
  readonly #turns: Turns;
  readonly #trees: TreeNotes;
  readonly #encoder: Encoder | undefined;
  readonly #timer: NodeJS.Timeout;
  readonly #lock = new Lock();
  readonly #underWay = new Map<number, Turn | undefined>();
  /** Actions that have ended, and wait for their second picture. */
  readonly #settling: Turn[] = [];
  readonly #pointer: PointerMark[] = [];
  #lastRefusal: string | undefined;
  #videoMs: number | undefined;
  #grabs = 0;
  #failure: unknown;
  #stopped: ReturnType<Recording['stop']> | undefined;

  constructor(driver: Driver, { folder, video }: RecordingRequest, clock = new Clock()) {
    if (video) assertEncoderPresent();
    mkdirSync(folder, { recursive: true });
    this.folder = folder;
    this.#driver = driver;
    this.#clock = clock;
    this.#turns = new Turns(folder, clock, driver.secrets);
    this.#trees = new TreeNotes(driver);
    this.#camera = new Camera(driver);
    this.#studio = new Studio();
    this.#encoder = video ? new Encoder(driver.host, join(folder, files.video)) : undefined;
    const open = { size: driver.backend.windows.screen, socket: this.#encoder?.socket };
    this.started = this.#studio.send({ open }).then(() => this.#encoder?.start());
    this.started.catch(this.#fail);
    this.#timer = setInterval(() => this.#tick(), frameMs).unref();
    this.#tick();
  }

  async beforeAction({ id, kind }: CallStart, element?: { ref: string; frame: Rect }): Promise<void> {
    if (this.#stopped || (kind !== 'action' && this.#settling.length === 0)) return;
    const turn = kind === 'action' ? this.#turns.next() : undefined;
    if (kind === 'action') this.#underWay.set(id, turn);
    if (turn) turn.tree = this.#trees.take(element);
    await new Progress(grabMs).race(this.#capture({ before: turn, after: this.#settling.splice(0) }), () => {
      // A picture that comes from now on may show the action's effect.
      if (turn) turn.before ??= { missing: 'the screen was not read in time' };
    });
  }

  pointerMoved({ time, ...step }: PointerStep): void {
    if (this.#encoder) this.#pointer.push({ ...step, offsetMs: this.#clock.offsetOf(time) });
  }

  afterCall(record: CallRecord): void {
    if (record.kind !== 'action' || this.#stopped) return;
    const announced = this.#underWay.has(record.id);
    const { sent, code } = record.structuredContent;
    // A wait that is refused again and again gets one turn, and a trial none.
    const refusal = sent === false ? JSON.stringify([record.tool, code, record.aimed.element]) : undefined;
    if (!announced && (sent !== false || !record.isError || refusal === this.#lastRefusal)) return;
    this.#lastRefusal = refusal;
    const turn = announced ? this.#underWay.get(record.id) : this.#turns.next();
    this.#underWay.delete(record.id);
    if (!turn) return;
    turn.record = record;
    if (!announced) turn.tree = this.#trees.take();
    if (!announced) void this.#capture({ before: turn });
    this.#settling.push(turn);
  }

  stop(): ReturnType<Recording['stop']> {
    return (this.#stopped ??= this.#stop());
  }

  async #stop(): ReturnType<Recording['stop']> {
    clearInterval(this.#timer);
    const progress = new Progress(finishMs);
    await this.#finishFiles(progress).catch(this.#fail);
    this.#studio.close();
    await this.#encoder?.end();
    try {
      this.#camera.close();
      this.#turns.redactAgain();
      writeJson(join(this.folder, files.trajectory), this.#trajectory());
    } catch (error) {
      this.#fail(error);
    }
    if (this.#failure === undefined)
      return { turns: this.#turns.summaries.length, video: this.#encoder && join(this.folder, files.video) };
    throw new Refusal(
      'recording_failed',
      `The recording in ${this.folder} failed: ${explainFailedWrite(this.#failure)}`,
    );
  }

  async #finishFiles(progress: Progress): Promise<void> {
    const ended = this.#settling.at(-1)?.record!.ended ?? -Infinity;
    await progress.pause(Math.max(0, ended + lastSettleMs - performance.now()));
    await this.#capture({ after: this.#settling.splice(0) });
    const send = (order: Order): Promise<void> =>
      progress.race(this.#studio.send(order), () => {
        throw new Error('its files were not written in time');
      });
    await send({});
    await this.started;
    this.#encoder?.assertRunning();
    const frame = this.#frame(true);
    this.#videoMs = this.#encoder && frame.offsetMs;
    await send({ frame });
    await this.#encoder?.finish(progress);
  }

  #tick(): void {
    if (this.#grabs > 0) return;
    const settled = this.#settling.filter(({ record }) => performance.now() - record!.ended >= settleMs).length;
    if (settled > 0 || this.#encoder) void this.#capture({ after: this.#settling.splice(0, settled), film: true });
  }

  /** Resolves once the pixels have been read, and never rejects: a picture that cannot be had is noted as missing. */
  #capture({ before, after = [], film }: { before?: Turn; after?: Turn[]; film?: boolean }): Promise<void> {
    this.#grabs++;
    return this.#lock.run(async () => {
      const release = this.#studio.shelf.hold();
      const order: Order = {};
      let shot: Shot;
      try {
        order.patches = await this.#camera.grab(this.#studio.shelf.reserve);
        shot = { offset_ms: this.#clock.offsetOf(performance.now()), under_sentinel: this.#camera.showsCovered };
        order.pictures = after.map((turn) => this.#turns.path(turn, 'after.png'));
        if (before && !before.before) order.pictures.push(this.#turns.path(before, 'before.png'));
        if (film) order.frame = this.#frame(false);
      } catch (error) {
        shot = { missing: messageOf(error) };
      }
      if (before) before.before ??= shot;
      try {
        order.texts = after.flatMap((turn) => this.#turns.complete(turn, shot));
      } catch (error) {
        this.#fail(error);
      }
      this.#studio.send(order).catch(this.#fail).finally(release);
      this.#grabs--;
    });
  }

  #frame(last: boolean): NonNullable<Order['frame']> {
    return { offsetMs: this.#clock.offsetOf(performance.now()), pointer: this.#pointer.splice(0), last };
  }

  #trajectory(): Trajectory {
    return {
      version: formatVersion,
      started: this.#clock.started,
      duration_ms: this.#clock.offsetOf(performance.now()),
      screen: this.#driver.backend.windows.screen,
      video: this.#encoder && files.video,
      video_ms: this.#videoMs,
      turns: this.#turns.summaries.toSorted((a, b) => a.turn.localeCompare(b.turn, 'en', { numeric: true })),
      omitted_turns: this.#turns.omitted,
      error: this.#failure === undefined ? undefined : messageOf(this.#failure),
    };
  }

  readonly #fail = (error: unknown): void => {
    this.#failure ??= error;
  };
}

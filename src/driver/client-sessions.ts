import type { CallListener } from '../contract/listener';
import { messageOf, Refusal } from '../contract/refusal';
import { Undo } from '../contract/undo';
import { Client, type DeliveryMode } from './call';
import { releaseHeld } from './dispatch';
import type { Driver } from './driver';
import { endRecording } from './tools/recording';

const mostNamedSessions = 64;

interface Entry {
  readonly name: string | undefined;
  readonly client: Client;
  readonly calls: Set<Promise<void>>;
  /** The clean-up of the session that it replaces. */
  readonly after: Promise<void> | undefined;
  idle?: NodeJS.Timeout;
  idleMs?: number | undefined;
  ending?: { forIdleness: boolean; over: Promise<void> };
}

/** A call's place in a session, which does not end before `leave`. */
export interface Stay {
  client: Client;
  after: Promise<void> | undefined;
  leave(): void;
}

/** The sessions behind one door: an unnamed one, and those that `start_session` has named. No other door sees them. */
export class ClientSessions {
  /** These hear the calls of every session. */
  readonly listeners = new Set<CallListener>();
  delivery: DeliveryMode = 'auto';
  readonly #entries = new Map<string | undefined, Entry>();

  /** With `idleMs`, a session that has had no call for that long is ended. */
  constructor(
    readonly driver: Driver,
    readonly idleMs?: number,
  ) {
    this.#create(undefined);
  }

  start(name: string | undefined, idleMs?: number): { created: boolean; idle_timeout_ms: number | undefined } {
    const known = this.#entries.get(name);
    if (!known && this.#entries.size > mostNamedSessions)
      throw new Refusal('invalid_arguments', `A client may have ${mostNamedSessions} named sessions. End one first.`);
    const entry = known && !known.ending ? known : this.#create(name);
    this.#timeIdleness(entry, idleMs ?? entry.idleMs);
    return { created: entry !== known, idle_timeout_ms: entry.idleMs };
  }

  enter(name: string | undefined): Stay {
    let entry = this.#entries.get(name);
    if (name === undefined && entry?.ending?.forIdleness) entry = this.#create(name);
    if (!entry || entry.ending) {
      const what =
        name === undefined ? 'The session has ended' : `The session "${name}" has ended, or was never started`;
      throw new Refusal('session_ended', `${what}. Call start_session for a new one, and observe again.`);
    }
    const { client, after, calls } = entry;
    const { promise: call, resolve: finish } = Promise.withResolvers<void>();
    calls.add(call);
    const leave = (): void => {
      calls.delete(call);
      if (!entry.ending) entry.idle?.refresh();
      finish();
    };
    return { client, after, leave };
  }

  /** Resolves when all that it owned is free, and gives whether it was still running. */
  async end(name: string | undefined): Promise<boolean> {
    const entry = this.#entries.get(name);
    if (!entry) return false;
    if (entry.ending) {
      entry.ending.forIdleness = false;
      await entry.ending.over;
      return false;
    }
    await this.#end(entry, false);
    return true;
  }

  endAll(): Promise<void> {
    return this.#forEach(({ name }) => this.end(name));
  }

  /** Lets go of what each session holds down. */
  releaseAll(): Promise<void> {
    return this.#forEach(({ client }) => this.#release(client));
  }

  endRecordings(): Promise<void> {
    return this.#forEach(({ client }) => endRecording(client));
  }

  /** One that fails keeps none of the others from its turn. */
  #forEach(step: (entry: Entry) => unknown): Promise<void> {
    const steps = new Undo();
    for (const entry of this.#entries.values()) steps.add(() => step(entry));
    return steps.run();
  }

  #create(name: string | undefined): Entry {
    const former = this.#entries.get(name);
    // Numbering on from the former's observations makes its tokens stale, and not another client's.
    const client = new Client(this, former?.client.observations);
    const entry: Entry = { name, client, calls: new Set(), after: former?.ending?.over };
    this.#timeIdleness(entry, this.idleMs);
    this.#entries.set(name, entry);
    this.driver.clients.add(client);
    return entry;
  }

  #timeIdleness(entry: Entry, ms: number | undefined): void {
    clearTimeout(entry.idle);
    entry.idleMs = ms;
    if (ms) entry.idle = setTimeout(() => this.#reclaim(entry), ms).unref();
  }

  #reclaim(entry: Entry): void {
    if (entry.calls.size > 0) return;
    // No call is there to be told.
    this.#end(entry, true).catch((error: unknown) =>
      process.emitWarning(`Ending an idle session: ${messageOf(error)}`),
    );
  }

  #end(entry: Entry, forIdleness: boolean): Promise<void> {
    const { name, client, calls, after } = entry;
    clearTimeout(entry.idle);
    const steps = new Undo();
    steps.add(() => name !== undefined && this.#entries.get(name) === entry && this.#entries.delete(name));
    steps.add(() => this.driver.clients.delete(client));
    steps.add(() => client.observations.clear());
    steps.add(() => endRecording(client));
    steps.add(() => this.#release(client));
    const freed = Promise.all([after, ...calls]).then(() => steps.run());
    entry.ending = { forIdleness, over: freed.catch(() => {}) };
    return freed;
  }

  /** A seat has one of each key and button, which stays down while another session holds it too. */
  #release(client: Client): Promise<void> {
    for (const other of this.driver.clients) {
      if (other === client || other.holding?.delivery !== client.holding?.delivery) continue;
      for (const key of other.held.keys) client.held.keys.delete(key);
      for (const button of other.held.buttons) client.held.buttons.delete(button);
    }
    return releaseHeld(this.driver, client);
  }
}

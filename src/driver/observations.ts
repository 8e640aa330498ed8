import { randomBytes } from 'node:crypto';
import type { AxNode } from '../contract/accessibility';
import { Refusal } from '../contract/refusal';
import type { App } from './apps';

const mostSnapshots = 16;
const mostQueries = 32;

/** What one call saw. It never changes, and a token always means an element of it. */
export interface Observation {
  readonly id: string;
  readonly app: App;
  /** The window of a snapshot. A query has none: it revokes nothing and is not revoked by a newer one. */
  readonly windowId: number | undefined;
  readonly nodes: readonly AxNode[];
  /** The top-level window of each node, at the time. */
  readonly windowIds: readonly (number | undefined)[];
}

/** One client's observations. */
export class Observations {
  /** Starts every token of this client. */
  readonly #client = randomBytes(3).toString('hex');
  readonly #snapshots = new Map<string, Observation>();
  readonly #queries = new Map<string, Observation>();
  #generation = 0;

  publish(seen: Omit<Observation, 'id'>): Observation {
    const observation = { ...seen, id: `${this.#client}-${++this.#generation}` };
    const [kept, most] = seen.windowId === undefined ? [this.#queries, mostQueries] : [this.#snapshots, mostSnapshots];
    if (seen.windowId !== undefined) this.revoke(seen.windowId);
    kept.set(observation.id, observation);
    if (kept.size > most) kept.delete(kept.keys().next().value!);
    return observation;
  }

  latestOf(windowId: number): Observation | undefined {
    return [...this.#snapshots.values()].find((snapshot) => snapshot.windowId === windowId);
  }

  revoke(windowId: number): void {
    this.#snapshots.delete(this.latestOf(windowId)?.id ?? '');
  }

  clear(): void {
    this.#snapshots.clear();
    this.#queries.clear();
  }

  byId(id: string): Observation {
    const observation = this.#snapshots.get(id) ?? this.#queries.get(id);
    if (observation) return observation;
    if (/^[\da-f]{6}-\d+$/.test(id) && !id.startsWith(this.#client)) {
      throw new Refusal(
        'token_mismatch',
        'The token was given to another client. Observe the window yourself, and use that token.',
      );
    }
    throw staleToken('is from an observation that a newer one has replaced, or was never given out');
  }

  resolve(token: string): { observation: Observation; node: AxNode; windowId: number | undefined } {
    const [, id = '', index] = /^(.+):(\d+)$/.exec(token) ?? [];
    const observation = this.byId(id);
    const node = observation.nodes[Number(index)];
    if (!node) throw staleToken('was never given out');
    return { observation, node, windowId: observation.windowIds[Number(index)] };
  }
}

export function tokenOf({ id }: Observation, index: number): string {
  return `${id}:${index}`;
}

export function staleToken(why: string): Refusal {
  return new Refusal('stale_token', `The token ${why}. Call get_window_state again, and use a token from that answer.`);
}

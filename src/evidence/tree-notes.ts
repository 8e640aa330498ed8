// The tree that the driver had read when an action began, for the viewer.
import { type AxNode, flatten } from '../contract/accessibility';
import { formatVersion, type TreeRecord } from '../contract/evidence';
import { type Rect, sameRect } from '../contract/geometry';
import { Progress } from '../contract/progress';
import type { Driver } from '../driver/driver';
import { flagsOf } from '../driver/elements';

const mostNodes = 3000;
/** In a larger tree, only the places that the driver itself has read are kept. */
const mostMeasured = 500;
const measureMs = 1000;

export interface TreeNote {
  /** When the tree was read, on the clock of `performance.now()`. */
  time: number;
  /** Call once the action has ended, when the places that were asked for have come. */
  record(): TreeRecord;
}

/**
 * A search reads few places. The rest are asked for once for each layout, and no action waits for the answers: a layout
 * counts as the same while it has the same nodes in the same windows, and no place that was read has changed.
 */
export class TreeNotes {
  readonly #driver: Driver;
  #measured: AxNode[] = [];

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** `aimed` is where the action's own element was just found to be. */
  take(aimed?: { ref: string; frame: Rect }): TreeNote | undefined {
    const { lastReading, accessibility } = this.#driver;
    if (!lastReading) return undefined;
    const all = flatten(lastReading.roots).filter(({ visible }) => visible);
    const nodes = all.slice(0, mostNodes);
    const isAsBefore = (node: AxNode, index: number): boolean => {
      const [old, bounds] = [this.#measured[index]!, node.ref === aimed?.ref ? aimed.frame : node.bounds];
      return (
        old.ref === node.ref &&
        old.name === node.name &&
        sameRect(old.surface?.bounds, node.surface?.bounds) &&
        (!bounds || !old.bounds || sameRect(bounds, old.bounds))
      );
    };
    const sameNodes = nodes.length === this.#measured.length;
    const changed = sameNodes ? nodes.filter((node, index) => !isAsBefore(node, index)) : nodes;
    // A label that has changed its text is no new layout.
    const onlyRenamed = sameNodes && changed.every((node) => node.role === 'text' && node.ref !== aimed?.ref);
    const stale = new Set(onlyRenamed ? changed : nodes);
    const measured = (this.#measured = nodes.map((node, index) => (stale.has(node) ? node : this.#measured[index]!)));
    if (stale.size > 0 && nodes.length <= mostMeasured)
      accessibility.load([...stale], ['bounds'], new Progress(measureMs)).catch(() => {});
    return {
      time: lastReading.time,
      record: () => ({
        version: formatVersion,
        truncated: all.length > nodes.length || Boolean(lastReading.narrowed || lastReading.truncated),
        nodes: nodes.map((node, index) => ({
          role: node.role,
          alias: node.alias,
          name: node.name,
          depth: node.depth,
          flags: flagsOf(node.states).trim() || undefined,
          frame: node.bounds ?? measured[index]!.bounds,
        })),
      }),
    };
  }
}

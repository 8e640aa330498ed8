import { type AxNode, flatten } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { areaOf, contains, type Point } from '../contract/geometry';
import { Progress } from '../contract/progress';
import { fieldRoles } from '../contract/roles';
import type { Step } from '../contract/selector';
import type { App } from './apps';
import { Call, Client } from './call';
import { ClientSessions } from './client-sessions';
import type { Driver } from './driver';
import type { Query } from './query';
import type { Scene } from './scene';
import { type Found, search } from './search';
import { bestSelector, RoleIndex } from './suggest';

const readMs = 30_000;
const mostLabels = 200;
/** A longer text beside a field is a message, which may not be there next time. */
const longestLabel = 40;
/** In a larger tree, what only selectors need is read when one is wanted. */
const mostReadWhole = 2000;

/** One reading of all an app's windows, with what it takes to name each element, even once that is gone. */
export class Inspection {
  readonly nodes: AxNode[];
  readonly query: Query;
  readonly scene: Scene;
  readonly gap: string | undefined;
  readonly #index: RoleIndex<AxNode>;
  #labels: Promise<Map<AxNode, string>> | undefined;

  /** Gives the function that reads the app afresh. It sends no input. */
  static of(driver: Driver, app: App): () => Promise<Inspection> {
    const client = new Client(new ClientSessions(driver));
    return async () => {
      const start = {
        id: 0,
        tool: 'inspect',
        kind: 'observation',
        transport: 'in-process',
        started: performance.now(),
      } as const;
      const found = await search(new Call(driver, client, start, new Progress(readMs)), app, {}, [], { items: true });
      const inspection = new Inspection(found);
      const { nodes, query } = inspection;
      const fields = nodes.filter(({ role }) => fieldRoles.has(role));
      await Promise.all([
        query.load(nodes, nodes.length <= mostReadWhole ? ['bounds', 'text', 'attributes'] : ['bounds']),
        query.load(fields, ['text', 'value', 'label']),
      ]);
      return inspection;
    };
  }

  private constructor({ reading, query, gap }: Found) {
    this.nodes = flatten(reading.roots).filter(({ visible }) => visible);
    this.query = query;
    this.scene = reading.scene;
    this.gap = gap;
    this.#index = new RoleIndex(this.nodes);
  }

  selectorOf(node: AxNode): Promise<Step[]> {
    return bestSelector(node, this.#index, this.query, () => (this.#labels ??= this.#readLabels()));
  }

  /** The innermost element at a point of the screen, in the window that is on top there. */
  at(point: Point): { window: WindowInfo; node: AxNode | undefined } | undefined {
    const window = this.scene.at(point);
    const isThere = (node: AxNode | undefined): boolean =>
      !node ||
      node.surface?.id !== window?.id ||
      ((!/scroll pane|viewport/.test(node.nativeRole) || contains(node.bounds ?? window!.bounds, point)) &&
        isThere(node.parent));
    const hits = this.nodes.filter(
      (node) =>
        node.parent && node.surface?.id === window?.id && node.bounds && contains(node.bounds, point) && isThere(node),
    );
    // Of two that overlap and are not one inside the other, the later is on top, unless it is only a large holder.
    const controls = hits.filter(({ role }) => role !== 'generic');
    const last = controls.at(-1);
    const smallest = hits.toSorted((a, b) => areaOf(a.bounds) - areaOf(b.bounds))[0];
    return (
      window && {
        window,
        node:
          last && last.children.length <= 3
            ? last
            : (controls.findLast(({ children }) => children.length === 0) ?? last ?? smallest),
      }
    );
  }

  /** For each field that `getByLabel` finds by a label beside it, that label. */
  async #readLabels(): Promise<Map<AxNode, string>> {
    const labels = new Map<AxNode, string>();
    if (!this.nodes.some(({ role }) => fieldRoles.has(role))) return labels;
    const texts = this.nodes.filter(
      ({ role, name }) => role === 'text' && /\p{L}/u.test(name) && name.length <= longestLabel,
    );
    for (const { name } of texts.slice(0, mostLabels)) {
      const text = name.replace(/\s*[:：]$/, '');
      const [field, other] = await this.query.run([{ by: 'label', match: { text, exact: true } }]);
      if (field && !other && field.name !== text) labels.set(field, text);
    }
    return labels;
  }
}

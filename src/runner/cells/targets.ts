import type { Delivery } from '../../contract/backend';
import { center, type Rect, translate } from '../../contract/geometry';
import type { CallListener, CallRecord } from '../../contract/listener';
import type { ElementRecord } from '../../contract/records';
import type { CellFacts } from '../../contract/run';
import { normalize } from '../../contract/text';
import type { App } from '../../locators/app';
import type { Context } from '../../locators/context';

const findMs = 10_000;

interface Bound {
  pid: number;
  window_id: number;
  delivery_mode: Delivery;
}

/** Arguments that aim a tool at a control: by token for `ax`, and by the pixel in its middle for `px`. */
export type Target<Targeting = CellFacts['targeting']> = Targeting extends 'ax'
  ? Bound & { element_token: string }
  : Bound & { x: number; y: number };

interface Found {
  window: { window_id: number; bounds: Rect };
  element: ElementRecord;
}

/** Finds the controls of a cell's app as an agent would: in a snapshot of each window. */
export class Targets implements CallListener {
  readonly #context: Context;
  readonly #app: App;
  readonly #facts: CellFacts;
  readonly #names: Record<string, string>;
  /** Kept until an action may have changed the app: a new snapshot would make the tokens given so far stale. */
  #snapshot: Found[] | undefined;

  /** `names` maps the ids of the app's controls to their accessible names. */
  constructor(context: Context, app: App, facts: CellFacts, names: Record<string, string>) {
    this.#context = context;
    this.#app = app;
    this.#facts = facts;
    this.#names = names;
  }

  afterCall({ kind, tool }: CallRecord): void {
    if (kind === 'action' || tool === 'get_window_state') this.#snapshot = undefined;
  }

  async find(name: string): Promise<Target> {
    const { targeting, delivery } = this.#facts;
    const bound = { pid: this.#app.pid, delivery_mode: delivery };
    const layout = (this.#app.journal.state().layout ?? {}) as Record<string, Rect>;
    if (targeting === 'px' && Object.hasOwn(layout, name))
      return { ...bound, window_id: this.#app.window().id, ...center(layout[name]!) };

    const { window, element } = await this.#element(name);
    const { window_id, bounds } = window;
    if (targeting === 'ax') return { ...bound, window_id, element_token: element.element_token };
    if (!element.frame) throw new Error(`target(${JSON.stringify(name)}) has no place on the screen to aim at.`);
    return { ...bound, window_id, ...translate(center(element.frame), { x: -bounds.x, y: -bounds.y }) };
  }

  async #element(name: string): Promise<Found> {
    const wanted = normalize(Object.hasOwn(this.#names, name) ? this.#names[name]! : name);
    let seen: Found[] = [];
    const matches = await this.#context.changes.until(this.#context.progress(findMs), async () => {
      seen = this.#snapshot ??= await this.#observe();
      const hasName = (each?: Found): boolean =>
        normalize(each?.element.label || (each?.element.text ?? '')) === wanted;
      // In document order a first child follows its parent, and may only repeat it.
      const repeatsParent = (each: Found, before?: Found): boolean =>
        each.element.label === '' && hasName(before) && each.element.depth > before!.element.depth;
      const named = seen.filter((each, index) => hasName(each) && !repeatsParent(each, seen[index - 1]));
      // A control's own label has its name too.
      const controls = named.filter(({ element }) => element.role !== 'text');
      const found = controls.length > 0 ? controls : named.length > 0 ? named : await this.#withTestId(name, seen);
      if (found.length === 0) this.#snapshot = undefined;
      return found.length > 0 ? found : undefined;
    });
    if (matches?.length === 1) return matches[0]!;
    const names = new Set(
      seen.map(({ element }) => element.label && `${element.role} ${JSON.stringify(element.label)}`),
    );
    const list = [...names].filter(Boolean).slice(0, 40).join(', ') || 'no named elements';
    const count = matches ? `${matches.length} elements have` : 'no element has';
    throw new Error(`target(${JSON.stringify(name)}): ${count} that name or test id. The app shows: ${list}.`);
  }

  async #observe(): Promise<Found[]> {
    const { session } = this.#context;
    const found: Found[] = [];
    for (const { pid, window_id } of (await session.run('list_windows', { pid: this.#app.pid })).windows) {
      const window = await session.run('get_window_state', {
        pid,
        window_id,
        visible_only: true,
        include_screenshot: false,
      });
      found.push(...window.elements.map((element) => ({ window, element })));
    }
    return found;
  }

  /** Snapshots leave out test ids. */
  async #withTestId(id: string, seen: Found[]): Promise<Found[]> {
    const selector = [{ by: 'test_id' as const, match: { text: id, exact: true } }];
    const { elements } = await this.#context.session.run('find_elements', { pid: this.#app.pid, selector });
    return elements.flatMap((element) => {
      const window = seen.find((other) => other.window.window_id === element.window_id)?.window;
      return window ? { window, element } : [];
    });
  }
}

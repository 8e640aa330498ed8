import type { Delivery } from '../../contract/backend';
import { center, type Rect, sameRect, translate } from '../../contract/geometry';
import type { CallListener, CallRecord } from '../../contract/listener';
import type { ElementRecord } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import type { CellFacts } from '../../contract/run';
import { normalize } from '../../contract/text';
import type { App } from '../../locators/app';
import type { Context } from '../../locators/context';

const [findMs, outsideMs] = [10_000, 1000];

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
  /**
   * Ours, and under `true` an outside driver's. Each is kept until an action may have changed the app: a new snapshot
   * would make the tokens given so far stale.
   */
  readonly #snapshots = new Map<boolean, Found[]>();
  #observing = false;

  /** `names` maps the ids of the app's controls to their accessible names. */
  constructor(context: Context, app: App, facts: CellFacts, names: Record<string, string>) {
    this.#context = context;
    this.#app = app;
    this.#facts = facts;
    this.#names = names;
  }

  afterCall({ kind, tool }: CallRecord): void {
    if (kind === 'action' || (tool === 'get_window_state' && !this.#observing)) this.#snapshots.clear();
  }

  async find(name: string): Promise<Target> {
    const { targeting, delivery } = this.#facts;
    const { session } = this.#context;
    const outside = session.driver.relay?.own === false;
    const { pid } = this.#app;
    if (targeting === 'ax') {
      const ours = await this.#require(name);
      const { window, element } = outside ? await this.#theirs(ours) : ours;
      return { pid, delivery_mode: delivery, window_id: window.window_id, element_token: element.element_token };
    }
    const place = await this.#placeOf(name);
    // An agent reads pixels off a picture, and some drivers take none before they have given one.
    if (outside && session.driver.relay?.offers('get_window_state'))
      await session.call('get_window_state', { pid, window_id: place.window_id }, { direct: true });
    return { pid, delivery_mode: delivery, ...place };
  }

  async #placeOf(name: string): Promise<{ window_id: number; x: number; y: number }> {
    const layout = (this.#app.journal.state().layout ?? {}) as Record<string, Rect>;
    if (Object.hasOwn(layout, name)) return { window_id: this.#app.window().id, ...center(layout[name]!) };
    const { window, element } = await this.#require(name);
    const { window_id, bounds } = window;
    if (!element.frame) throw new Error(`target(${JSON.stringify(name)}) has no place on the screen to aim at.`);
    return { window_id, ...translate(center(element.frame), { x: -bounds.x, y: -bounds.y }) };
  }

  /** The same control in an outside driver's snapshot, by its name or else by its place. */
  async #theirs({ element: ours }: Found): Promise<Found> {
    const { matches } = await this.#search(true, outsideMs, (seen) => {
      const named = namedIn(seen, ours.label || (ours.text ?? ''));
      const placed = (named.length > 0 ? named : seen).filter(
        ({ element }) => ours.frame && sameRect(element.frame, ours.frame),
      );
      return named.length === 1 ? named : placed.slice(0, 1);
    });
    if (matches) return matches[0]!;
    const why = `Its snapshot has no token for the ${ours.role} ${JSON.stringify(ours.label)}.`;
    throw new Refusal('unsupported', why, { inexpressible: true });
  }

  async #require(name: string): Promise<Found> {
    const { matches, seen } = await this.#search(false, findMs, (all) => {
      const named = namedIn(all, Object.hasOwn(this.#names, name) ? this.#names[name]! : name);
      return named.length > 0 ? named : this.#withTestId(name, all);
    });
    if (matches?.length === 1) return matches[0]!;
    const names = new Set(
      seen.map(({ element }) => element.label && `${element.role} ${JSON.stringify(element.label)}`),
    );
    const list = [...names].filter(Boolean).slice(0, 40).join(', ') || 'no named elements';
    const count = matches ? `${matches.length} elements have` : 'no element has';
    throw new Error(`target(${JSON.stringify(name)}): ${count} that name or test id. The app shows: ${list}.`);
  }

  async #search(
    outside: boolean,
    ms: number,
    pick: (seen: Found[]) => Found[] | Promise<Found[]>,
  ): Promise<{ matches: Found[] | undefined; seen: Found[] }> {
    let seen: Found[] = [];
    const matches = await this.#context.changes.until(this.#context.progress(ms), async () => {
      this.#observing = true;
      seen = this.#snapshots.get(outside) ?? (await this.#observe(outside));
      this.#observing = false;
      const found = await pick(seen);
      if (found.length === 0) return void this.#snapshots.delete(outside);
      this.#snapshots.set(outside, seen);
      return found;
    });
    return { matches, seen };
  }

  async #observe(direct: boolean): Promise<Found[]> {
    const { session } = this.#context;
    const found: Found[] = [];
    for (const { pid, window_id, bounds } of (await session.run('list_windows', { pid: this.#app.pid })).windows) {
      const args = { pid, window_id, include_screenshot: false, ...(!direct && { visible_only: true }) };
      const state: { elements?: ElementRecord[] } = await session.run('get_window_state', args, { direct });
      const elements = state.elements ?? [];
      const shown = elements.filter(({ visible }) => visible !== false);
      found.push(...shown.map((element) => ({ window: { window_id, bounds }, element })));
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

function namedIn(seen: Found[], name: string): Found[] {
  const wanted = normalize(name);
  const hasName = (each?: Found): boolean => normalize(each?.element.label || (each?.element.text ?? '')) === wanted;
  // In document order a first child follows its parent, and may only repeat it.
  const repeatsParent = (each: Found, before?: Found): boolean =>
    each.element.label === '' && hasName(before) && each.element.depth > before!.element.depth;
  const named = seen.filter((each, index) => hasName(each) && !repeatsParent(each, seen[index - 1]));
  // A control's own label has its name too.
  const controls = named.filter(({ element }) => element.role !== 'text');
  return controls.length > 0 ? controls : named;
}

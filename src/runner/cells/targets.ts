import type { Delivery } from '../../contract/backend';
import { center, type Rect, translate } from '../../contract/geometry';
import type { CallListener, CallRecord } from '../../contract/listener';
import type { ElementRecord } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import type { CellFacts } from '../../contract/run';
import { normalize } from '../../contract/text';
import type { App } from '../../locators/app';
import type { Context } from '../../locators/context';

const [findMs, outsideMs] = [10_000, 3000];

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
  #direct = false;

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

    const { window, element } = await (targeting === 'ax' ? this.#tokenFor(name) : this.#require(name));
    const { window_id, bounds } = window;
    if (targeting === 'ax') return { ...bound, window_id, element_token: element.element_token };
    if (!element.frame) throw new Error(`target(${JSON.stringify(name)}) has no place on the screen to aim at.`);
    return { ...bound, window_id, ...translate(center(element.frame), { x: -bounds.x, y: -bounds.y }) };
  }

  /** A control that the app publishes, and that an outside driver gives no token for, cannot be aimed at through it. */
  async #tokenFor(name: string): Promise<Found> {
    const { relay } = this.#context.session.driver;
    if (!relay || relay.own) return this.#require(name);
    const { matches } = await this.#search(name, true, outsideMs);
    if (matches?.length === 1) return matches[0]!;
    await this.#require(name);
    throw new Refusal('unsupported', `Its snapshot has no one element named ${JSON.stringify(name)}.`, {
      inexpressible: true,
    });
  }

  /** `direct` asks the test's driver, whichever that is. */
  async #search(name: string, direct: boolean, ms: number): Promise<{ matches: Found[] | undefined; seen: Found[] }> {
    if (direct !== this.#direct) this.#snapshot = undefined;
    this.#direct = direct;
    const wanted = normalize(Object.hasOwn(this.#names, name) ? this.#names[name]! : name);
    let seen: Found[] = [];
    const matches = await this.#context.changes.until(this.#context.progress(ms), async () => {
      seen = this.#snapshot ??= await this.#observe(direct);
      const hasName = (each?: Found): boolean =>
        normalize(each?.element.label || (each?.element.text ?? '')) === wanted;
      // In document order a first child follows its parent, and may only repeat it.
      const repeatsParent = (each: Found, before?: Found): boolean =>
        each.element.label === '' && hasName(before) && each.element.depth > before!.element.depth;
      const named = seen.filter((each, index) => hasName(each) && !repeatsParent(each, seen[index - 1]));
      // A control's own label has its name too.
      const controls = named.filter(({ element }) => !/^(text|label|static)$/.test(element.role));
      const found =
        controls.length > 0 ? controls : named.length > 0 || direct ? named : await this.#withTestId(name, seen);
      if (found.length === 0) this.#snapshot = undefined;
      return found.length > 0 ? found : undefined;
    });
    return { matches, seen };
  }

  async #require(name: string): Promise<Found> {
    const { matches, seen } = await this.#search(name, false, findMs);
    if (matches?.length === 1) return matches[0]!;
    const names = new Set(
      seen.map(({ element }) => element.label && `${element.role} ${JSON.stringify(element.label)}`),
    );
    const list = [...names].filter(Boolean).slice(0, 40).join(', ') || 'no named elements';
    const count = matches ? `${matches.length} elements have` : 'no element has';
    throw new Error(`target(${JSON.stringify(name)}): ${count} that name or test id. The app shows: ${list}.`);
  }

  async #observe(direct: boolean): Promise<Found[]> {
    const { session } = this.#context;
    const found: Found[] = [];
    for (const { pid, window_id, bounds } of (await session.run('list_windows', { pid: this.#app.pid })).windows) {
      const { elements } = await session.run(
        'get_window_state',
        { pid, window_id, include_screenshot: false, ...(!direct && { visible_only: true }) },
        { direct },
      );
      const shown = (elements as ElementRecord[] | undefined)?.filter(({ visible }) => visible !== false) ?? [];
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

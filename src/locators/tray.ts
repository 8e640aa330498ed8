import { z } from 'zod';
import { silence } from '../contract/refusal';
import { matcherOf, toTextMatch } from '../contract/selector';
import type { TrayItemRecord, TrayMenuItem } from '../contract/shell';
import { validate } from '../contract/validation';
import type { Context } from './context';
import { textArgument, type TimeoutOptions, timeoutOptions } from './options';
import { Fatal, Wait } from './wait';

const itemOptions = z.strictObject({
  /** Its title, tooltip or id, or a part of one. */
  name: textArgument.optional(),
  exact: z.boolean().optional(),
  /** Any process of the app that shows it. */
  pid: z.int().positive().optional(),
});
const clickOptions = timeoutOptions.extend({ button: z.enum(['left', 'middle']).optional() });
const waitOptions = timeoutOptions.extend({ state: z.enum(['visible', 'hidden']).default('visible') });

export type TrayItemOptions = z.input<typeof itemOptions>;
type TrayClickOptions = z.input<typeof clickOptions>;
type TrayWaitOptions = z.input<typeof waitOptions>;

/** The desktop's tray. Nothing of it is drawn: apps are told of clicks as a panel would tell them. */
export class Tray {
  readonly #context: Context;

  /** @internal */
  constructor(context: Context) {
    this.#context = context;
  }

  /** The items that are there now, oldest first. */
  items(): Promise<TrayItemRecord[]> {
    const context = this.#context;
    return context.step('List tray items', async () => (await context.session.run('list_tray_items', {})).items);
  }

  /** The one item that matches; with nothing to match, the only one. Like a locator, it is looked up at each use. */
  item(options: string | RegExp | TrayItemOptions = {}): TrayItem {
    const given = typeof options === 'string' || options instanceof RegExp ? { name: options } : options;
    return new TrayItem(this.#context, validate(itemOptions, given, 'options for a tray item'));
  }
}

/** An item of the tray. It waits and is strict, as a locator is. */
export class TrayItem {
  readonly #context: Context;
  readonly #filter: TrayItemOptions;
  readonly #description: string;

  /** @internal */
  constructor(context: Context, filter: TrayItemOptions) {
    this.#context = context;
    this.#filter = filter;
    const { name, pid } = filter;
    const named = name === undefined ? '' : ` ${typeof name === 'string' ? JSON.stringify(name) : String(name)}`;
    this.#description = `tray item${named}${pid === undefined ? '' : ` of pid ${pid}`}`;
  }

  /** Its name. */
  title(options?: TimeoutOptions): Promise<string> {
    return this.#use('title', 'Read the title of', options, async ({ title }) => title);
  }

  /** The text that a panel shows under the pointer. */
  tooltip(options?: TimeoutOptions): Promise<string> {
    return this.#use('tooltip', 'Read the tooltip of', options, async ({ tooltip }) => tooltip);
  }

  /** `Active`, `Passive` or `NeedsAttention`. */
  status(options?: TimeoutOptions): Promise<string> {
    return this.#use('status', 'Read the status of', options, async ({ status }) => status);
  }

  /** Its menu as it is now, with submenus and without separators. */
  menuItems(options?: TimeoutOptions): Promise<TrayMenuItem[]> {
    return this.#use('menuItems', 'Read the menu of', options, async ({ item_id }, timeout_ms) => {
      return (await this.#context.session.run('get_tray_menu', { item_id, timeout_ms })).items;
    });
  }

  /** Tells the app of a click on the item. */
  async click(options: TrayClickOptions = {}): Promise<void> {
    const { button, timeout } = validate(clickOptions, options, 'options for click');
    await this.#use('click', 'Click', { timeout }, ({ item_id }, timeout_ms) =>
      this.#context.session.run('activate_tray_item', { item_id, button, timeout_ms }),
    );
  }

  /** Chooses the menu item that these labels lead to, once it is there and enabled. Options may follow the labels. */
  async menu(...path: string[] | [...string[], TimeoutOptions]): Promise<void> {
    const last = path.at(-1);
    const [labels, options] = typeof last === 'object' ? [path.slice(0, -1), last] : [path, {}];
    await this.#use('menu', `Choose ${(labels as string[]).join(' > ')} in`, options, ({ item_id }, timeout_ms) =>
      this.#context.session.run('invoke_tray_menu', { item_id, path: labels as string[], timeout_ms }),
    );
  }

  /** Waits until a panel would show it, or with the state `hidden` would not. */
  waitFor(options: TrayWaitOptions = {}): Promise<void> {
    return this.#context.step(`Wait for ${this.#description}`, async () => {
      const { state, timeout } = validate(waitOptions, options, 'options for waitFor');
      const wait = new Wait(this.#context, timeout);
      await wait.require('trayItem.waitFor', async () => {
        const item = await this.#find(wait);
        // Panels hide a passive item.
        return (item !== undefined && item.status !== 'Passive') === (state === 'visible') || undefined;
      });
    });
  }

  #use<T>(
    api: string,
    verb: string,
    options: TimeoutOptions | undefined,
    body: (item: TrayItemRecord, timeout_ms: number) => Promise<T>,
  ): Promise<T> {
    return this.#context.step(`${verb} ${this.#description}`, () => {
      const wait = new Wait(this.#context, validate(timeoutOptions, options ?? {}, `options for ${api}`).timeout);
      return wait.require(`trayItem.${api}`, async () => {
        const item = await this.#find(wait);
        return item && body(item, wait.timeout_ms);
      });
    });
  }

  async #find(wait: Wait): Promise<TrayItemRecord | undefined> {
    const { session } = this.#context;
    const { name, exact, pid } = this.#filter;
    const { items } = await session.run('list_tray_items', { timeout_ms: wait.timeout_ms });
    const matches = name === undefined ? () => true : matcherOf(toTextMatch(name, exact));
    const { apps } = session.driver;
    const found = items.filter(
      (item) =>
        [item.title, item.tooltip, item.id].some(matches) &&
        (pid === undefined || apps.find(item.pid) === apps.require(pid)),
    );
    const frozen = (found.length > 0 ? found : items).find(({ responding }) => !responding);
    if (frozen) silence({ title: frozen.title || 'a tray item', pid: frozen.pid });
    const list = (some: TrayItemRecord[]): string =>
      some.map(({ title, tooltip, id }) => JSON.stringify({ title, tooltip, id })).join(', ') || 'no items';
    if (found.length > 1)
      throw new Fatal(`strict mode violation: ${this.#description} resolved to ${found.length} items: ${list(found)}`);
    wait.note(`waiting for ${this.#description}; the tray has ${list(items)}`);
    return found[0];
  }
}

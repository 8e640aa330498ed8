// The watcher and host of the StatusNotifier protocol, and a reader of its items' menus (com.canonical.dbusmenu).
import { DBusError, defineInterface, type Message, type MessageBus } from 'dbus-native';
import type { Changes } from '../../src/contract/changes';
import type { Progress } from '../../src/contract/progress';
import { isRefusal, Refusal, silence, tolerate } from '../../src/contract/refusal';
import type { TrayBackend, TrayEntry, TrayItemRecord } from '../../src/contract/shell';

const watcher = 'org.kde.StatusNotifierWatcher';
const watcherPath = '/StatusNotifierWatcher';
const itemFace = 'org.kde.StatusNotifierItem';
const menuFace = 'com.canonical.dbusmenu';
const properties = 'org.freedesktop.DBus.Properties';
/** A frozen app holds up the listing of the others' items no longer than this. */
const listingMs = 1000;

interface Item {
  destination: string;
  path: string;
  pid: number;
  last?: ItemProperties;
}

interface ItemProperties {
  Id?: string;
  Title?: string;
  Status?: string;
  IconName?: string;
  ToolTip?: [icon: string, pixmaps: unknown, title: string, text: string];
  Menu?: string;
}

interface EntryProperties {
  type?: string;
  label?: string;
  enabled?: boolean;
  visible?: boolean;
  'toggle-type'?: string;
  'toggle-state'?: number;
  'children-display'?: string;
}

type Layout = [id: number, properties: EntryProperties, children: Layout[]];

export class TrayHost implements TrayBackend {
  readonly #bus: MessageBus;
  readonly #changes: Changes;
  readonly #items = new Map<number, Item>();
  #lastId = 0;

  constructor(bus: MessageBus, changes: Changes) {
    this.#bus = bus;
    this.#changes = changes;
  }

  async serve(): Promise<void> {
    const bus = this.#bus;
    const service = { service: 's' };
    const face = defineInterface({
      name: watcher,
      methods: {
        RegisterStatusNotifierItem: {
          in: service,
          handler: (given: typeof service, { sender }) => this.#register(given.service, sender!),
        },
        RegisterStatusNotifierHost: { in: service, handler: () => {} },
      },
      properties: {
        RegisteredStatusNotifierItems: {
          type: 'as',
          access: 'read',
          get: () => [...this.#items.values()].map(addressOf),
        },
        IsStatusNotifierHostRegistered: { type: 'b', access: 'read', value: true },
        ProtocolVersion: { type: 'i', access: 'read', value: 0 },
      },
      signals: {
        StatusNotifierItemRegistered: { args: service },
        StatusNotifierItemUnregistered: { args: service },
        StatusNotifierHostRegistered: {},
      },
    });
    bus.connection.on('message', ({ interface: of, member, body = [] }: Message) => {
      if (of === itemFace || of === menuFace) this.#changes.notify();
      if (member === 'NameOwnerChanged' && body[2] === '') this.#forget(String(body[0]));
    });
    const rules = [`interface='${itemFace}'`, `interface='${menuFace}'`, "member='NameOwnerChanged',arg2=''"];
    await Promise.all([
      bus.export(watcherPath, face),
      ...rules.map(async (rule) => bus.addMatch(`type='signal',${rule}`)),
      bus.ownName(watcher),
      bus.ownName(`org.kde.StatusNotifierHost-${process.pid}`),
    ]);
  }

  async items(progress: Progress): Promise<TrayItemRecord[]> {
    const soon = progress.within(Math.min(listingMs, progress.remaining / 2));
    const records = [...this.#items].map(async ([item_id, item]) => {
      const { pid } = item;
      const answer = await this.#propertiesOf(item_id, soon).catch((error: unknown) =>
        isRefusal(error, 'app_not_responding') ? ('late' as const) : tolerate('element_changed')(error),
      );
      if (!answer) return [];
      const responding = answer !== 'late';
      const own = responding ? (item.last = answer) : (item.last ?? {});
      const { Id = '', Title = '', Status = 'Active', IconName = '', ToolTip = [] } = own;
      const tooltip = ToolTip.slice(2).filter(Boolean).join('\n');
      return [{ item_id, pid, id: Id, title: Title, tooltip, status: Status, icon_name: IconName, responding }];
    });
    return (await Promise.all(records)).flat();
  }

  async activate(item: number, button: 'left' | 'middle', progress: Progress): Promise<boolean> {
    const member = button === 'left' ? 'Activate' : 'SecondaryActivate';
    return (
      (await this.#ask(item, progress, { interface: itemFace, member, signature: 'ii', body: [0, 0] }, true)) !==
      lacking
    );
  }

  async entries(item: number, parent: TrayEntry | undefined, progress: Progress): Promise<TrayEntry[]> {
    const id = parent?.id ?? 0;
    await this.#askMenu(item, progress, 'AboutToShow', 'i', [id]);
    const reply = await this.#askMenu(item, progress, 'GetLayout', 'iias', [id, 1, []]);
    const children = reply === lacking ? [] : (reply as [revision: number, Layout])[1][2];
    return children
      .filter(([, { type, visible }]) => type !== 'separator' && visible !== false)
      .map(([id, own]) => ({
        id,
        // One underscore marks the mnemonic, and two stand for one.
        label: (own.label ?? '').replace(/_(.)/gs, '$1'),
        enabled: own.enabled !== false,
        ...(own['toggle-type'] && { checked: own['toggle-state'] === 1 }),
        hasSubmenu: own['children-display'] === 'submenu',
      }));
  }

  async choose(item: number, { id, label }: TrayEntry, progress: Progress): Promise<void> {
    if ((await this.#askMenu(item, progress, 'Event', 'isvu', [id, 'clicked', ['i', 0], 0])) === lacking)
      throw new Refusal(
        'element_changed',
        `The app did not take the choice of ${JSON.stringify(label)}. Read its menu again.`,
      );
  }

  /** An app gives a bus name, the path of an object of its own, or both. */
  async #register(service: string, sender: string): Promise<void> {
    const [, name, path = '/StatusNotifierItem'] = /^([^/]+)?(\/.*)?$/s.exec(service)!;
    const destination = name ?? sender;
    const item = { destination, path, pid: await this.#bus.getConnectionUnixProcessId(destination) };
    if ([...this.#items.values()].some((other) => addressOf(other) === addressOf(item))) return;
    this.#items.set(++this.#lastId, item);
    this.#announce('StatusNotifierItemRegistered', item);
  }

  #forget(name: string): void {
    for (const [id, item] of this.#items) {
      if (item.destination !== name) continue;
      this.#items.delete(id);
      this.#announce('StatusNotifierItemUnregistered', item);
    }
  }

  #announce(signal: string, item: Item): void {
    this.#bus.sendSignal(watcherPath, watcher, signal, 's', [addressOf(item)]);
    this.#changes.notify();
  }

  /** An app may take its item away and keep its name on the bus. */
  async #propertiesOf(item: number, progress: Progress): Promise<ItemProperties> {
    const all = await this.#ask(item, progress, {
      interface: properties,
      member: 'GetAll',
      signature: 's',
      body: [itemFace],
    });
    return all === lacking ? gone() : (all as ItemProperties);
  }

  async #askMenu(
    item: number,
    progress: Progress,
    member: string,
    signature: string,
    body: unknown[],
  ): Promise<unknown> {
    const { Menu: path } = await this.#propertiesOf(item, progress);
    return path
      ? this.#ask(item, progress, { path, interface: menuFace, member, signature, body }, member === 'Event')
      : lacking;
  }

  /** Gives `lacking` for an error. With `mayEnd`, an app that leaves the bus on reading the call has carried it out. */
  async #ask(id: number, progress: Progress, message: Message, mayEnd = false): Promise<unknown> {
    const { destination, path, pid } = this.#items.get(id) ?? gone();
    const reply = this.#bus.invoke<unknown>({ destination, path, ...message }).catch((error: unknown) => {
      if (!(error instanceof DBusError)) throw error;
      return mayEnd && error.dbusName === 'org.freedesktop.DBus.Error.NoReply' ? undefined : lacking;
    });
    return progress.race(reply, () => silence({ title: 'a tray item', pid }));
  }
}

const lacking = Symbol('lacking');

function addressOf({ destination, path }: Item): string {
  return destination + path;
}

function gone(): never {
  throw new Refusal('element_changed', 'The item has left the tray. List the tray again.');
}

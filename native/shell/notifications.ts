import { defineInterface, type MessageBus } from 'dbus-native';
import type { Changes } from '../../src/contract/changes';
import { packageVersion } from '../../src/contract/package';
import type { NotificationBackend, NotificationRecord } from '../../src/contract/shell';

const name = 'org.freedesktop.Notifications';
const path = '/org/freedesktop/Notifications';
const [byPerson, byApp] = [2, 3];
const remembered = 1000;

interface Request {
  app_name: string;
  replaces_id: number;
  summary: string;
  body: string;
  /** Keys and labels in turn. */
  actions: string[];
  hints: { urgency?: number; resident?: boolean };
}

/** A notification server that draws nothing. A notification never expires, so that no test races against its timer. */
export class NotificationServer implements NotificationBackend {
  readonly #bus: MessageBus;
  readonly #changes: Changes;
  readonly #shown = new Map<number, { record: NotificationRecord; resident: boolean }>();
  #lastId = 0;

  constructor(bus: MessageBus, changes: Changes) {
    this.#bus = bus;
    this.#changes = changes;
  }

  get all(): NotificationRecord[] {
    return [...this.#shown.values()].map(({ record }) => record);
  }

  async serve(): Promise<void> {
    const face = defineInterface({
      name,
      methods: {
        Notify: {
          in: {
            app_name: 's',
            replaces_id: 'u',
            app_icon: 's',
            summary: 's',
            body: 's',
            actions: 'as',
            hints: 'a{sv}',
            expire_timeout: 'i',
          },
          out: { id: 'u' },
          handler: (request: Request) => this.#show(request),
        },
        CloseNotification: { in: { id: 'u' }, handler: ({ id }: { id: number }) => this.#close(id, byApp) },
        GetCapabilities: { out: { capabilities: 'as' }, handler: () => ['actions', 'body', 'persistence'] },
        GetServerInformation: {
          out: { name: 's', vendor: 's', version: 's', spec_version: 's' },
          handler: () => ({ name: 'Deskwright', vendor: 'Deskwright', version: packageVersion, spec_version: '1.2' }),
        },
      },
      signals: {
        NotificationClosed: { args: { id: 'u', reason: 'u' } },
        ActionInvoked: { args: { id: 'u', action_key: 's' } },
      },
    });
    await Promise.all([this.#bus.export(path, face), this.#bus.ownName(name)]);
  }

  async invoke(id: number, action: string): Promise<void> {
    this.#bus.sendSignal(path, name, 'ActionInvoked', 'us', [id, action]);
    if (!this.#shown.get(id)?.resident) this.#close(id, byPerson);
    // The bus answers in order, so it has passed the signals on by then.
    await this.#bus.getId();
  }

  async dismiss(id: number): Promise<void> {
    this.#close(id, byPerson);
    await this.#bus.getId();
  }

  #show({ app_name, replaces_id, summary, body, actions, hints }: Request): number {
    const id = this.#shown.has(replaces_id) ? replaces_id : ++this.#lastId;
    const record: NotificationRecord = {
      id,
      app_name,
      title: summary,
      body,
      urgency: hints.urgency === 0 ? 'low' : hints.urgency === 2 ? 'critical' : 'normal',
      actions: actions.flatMap((key, index) => (index % 2 ? [] : { key, label: actions[index + 1] ?? '' })),
      open: true,
    };
    this.#shown.set(id, { record, resident: hints.resident === true });
    this.#shown.delete(this.#lastId - remembered);
    this.#changes.notify();
    return id;
  }

  #close(id: number, reason: number): void {
    const shown = this.#shown.get(id);
    if (!shown?.record.open) return;
    shown.record = { ...shown.record, open: false };
    this.#bus.sendSignal(path, name, 'NotificationClosed', 'uu', [id, reason]);
    this.#changes.notify();
  }
}

import { Progress } from '../../src/contract/progress';
import { Bus, BusError } from './bus';
import { LateHits } from './late-hits';
import { type Face, rootPath } from './protocol';
import { askService } from './session';
import { type Traits, traitsOf } from './traits';

export const registry = 'org.a11y.atspi.Registry';
/** Apps send only the events that someone has registered for. */
const events = [
  'object:state-changed',
  'object:children-changed',
  'object:property-change',
  'object:text-changed',
  'object:selection-changed',
  'window:',
];

const properties = 'org.freedesktop.DBus.Properties';

/** Whether an error means that the app could not be asked, as opposed to its having no such object or method. */
export function isOutage(error: unknown): error is BusError {
  return (
    error instanceof BusError &&
    /^(Disconnected|NoReply|ServiceUnknown|NameHasNoOwner|LimitsExceeded|Late)$/.test(error.kind)
  );
}

/** A rejection handler for calls that an element may lack, or may not live to answer. */
export function orNothing(error: unknown): undefined {
  if (error instanceof BusError && !isOutage(error)) return undefined;
  throw error;
}

/** One connection of an app to the accessibility bus. */
export class App {
  readonly name: string;
  traits: Traits = traitsOf('', '');
  /** Objects that lately said that they were shown, newest last. Qt's popups are in no tree, and are found only so. */
  readonly lastShown: string[] = [];
  /** Windows that have said that they were created. Electron's GTK dialogs are in no tree, and are found only so. */
  readonly announcedWindows = new Set<string>();
  /** Rows of GTK 4 lists whose parts have been listed once. */
  readonly publishedRows = new Set<string>();
  #gtk: App | undefined;
  /** How many nodes its last whole reading had. */
  size = 0;
  readonly lateHits = new LateHits();
  readonly #bus: Bus;
  #direct: Bus | undefined;
  #woken: Promise<void> | undefined;
  #introduced: Promise<void> | undefined;

  constructor(bus: Bus, name: string) {
    this.#bus = bus;
    this.name = name;
  }

  /** Learns the toolkit. It has no deadline of its own: a frozen app finishes it when it thaws. */
  introduce(path = rootPath): Promise<void> {
    return (this.#introduced ??= this.#introduce(path).catch((error: unknown) => {
      this.#introduced = undefined;
      throw error;
    }));
  }

  get awake(): boolean {
    return this.#woken !== undefined;
  }

  /**
   * Asks for the app's events, and connects to it directly. Either makes it gather its bulk answer, once: a page that
   * loads afterwards is left out of that. So an app with a page on its way is woken only when the page is there.
   */
  wake(): Promise<void> {
    return (this.#woken ??= this.#wake());
  }

  async call<Reply>(...call: Parameters<App['callForAll']>): Promise<Reply> {
    return (await this.callForAll<[Reply]>(...call))[0];
  }

  /** For the few methods that give more than one value. */
  callForAll<Reply extends unknown[]>(
    progress: Progress,
    path: string,
    face: Face,
    member: string,
    signature?: string,
    ...body: unknown[]
  ): Promise<Reply> {
    return this.#route().call<Reply>(
      progress,
      { bus: this.name, path },
      `org.a11y.atspi.${face}`,
      member,
      signature,
      ...body,
    );
  }

  // Properties are read one by one: GetAll crashes some apps.
  async get<Value>(progress: Progress, path: string, face: Face, name: string): Promise<Value> {
    return (
      await this.#route().call<[Value]>(
        progress,
        { bus: this.name, path },
        properties,
        'Get',
        'ss',
        `org.a11y.atspi.${face}`,
        name,
      )
    )[0];
  }

  async setNumber(progress: Progress, path: string, face: Face, name: string, value: number): Promise<void> {
    await this.#route().call(
      progress,
      { bus: this.name, path },
      properties,
      'Set',
      'ssv',
      `org.a11y.atspi.${face}`,
      name,
      ['d', value],
    );
  }

  /** The same connection, as it answers for the GTK 3 dialogs that an app of another toolkit opens. */
  get asGtk(): App {
    return (this.#gtk ??= Object.assign(new App(this.#bus, this.name), { traits: traitsOf('gtk', '3') }));
  }

  close(): void {
    this.#direct?.close();
  }

  #route(): Bus {
    return this.#direct && !this.#direct.closed ? this.#direct : this.#bus;
  }

  async #introduce(path: string): Promise<void> {
    const progress = new Progress(Infinity);
    const [toolkit, version, attributes] = await Promise.all([
      this.get<string>(progress, rootPath, 'Application', 'ToolkitName').catch(orNothing),
      this.get<string>(progress, rootPath, 'Application', 'Version').catch(orNothing),
      // Chromium takes these two as the sign that someone wants its whole tree.
      this.call<Record<string, string>>(progress, path, 'Accessible', 'GetAttributes').catch(orNothing),
      this.call(progress, rootPath, 'Accessible', 'GetRelationSet').catch(orNothing),
    ]);
    // A process that draws into another's window has no application object.
    this.traits = traitsOf(toolkit ?? attributes?.toolkit ?? '', version ?? '');
    if (!this.traits.latePage) await this.wake();
  }

  async #wake(): Promise<void> {
    const progress = new Progress(Infinity);
    const service = { bus: registry, path: '/org/a11y/atspi/registry' };
    // A process that draws into another's window goes by a name that the registry does not know it by.
    const only = this.name.startsWith(':') ? this.name : '';
    const [address] = await Promise.all([
      this.call<string>(progress, rootPath, 'Application', 'GetApplicationBusAddress').catch(orNothing),
      ...events.map((event) => askService(this.#bus, service, registry, 'RegisterEvent', 'sass', event, [], only)),
    ]);
    if (!address?.startsWith('unix:')) return;
    // The app's own socket saves a hop through the bus. The bus remains the route if it cannot be reached.
    const direct = new Bus(address);
    this.#direct = direct;
    await this.call(progress, rootPath, 'Accessible', 'GetRole').catch(() => direct.close());
  }
}

import type { Point } from '../../src/contract/geometry';
import { Progress } from '../../src/contract/progress';
import { Bus } from './bus';
import { Foresight } from './foresight';
import { LateHits } from './late-hits';
import { type CacheItem, CoordType, type Face, fullNames, type Reference, rootPath } from './protocol';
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

const mostFacesKept = 20_000;
const properties = 'org.freedesktop.DBus.Properties';

/** One connection of an app to the accessibility bus. */
export class App {
  readonly name: string;
  traits: Traits = traitsOf('', '');
  /** Objects that lately said that they were shown, newest last. Qt's popups are in no tree, and are found only so. */
  readonly lastShown: string[] = [];
  /** The object that last said that it had the focus. Qt's widgets in the cells of a view are found only so. */
  lastFocused: string | undefined;
  /** Windows that have said that they were created. Electron's GTK dialogs are in no tree, and are found only so. */
  readonly announcedWindows = new Set<string>();
  /** Rows of GTK 4 lists whose parts have been listed once. */
  readonly publishedRows = new Set<string>();
  readonly #guises = new Map<Traits, App>();
  /** How many nodes its last whole reading had. */
  size = 0;
  /** How many items its last bulk answer had. */
  bulkSize = 0;
  readonly lateHits = new LateHits();
  readonly foresight = new Foresight((request) =>
    (this.#direct?.closed === false ? this.#direct : this.#bus).call(request),
  );
  /** The interfaces of its objects, which last as long as their roles do. */
  readonly #faces = new Map<string, Promise<string[] | undefined>>();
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

  /** For a call that has to succeed. */
  call<Reply>(
    progress: Progress,
    path: string,
    face: Face,
    member: string,
    signature = '',
    ...body: unknown[]
  ): Promise<Reply> {
    return this.#send(progress, path, fullNames[face], member, signature, body, false);
  }

  /** `undefined` if the object lacks the method, or is gone. */
  ask<Reply>(
    progress: Progress,
    path: string,
    face: Face,
    member: string,
    signature = '',
    ...body: unknown[]
  ): Promise<Reply | undefined> {
    return this.#send(progress, path, fullNames[face], member, signature, body, true);
  }

  /** The same for a property. They are read one by one: GetAll crashes some apps. */
  get<Value>(progress: Progress, path: string, face: Face, name: string): Promise<Value | undefined> {
    return this.#send(progress, path, properties, 'Get', 'ss', [fullNames[face], name], true);
  }

  /** What an object has at a point, in the toolkit's coordinates. */
  hitIn(progress: Progress, path: string, { x, y }: Point): Promise<Reference | undefined> {
    const space = CoordType[this.traits.coordinates];
    return this.ask<Reference>(progress, path, 'Component', 'GetAccessibleAtPoint', 'iiu', x, y, space);
  }

  setNumber(progress: Progress, path: string, face: Face, name: string, value: number): Promise<void> {
    return this.#send(progress, path, properties, 'Set', 'ssv', [fullNames[face], name, ['d', value]], false);
  }

  facesOf(progress: Progress, path: string, role: string): Promise<string[] | undefined> {
    const key = role + path;
    if (this.#faces.size >= mostFacesKept) this.#faces.clear();
    return this.#faces.getOrInsertComputed(key, async () => {
      let faces: string[] | undefined;
      try {
        return (faces = await this.ask<string[]>(progress, path, 'Accessible', 'GetInterfaces'));
      } finally {
        if (!faces) this.#faces.delete(key);
      }
    });
  }

  /** All its objects, in one call. */
  async items(progress: Progress): Promise<CacheItem[]> {
    const items = (await this.ask<CacheItem[]>(progress, '/org/a11y/atspi/cache', 'Cache', 'GetItems')) ?? [];
    this.bulkSize = items.length;
    // Old bridges answer in another layout, with a list of children in place of the index.
    return items[0]?.path ? items : [];
  }

  /** The same connection, as it answers for windows that another toolkit draws. */
  as(traits: Traits): App {
    return this.#guises.getOrInsertComputed(traits, () => Object.assign(new App(this.#bus, this.name), { traits }));
  }

  close(): void {
    this.#direct?.close();
  }

  #send<Reply>(
    progress: Progress,
    path: string,
    face: string,
    member: string,
    signature: string,
    body: unknown[],
    optional: boolean,
  ): Promise<Reply> {
    const request = { progress, bus: this.name, path, face, member, signature, body, optional };
    return this.foresight.ask(request) as Promise<Reply>;
  }

  async #introduce(path: string): Promise<void> {
    const progress = new Progress(Infinity);
    const [toolkit, version, attributes] = await Promise.all([
      this.get<string>(progress, rootPath, 'Application', 'ToolkitName'),
      this.get<string>(progress, rootPath, 'Application', 'Version'),
      // Chromium takes these two as the sign that someone wants its whole tree.
      this.ask<Record<string, string>>(progress, path, 'Accessible', 'GetAttributes'),
      this.ask(progress, rootPath, 'Accessible', 'GetRelationSet'),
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
      this.ask<string>(progress, rootPath, 'Application', 'GetApplicationBusAddress'),
      ...events.map((event) => askService(this.#bus, service, registry, 'RegisterEvent', 'sass', event, [], only)),
    ]);
    if (!address?.startsWith('unix:')) return;
    // The app's own socket saves a hop through the bus. The bus remains the route if it cannot be reached.
    const direct = new Bus(address);
    this.#direct = direct;
    await this.call(progress, rootPath, 'Accessible', 'GetRole').catch(() => direct.close());
  }
}

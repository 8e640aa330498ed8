import type { Owns } from '../../src/contract/processes';
import { App, registry } from './app';
import { type Bus, daemon } from './bus';
import { type Reference, rootPath } from './protocol';
import { askService } from './session';

/** The apps on the bus, by bus name and by pid. A bus name is never used twice, so what is known of one stays true. */
export class Apps {
  readonly #bus: Bus;
  readonly #owns: Owns;
  readonly #byName = new Map<string, App>();
  readonly #pids = new Map<string, Promise<number | undefined>>();
  readonly #met = new Set<number>();
  #registered: Promise<{ app: App; pid: number | undefined }[]> | undefined;

  constructor(bus: Bus, owns: Owns = () => true) {
    this.#owns = owns;
    this.#bus = bus;
  }

  named(name: string): App {
    return this.#byName.getOrInsertComputed(name, () => new App(this.#bus, name));
  }

  list(): Promise<{ app: App; pid: number | undefined }[]> {
    return (this.#registered ??= this.#readRegistry());
  }

  async ofProcess(pid: number): Promise<App[]> {
    return (await this.list()).filter((entry) => entry.pid === pid).map(({ app }) => app);
  }

  /** Its apps, once they send their events. Qt tells of a popup by an event alone. */
  async introduced(pid: number): Promise<App[]> {
    // The signal of its coming may still be on its way.
    if (!this.#met.has(pid)) this.changed();
    this.#met.add(pid);
    const apps = await this.ofProcess(pid);
    await Promise.all(apps.map((app) => app.introduce()));
    return apps;
  }

  async introduceAll(): Promise<void> {
    await Promise.all((await this.list()).filter(({ pid }) => this.#owns(pid ?? 0)).map(({ app }) => app.introduce()));
  }

  /** Call when an app may have come or gone. */
  changed(): void {
    this.#registered = undefined;
  }

  forget(name: string): void {
    this.#byName.get(name)?.close();
    this.#byName.delete(name);
    this.#pids.delete(name);
    this.changed();
  }

  close(): void {
    for (const app of this.#byName.values()) app.close();
  }

  async #readRegistry(): Promise<{ app: App; pid: number | undefined }[]> {
    const root = { bus: registry, path: rootPath };
    const children = await askService<Reference[]>(this.#bus, root, 'org.a11y.atspi.Accessible', 'GetChildren').catch(
      (error: unknown) => {
        this.changed();
        throw error;
      },
    );
    const names = [...new Set(children.map(([name]) => name))];
    return Promise.all(names.map(async (name) => ({ app: this.named(name), pid: await this.pidOf(name) })));
  }

  pidOf(name: string): Promise<number | undefined> {
    // It fails for an app that has just left.
    return this.#pids.getOrInsertComputed(name, () =>
      askService<number>(this.#bus, daemon, daemon.bus, 'GetConnectionUnixProcessID', 's', name).catch(() => undefined),
    );
  }
}

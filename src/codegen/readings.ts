import { Progress } from '../contract/progress';
import { tolerate } from '../contract/refusal';
import type { App } from '../driver/apps';
import type { Driver } from '../driver/driver';
import { Inspection } from '../driver/inspection';

/** Not every change comes with an event. */
const lookAgainMs = 250;

/** What the app showed at one moment, as nearly as can be had. */
export interface Moment {
  /** The last reading that had ended by then. */
  before: Inspection;
  /** The one that was under way; or else the same. */
  during: Promise<Inspection>;
}

/** Reads an app again whenever it changes, so that what a click was aimed at is known though the click takes it away. */
export class Readings {
  #latest: Inspection;
  #current: Promise<Inspection> | undefined;
  readonly #read: () => Promise<Inspection>;

  static async start(driver: Driver, app: App, signal: AbortSignal): Promise<Readings> {
    const read = Inspection.of(driver, app);
    const readings = new Readings(read, await read());
    readings.#follow(driver, new Progress(Infinity, signal)).catch(tolerate('aborted'));
    return readings;
  }

  private constructor(read: () => Promise<Inspection>, first: Inspection) {
    this.#read = read;
    this.#latest = first;
  }

  get now(): Moment {
    return { before: this.#latest, during: this.#current ?? Promise.resolve(this.#latest) };
  }

  /** One that begins after this call. The last that could be had, if the app has gone. */
  async fresh(): Promise<Inspection> {
    await this.#current;
    return this.#refresh();
  }

  #refresh(): Promise<Inspection> {
    return (this.#current ??= this.#read()
      .catch(tolerate())
      .then((reading) => {
        this.#current = undefined;
        return (this.#latest = reading?.nodes.length ? reading : this.#latest);
      }));
  }

  async #follow({ backend: { changes } }: Driver, progress: Progress): Promise<void> {
    for (;;) {
      const [seen, started] = [changes.count, performance.now()];
      await this.#refresh();
      // The app keeps a share of its time for the person.
      await progress.pause((performance.now() - started) / 2);
      await changes.after(seen, progress.within(lookAgainMs));
    }
  }
}

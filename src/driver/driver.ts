import type { AccessibilityBackend, AxTree } from '../contract/accessibility';
import type { Backend, WindowInfo } from '../contract/backend';
import type { DesktopHost } from '../contract/desktop';
import type { Recording, RecordingRequest } from '../contract/listener';
import { Lock } from '../contract/lock';
import { Secrets } from '../contract/secrets';
import { type App, Apps } from './apps';
import type { Client } from './call';
import { ClickHistory } from './click-history';
import type { Relay } from './relay';
import { Scene } from './scene';
import { withSightings } from './sight/sighting';
import { Stillness } from './stillness';

/** What all the clients of one desktop share. */
export class Driver {
  readonly backend: Backend;
  readonly accessibility: AccessibilityBackend;
  readonly apps: Apps;
  /** The sessions that have not ended. */
  readonly clients = new Set<Client>();
  readonly clicks: ClickHistory;
  readonly stillness = new Stillness();
  /** Makes an action's last check and its input one step. Both seats share it, as they share the keymap and the stack. */
  readonly inputLock = new Lock();
  /** Windows whose tree has been waited for once. */
  readonly awaited = new Set<string>();
  /** How many sentinels stand guard. While one does, `auto` delivery disturbs nothing. */
  guards = 0;
  /** Counts gestures, so that an action can tell whether another came between its checks. */
  gestures = 0;
  calls = 0;
  /** The tree that was read last, for the evidence. */
  lastReading: (AxTree & { time: number }) | undefined;
  /** For each window that was brought to the front of a person's desktop, the windows that we left over it. */
  readonly uncovered = new Map<string, Set<number>>();
  /** Set by whoever can record this desktop. */
  record: ((request: RecordingRequest) => Recording) | undefined;
  /** The driver in another process that carries out calls for this one, if there is one. */
  relay: Relay | undefined;
  #last: Scene | undefined;

  constructor(
    readonly host: DesktopHost,
    readonly secrets = new Secrets(),
  ) {
    this.backend = host.backend;
    this.accessibility = withSightings(host.backend);
    this.clicks = new ClickHistory(host.backend.input.doubleClickPixels);
    this.apps = new Apps(host);
  }

  /** Whether someone, or a sentinel in their place, would notice a change of focus. */
  get mayDisturb(): boolean {
    return this.guards > 0 || this.host.shared;
  }

  /** Ends what background input keeps up between gestures, in whichever process. */
  async rest(): Promise<void> {
    await Promise.all([this.backend.input.rest(), this.relay?.rest(false)]);
  }

  /** The windows as of now. */
  async scene(): Promise<Scene> {
    const windows = await this.backend.windows.list();
    if (windows === this.#last?.windows) return this.#last;
    const ownerOf = (window: WindowInfo): App => {
      const known = this.#last?.find(window.id);
      return known?.pid === window.pid ? this.#last!.appOf(known) : this.apps.ofWindow(window);
    };
    const owners = new Map(windows.toSorted((a, b) => a.age - b.age).map((window) => [window.id, ownerOf(window)]));
    return (this.#last = new Scene(windows, owners, this.backend.windows.screen));
  }

  /** The app of a window that some call has seen. */
  appOfWindow(id: number): App | undefined {
    return this.#last?.owners.get(id);
  }
}

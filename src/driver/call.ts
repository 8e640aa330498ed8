import type { AccessibilityBackend } from '../contract/accessibility';
import type { Backend, Button, Delivery, WindowInfo } from '../contract/backend';
import type { Point, Rect } from '../contract/geometry';
import type { Aimed, CallListener, CallStart, Recording } from '../contract/listener';
import type { Progress } from '../contract/progress';
import type { ActionResult } from '../contract/records';
import { Refusal } from '../contract/refusal';
import type { App } from './apps';
import type { ClientSessions } from './client-sessions';
import type { Driver } from './driver';
import { Observations } from './observations';

const stepMs = 5000;
/** A page that shows an alert answers nothing until that is closed. */
const pageMs = 2000;

export type DeliveryMode = 'auto' | Delivery;

/** What belongs to one session of a client, and ends with it. */
export class Client {
  /** What it holds down from one call to the next, on which seat, and in which window. */
  readonly held = { keys: new Set<string>(), buttons: new Set<Button>() };
  holding: { delivery: Delivery; window: WindowInfo | undefined } | undefined;
  /** Where it last put the pointer. */
  pointer: Point | undefined;
  /** A digest of its last picture of each window, and of the screen under 0. */
  readonly pictures = new Map<number, number>();
  /** Snapshots whose windows it has acted in since, so that their values may rightly have changed. */
  readonly actedOn = new WeakSet<object>();
  /** The window to give the focus back to, once the menu or drag that keeps it elsewhere has ended. */
  owedFocus: number | undefined;
  /** Where a person's pointer is to go back to then. */
  owedPointer: Point | undefined;
  /** The characters that it has pressed one by one in a password field. */
  pressedSecret = '';
  /** The one that `start_recording` began. */
  recording: Recording | undefined;

  constructor(
    readonly sessions: ClientSessions,
    readonly observations = new Observations(),
  ) {}

  get delivery(): DeliveryMode {
    return this.sessions.delivery;
  }

  get listeners(): Iterable<CallListener> {
    return this.recording ? [...this.sessions.listeners, this.recording] : this.sessions.listeners;
  }
}

/** One call of a tool: its deadline, and how far it has come. */
export class Call {
  readonly backend: Backend;
  readonly accessibility: AccessibilityBackend;
  readonly outcome: Omit<ActionResult, 'effect'> = { sent: false, route: 'none', delivery: 'none' };
  readonly images: Buffer[] = [];
  readonly aimed: Aimed = { path: [] };
  /** The tool's sensitive argument is known not to be a password. */
  textIsPublic = false;
  /** The element that the pointer is aimed at, where it was just found to be. */
  element: { ref: string; frame: Rect } | undefined;
  /** Ends the call's foreground transaction, however many gestures it had. */
  afterwards: (() => Promise<void>) | undefined;
  readonly #progress: Progress;
  #announced = false;

  constructor(
    readonly driver: Driver,
    readonly client: Client,
    readonly start: CallStart,
    progress: Progress,
  ) {
    this.#progress = progress;
    this.backend = driver.backend;
    this.accessibility = driver.accessibility;
  }

  /** Once something has been sent, the call is seen through: each step then has time of its own, whatever the deadline. */
  get progress(): Progress {
    const progress = this.#progress;
    return this.outcome.sent === false || progress.remaining > stepMs ? progress : progress.renewed(stepMs);
  }

  /** The same observation with another deadline. */
  withDeadline(ms: number): Call {
    return new Call(this.driver, this.client, this.start, this.#progress.renewed(ms));
  }

  /** Tells the listeners that this action is about to change something. */
  async announce(): Promise<void> {
    if (this.#announced) return;
    this.#announced = true;
    await Promise.all(
      [...this.client.listeners].map(async (listener) => listener.beforeAction?.(this.start, this.element)),
    );
  }

  /** Runs a step that changes something. From its start until it has answered, the outcome is unknown. */
  async send<T>(route: ActionResult['route'], delivery: Delivery, step: () => Promise<T>): Promise<T> {
    await this.announce();
    this.progress.throwIfAborted();
    const before = { ...this.outcome };
    Object.assign(this.outcome, {
      sent: 'unknown',
      route,
      delivery: before.delivery === 'none' ? delivery : before.delivery,
    });
    const answer = await step();
    // An app that declines has done nothing.
    Object.assign(this.outcome, answer === false ? before : { sent: true });
    return answer;
  }

  done(effect: 'confirmed' | 'unverifiable' = 'unverifiable'): ActionResult {
    return { ...this.outcome, effect };
  }

  /** Waits until the app has read the input that it was sent, so that what is observed next shows the effect. */
  async catchUp(app: App, window = app.unread): Promise<void> {
    // In the middle of a drag, some toolkits answer nothing.
    if (!window || this.client.held.buttons.size > 0) return;
    // WebKit queues keys and pointer events apart, so one kind can overtake the other. Each exchange with its page, and
    // then with its window, takes at least one event off those queues.
    do {
      if ((await this.backend.windows.acknowledge(window, this.progress)) === 'late') throw notResponding(app);
    } while (app.unreadEvents-- > 0 && (await this.accessibility.followInput?.(window, this.progress.within(pageMs))));
    app.unread = undefined;
    app.unreadEvents = 0;
  }

  /** Runs `job` in the app's turn. */
  inTurn<T>(app: App, job: () => Promise<T>): Promise<T> {
    return app.lock.runWithin(
      this.progress,
      () => {
        throw notResponding(app);
      },
      job,
    );
  }

  /** Waits for evidence of something that this call did. Unlike the checks before an action, it has time of its own. */
  readBack<T>(ms: number, attempt: () => Promise<T | undefined>): Promise<T | undefined> {
    return this.backend.changes.until(this.progress.renewed(ms), attempt);
  }
}

function notResponding(app: App): Refusal {
  return new Refusal(
    'app_not_responding',
    `${app.name} (pid ${app.pid}) does not answer. It is frozen, or busy for longer than the time allowed; if it is only slow, raise the timeout.`,
  );
}

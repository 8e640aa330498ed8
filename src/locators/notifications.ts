import { z } from 'zod';
import { matcherOf, toTextMatch } from '../contract/selector';
import type { NotificationRecord } from '../contract/shell';
import { validate } from '../contract/validation';
import type { Context } from './context';
import { textArgument, timeoutOptions } from './options';
import { Wait } from './wait';

const waitOptions = timeoutOptions.extend({
  title: textArgument.optional(),
  body: textArgument.optional(),
  appName: textArgument.optional(),
  exact: z.boolean().optional(),
});

export type WaitForNotificationOptions = z.input<typeof waitOptions>;

/** The desktop's notifications. They are not drawn, and none expires. */
export class Notifications {
  readonly #context: Context;

  /** @internal */
  constructor(context: Context) {
    this.#context = context;
  }

  /** Those that are open now, oldest first. */
  list(): Promise<DesktopNotification[]> {
    return this.#context.step('List notifications', () => this.#open());
  }

  /** The newest open one that matches, whether it came before this call or comes after. */
  waitFor(options: WaitForNotificationOptions = {}): Promise<DesktopNotification> {
    return this.#context.step('Wait for a notification', () => {
      const { timeout, exact, ...wanted } = validate(waitOptions, options, 'options for waitFor');
      const matches = (notification: DesktopNotification): boolean =>
        (['title', 'body', 'appName'] as const).every(
          (key) => wanted[key] === undefined || matcherOf(toTextMatch(wanted[key], exact))(notification[key]),
        );
      const wait = new Wait(this.#context, timeout);
      return wait.require('notifications.waitFor', async () => {
        const open = await this.#open();
        const seen = open.slice(-10).map(({ title, body }) => JSON.stringify({ title, body }));
        wait.note(`open notifications: ${seen.join(', ') || 'none'}`);
        return open.findLast(matches);
      });
    });
  }

  async #open(): Promise<DesktopNotification[]> {
    const { notifications } = await this.#context.session.run('list_notifications', {});
    return notifications.filter(({ open }) => open).map((record) => new DesktopNotification(this.#context, record));
  }
}

/** A notification as it was when it was found. */
export class DesktopNotification {
  /** The number that the app was given for it. */
  readonly id: number;
  /** What the app calls itself. */
  readonly appName: string;
  /** Its summary line. */
  readonly title: string;
  /** Its text. */
  readonly body: string;
  /** How urgent the app says that it is. */
  readonly urgency: NotificationRecord['urgency'];
  /** Its buttons. */
  readonly actions: NotificationRecord['actions'];
  readonly #context: Context;

  /** @internal */
  constructor(context: Context, { id, app_name, title, body, urgency, actions }: NotificationRecord) {
    this.#context = context;
    this.id = id;
    this.appName = app_name;
    this.title = title;
    this.body = body;
    this.urgency = urgency;
    this.actions = actions;
  }

  /** Clicks the button with this label or key; with none, the notification itself. */
  async click(action?: string): Promise<void> {
    const { id, title } = this;
    await this.#context.step(
      `Click ${action === undefined ? '' : `${action} of `}notification ${JSON.stringify(title)}`,
      () => this.#context.session.run('invoke_notification', { id, action }),
    );
  }

  /** Dismisses it, and tells the app. */
  async close(): Promise<void> {
    await this.#context.step(`Close notification ${JSON.stringify(this.title)}`, () =>
      this.#context.session.run('close_notification', { id: this.id }),
    );
  }
}

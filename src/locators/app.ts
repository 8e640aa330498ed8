import { resolve } from 'node:path';
import { z } from 'zod';
import type { Exit, Launch } from '../contract/processes';
import type { WindowRecord } from '../contract/records';
import { Refusal } from '../contract/refusal';
import { type Step, toTextMatch } from '../contract/selector';
import { validate } from '../contract/validation';
import { readOutput } from '../evidence/app-output';
import { Journal } from '../oracles/journal';
import type { Context } from './context';
import { Keyboard } from './devices';
import { Finder } from './finder';
import { Locator } from './locator';
import {
  type ActionOptions,
  actionOptions,
  type TimeoutOptions,
  timeoutOptions,
  type WindowOptions,
  windowOptions,
} from './options';
import { type Scope, Search } from './search';
import { Wait } from './wait';
import { assertRunning, snapshotOf, Window, WindowList } from './window';

export interface WaitForWindowOptions extends TimeoutOptions {
  predicate?: (window: Window) => boolean | Promise<boolean>;
}

const eventOptions = timeoutOptions.extend({
  predicate: z.custom<WaitForWindowOptions['predicate']>((value) => typeof value === 'function').optional(),
});

/** A launched program with all its processes. Its `getBy…` methods search all its windows, dialogs and popups. */
export class App extends Finder<Locator> {
  /** The process that showed the first window, even where a script started it. */
  readonly pid: number;
  /** Its keys go to the window of this app that is in front. */
  readonly keyboard: Keyboard;
  /** What the app appends to the file named by `DESKWRIGHT_JOURNAL`. */
  readonly journal: Journal;
  /** @internal */
  readonly scope: Scope;
  readonly #list: WindowList;
  readonly #launch: Launch;

  /** @internal */
  constructor(context: Context, pid: number, windows: WindowRecord[], launch: Launch) {
    super();
    this.pid = pid;
    this.#launch = launch;
    this.#list = new WindowList(context, pid, windows);
    this.scope = { context, owner: pid, description: '', within: async () => ({ pid }) };
    this.journal = new Journal(launch.files.journal, (text) => context.secrets.redactOutput(text));
    this.keyboard = new Keyboard(context, async () => ({
      pid,
      window_id: (await this.#front()).window_id,
      snapshot_id: null,
    }));
  }

  /** The window with this title, or a part of it; without one, the main window. */
  window(options: WindowOptions = {}): Window {
    const { title, exact } = validate(windowOptions, options, 'options for window');
    return new Window(this.#list, { title: title === undefined ? undefined : toTextMatch(title, exact) });
  }

  /** The windows and dialogs that are open now, oldest first. */
  windows(): Promise<Window[]> {
    return this.scope.context.step('List windows', async () =>
      (await this.#list.refresh()).map((window) => this.#bound(window)),
    );
  }

  /** Waits for a window that opens after this call. Call it before the action that opens one, and await it after. */
  waitForEvent(
    event: 'window',
    options: WaitForWindowOptions | WaitForWindowOptions['predicate'] = {},
  ): Promise<Window> {
    const { context } = this.scope;
    // Listed before anything is awaited, so that it comes before the action that follows this call.
    const listing = context.session.call('get_desktop_state', { include_screenshot: false });
    return context.step('Wait for a window', async () => {
      validate(z.literal('window'), event, 'event');
      const { timeout, predicate } = validate(
        eventOptions,
        typeof options === 'function' ? { predicate: options } : options,
        'options for waitForEvent',
      );
      const before = new Set(
        ((await listing).structuredContent.windows as WindowRecord[] | undefined)?.map(({ window_id }) => window_id),
      );
      return new Wait(context, timeout).require('app.waitForEvent', async () => {
        const open = await this.#list.refresh();
        for (const window of open
          .filter(({ window_id }) => !before.has(window_id))
          .map((record) => this.#bound(record))) {
          if (!predicate || (await predicate(window))) return window;
        }
        return open.length === 0 ? void (await assertRunning(this.#list)) : undefined;
      });
    });
  }

  /**
   * Clicks through the menu bar, a menu button or an open context menu of the window in front, such as
   * `menu('File', 'Save As...')`. Case, mnemonics and ellipses make no difference.
   */
  menu(...path: string[]): Promise<void>;
  menu(...pathThenOptions: [...string[], ActionOptions]): Promise<void>;
  async menu(...given: (string | ActionOptions)[]): Promise<void> {
    const options = typeof given.at(-1) === 'object' ? given.pop() : {};
    const path = given as string[];
    await this.#act('menu', `Menu ${path.join(' > ')}`, options, async (args) =>
      this.scope.context.session.run('invoke_menu', { ...args, window_id: (await this.#front()).window_id, path }),
    );
  }

  /**
   * Waits for the app's open, save or folder dialog, enters the path and accepts it. If the dialog asks whether to
   * replace the file, the test answers that itself.
   */
  async chooseFile(path: string, options: ActionOptions = {}): Promise<void> {
    await this.#act('chooseFile', `Choose file ${path}`, options, (args) =>
      this.scope.context.session.run('choose_file', {
        ...args,
        path: resolve(validate(z.string().min(1), path, 'path')),
      }),
    );
  }

  /** All its windows, in the YAML of Playwright's ARIA snapshots. */
  ariaSnapshot(options?: TimeoutOptions): Promise<string> {
    return snapshotOf(this.scope, options);
  }

  /** What its processes have written to standard output so far. */
  stdout(): string {
    return readOutput(this.#launch.files.stdout);
  }

  /** The same for standard error. */
  stderr(): string {
    return readOutput(this.#launch.files.stderr);
  }

  /** Waits until all its processes have ended, and gives the code or the signal. */
  waitForExit(options: TimeoutOptions = {}): Promise<Exit> {
    const { context } = this.scope;
    return context.step('Wait for exit', () =>
      new Wait(context, validate(timeoutOptions, options, 'options for waitForExit').timeout).require(
        'app.waitForExit',
        async () => {
          const { apps } = await context.session.run('list_apps', {});
          return apps.find(({ launch_pid }) => launch_pid === this.#launch.pid)?.exit;
        },
      ),
    );
  }

  /** Ends all its processes, by force if need be, and resolves when they are gone. The end of the test does this too. */
  async close(): Promise<void> {
    await this.scope.context.step(`Close ${this.#launch.command}`, () =>
      this.scope.context.session.run('kill_app', { pid: this.pid }),
    );
  }

  /** @internal */
  protected find(step: Step): Locator {
    return new Locator(new Search(this.scope, [step]));
  }

  #act(
    method: string,
    title: string,
    options: unknown,
    attempt: (args: { pid: number; delivery_mode: ActionOptions['delivery']; timeout_ms: number }) => Promise<unknown>,
  ): Promise<unknown> {
    const { context } = this.scope;
    return context.step(title, () => {
      const { timeout, delivery } = validate(actionOptions, options, `options for ${method}`);
      const wait = new Wait(context, timeout);
      return wait.require(`app.${method}`, () =>
        attempt({ pid: this.pid, delivery_mode: delivery, timeout_ms: wait.timeout_ms }),
      );
    });
  }

  #bound({ window_id }: WindowRecord): Window {
    return new Window(this.#list, { id: window_id });
  }

  async #front(): Promise<WindowRecord> {
    const windows = (await this.#list.refresh()).toSorted((a, b) => b.z_index - a.z_index);
    const front =
      windows.find(({ modal }) => modal) ??
      windows.find(({ active }) => active) ??
      windows.find(({ minimized }) => !minimized) ??
      windows[0];
    if (front) return front;
    await assertRunning(this.#list);
    throw new Refusal('window_not_found', 'The app has no window to take keys.');
  }
}

import { z } from 'zod';
import type { DesktopHost } from '../contract/desktop';
import { validate } from '../contract/validation';
import { App } from './app';
import type { Context } from './context';
import { Keyboard, Mouse } from './devices';
import { Notifications } from './notifications';
import {
  ElectronApp,
  type ElectronLaunchOptions,
  electronOptions,
  projectElectron,
  type Started,
  withDebugging,
} from './electron';
import { type LaunchOptions, launchOptions, type ScreenshotOptions, screenshotOptions } from './options';
import { savePicture } from './screenshots';
import { Tray } from './tray';
import { type Driver, typedDriver } from './typed-driver';
import { Window, WindowList } from './window';

/** The text on the clipboard of a desktop. */
export interface Clipboard {
  /** Gives the text that was copied last. */
  read(): Promise<string>;
  /** Offers a text for pasting. */
  write(text: string): Promise<void>;
}

/** A private desktop, with its own display, buses and HOME. */
export class Desktop {
  /** The apps' HOME. It starts empty, or as a copy of `homeTemplate`, and goes with the desktop. */
  readonly home: string;
  /** The environment in which a program opens on this desktop. */
  readonly env: Readonly<Record<string, string>>;
  /** Its keys go to whichever window has the focus. */
  readonly keyboard: Keyboard;
  /** Its coordinates are from the top left corner of the screen. */
  readonly mouse: Mouse;
  /** The desktop's own. */
  readonly clipboard: Clipboard;
  /** The items that apps show in a panel. */
  readonly tray: Tray;
  /** What apps have sent to the notification service. */
  readonly notifications: Notifications;
  /** The tools, bound to snapshot tokens. */
  readonly driver: Driver;
  readonly #context: Context;

  /** @internal */
  constructor(context: Context, host: DesktopHost) {
    this.#context = context;
    this.home = host.home;
    this.env = host.env;
    this.driver = typedDriver(context);
    const everywhere = async (): Promise<{ scope: 'desktop' }> => ({ scope: 'desktop' });
    this.keyboard = new Keyboard(context, everywhere);
    this.mouse = new Mouse(context, everywhere);
    this.tray = new Tray(context);
    this.notifications = new Notifications(context);
    const { session } = context;
    this.clipboard = {
      read: () => context.step('Read the clipboard', async () => (await session.run('clipboard_read', {})).text!),
      write: (text) =>
        context.step('Write to the clipboard', async () => void (await session.run('clipboard_write', { text }))),
    };
  }

  /** Starts a program, and waits for its first window. Fails at once, with its output, if it exits first. */
  launch(command: string, options: LaunchOptions = {}): Promise<App> {
    return this.#context.step(
      `Launch ${command}`,
      async () => new App(...(await this.#start(command, validate(launchOptions, options, 'options for launch')))),
    );
  }

  /**
   * Starts an Electron app whose `page()` is a Playwright `Page`. Its native menus, message boxes and file dialogs
   * are driven like any app's. `executablePath` is by default that of the project's `electron` package.
   */
  launchElectron(options: ElectronLaunchOptions = {}): Promise<ElectronApp> {
    return this.#context.step('Launch Electron', async () => {
      const {
        executablePath = projectElectron(),
        args = [],
        ...rest
      } = validate(electronOptions, options, 'options for launchElectron');
      const started = await this.#start(executablePath, { ...rest, args: withDebugging(args) });
      return ElectronApp.attach(started, this.env.TMPDIR!, rest);
    });
  }

  async #start(command: string, { args, env = {}, cwd, waitForWindow, timeout }: LaunchOptions): Promise<Started> {
    const context = this.#context;
    const { pid, windows } = await context.session.run('launch_app', {
      name: command,
      additional_arguments: args,
      env: Object.fromEntries(
        Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
      ),
      cwd,
      wait_for_window: waitForWindow,
      timeout_ms: timeout === 0 ? 2 ** 31 : timeout,
    });
    return [context, pid, windows, context.session.driver.apps.require(pid).launch!];
  }

  /** With `--headed`, holds the test and lets you use the desktop, until you resume it. Without, it does nothing. */
  pause(): Promise<void> {
    return this.#context.step('Pause', () => this.#context.pause());
  }

  /** Keeps a value out of all text that Deskwright writes, and gives it back. */
  secret(value: string): string {
    this.#context.secrets.add(validate(z.string(), value, 'secret'));
    return value;
  }

  /** The windows and dialogs of all apps, oldest first. */
  windows(): Promise<Window[]> {
    const context = this.#context;
    return context.step('List windows', async () => {
      const { windows } = await context.session.run('list_windows', {});
      return windows.map(
        (window) => new Window(new WindowList(context, window.pid, [window]), { id: window.window_id }),
      );
    });
  }

  /** @internal */
  get context(): Context {
    return this.#context;
  }

  /** A PNG of the whole screen. */
  screenshot(options: ScreenshotOptions = {}): Promise<Buffer> {
    const context = this.#context;
    return context.step('Screenshot', async () => {
      const { path } = validate(screenshotOptions, options, 'options for screenshot');
      return savePicture((await context.session.run('get_desktop_state', {})).png!, path);
    });
  }
}

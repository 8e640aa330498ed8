import type { Rect } from '../contract/geometry';
import type { WindowRecord } from '../contract/records';
import { Refusal } from '../contract/refusal';
import { matcherOf, type Step, type TextMatch } from '../contract/selector';
import { validate } from '../contract/validation';
import type { Context } from './context';
import { describeMatch } from './describe';
import { Keyboard, Mouse } from './devices';
import { Finder } from './finder';
import { Locator } from './locator';
import { type ScreenshotOptions, screenshotOptions, type TimeoutOptions, timeoutOptions } from './options';
import { savePicture } from './screenshots';
import { type Scope, Search } from './search';
import { Fatal, Wait } from './wait';

/** One app's windows, as last listed. */
export class WindowList {
  constructor(
    readonly context: Context,
    readonly pid: number,
    public known: WindowRecord[],
  ) {}

  async refresh(): Promise<WindowRecord[]> {
    return (this.known = (await this.context.session.run('list_windows', { pid: this.pid })).windows);
  }
}

/** A window by its id or its title; with neither, the app's main window. */
export interface Which {
  id?: number;
  title?: TextMatch;
}

/** No window has this id, so a search in it finds nothing, and still tells whether the app has crashed. */
const noWindow = Number.MAX_SAFE_INTEGER;

/** A window of an app. Unless it came from `windows()` or an event, it is looked for afresh each time it is used. */
export class Window extends Finder<Locator> {
  /** Its keys go to this window. */
  readonly keyboard: Keyboard;
  /** Its coordinates are from the window's top left corner. */
  readonly mouse: Mouse;
  /** @internal */
  readonly scope: Scope;
  readonly #list: WindowList;
  readonly #which: Which;

  /** @internal */
  constructor(list: WindowList, which: Which) {
    super();
    this.#list = list;
    this.#which = which;
    const { context, pid } = list;
    const { id, title } = which;
    const description = title ? `window({ title: ${describeMatch(title)} })` : id ? `window(${id})` : 'window()';
    const within: Scope['within'] = async () =>
      title ? { pid, window_title: title } : { pid, window_id: id ?? (await this.lookUp())?.window_id ?? noWindow };
    this.scope = { context, owner: pid, description, within };
    const destination = async (): Promise<{ pid: number; window_id: number; snapshot_id: null }> => ({
      pid,
      window_id: (await this.require()).window_id,
      snapshot_id: null,
    });
    this.keyboard = new Keyboard(context, destination);
    this.mouse = new Mouse(context, destination);
  }

  /** The id that the driver's tools take as `window_id`. */
  get id(): number {
    const id = this.#which.id ?? this.#choose(this.#list.known)?.window_id;
    if (id !== undefined) return id;
    throw new Error(`${this.scope.description} has not been seen yet, so it has no id. First await its title().`);
  }

  override toString(): string {
    return this.scope.description;
  }

  /** The title, once the window is open. */
  title(options?: TimeoutOptions): Promise<string> {
    return this.#run('title', 'Read title of', options, async ({ title }) => title);
  }

  /** The area that the app draws, in screen pixels. */
  bounds(options?: TimeoutOptions): Promise<Rect> {
    return this.#run('bounds', 'Read bounds of', options, async ({ bounds }) => bounds);
  }

  /** A PNG of the window's own pixels and its open menus, whatever covers it. */
  screenshot(options: ScreenshotOptions = {}): Promise<Buffer> {
    const { path, ...rest } = validate(screenshotOptions, options, 'options for screenshot');
    return this.#run('screenshot', 'Screenshot', rest, async ({ window_id, minimized }, { timeout_ms }) => {
      if (minimized)
        throw new Refusal('window_not_visible', 'The window is minimised, so it has no picture. Activate it first.', {
          final: true,
        });
      const { png } = await this.scope.context.session.run('get_window_state', {
        window_id,
        include_accessibility_tree: false,
        timeout_ms,
      });
      return png && savePicture(png, path);
    });
  }

  /** Its tree, in the YAML of Playwright's ARIA snapshots. */
  ariaSnapshot(options?: TimeoutOptions): Promise<string> {
    return snapshotOf(this.scope, options);
  }

  /** Raises the window and gives it the focus. */
  async activate(options?: TimeoutOptions): Promise<void> {
    await this.#run('activate', 'Activate', options, ({ window_id }) =>
      this.scope.context.session.run('bring_to_front', { window_id }),
    );
  }

  /** Puts the top left corner of `bounds()` at this point of the screen. */
  move(x: number, y: number): Promise<void>;
  move(to: { x: number; y: number }): Promise<void>;
  move(x: number | { x: number; y: number }, y?: number): Promise<void> {
    return this.#setFrame('move', 'Move', typeof x === 'object' ? { x: x.x, y: x.y } : { x, y: y ?? Number.NaN });
  }

  /** Fails if the app does not allow that size. */
  resize(width: number, height: number): Promise<void>;
  resize(to: { width: number; height: number }): Promise<void>;
  resize(width: number | { width: number; height: number }, height?: number): Promise<void> {
    return this.#setFrame(
      'resize',
      'Resize',
      typeof width === 'object'
        ? { width: width.width, height: width.height }
        : { width, height: height ?? Number.NaN },
    );
  }

  /** Resolves once it is minimised. */
  minimize(): Promise<void> {
    return this.#setState('minimize', 'Minimize', 'minimized');
  }

  /** Resolves once it is maximised. */
  maximize(): Promise<void> {
    return this.#setState('maximize', 'Maximize', 'maximized');
  }

  /** Undoes `minimize` and `maximize`. */
  restore(): Promise<void> {
    return this.#setState('restore', 'Restore', 'normal');
  }

  /** Does what the close button does. Resolves when the window is gone, or its app has opened another to ask first. */
  close(): Promise<void> {
    return this.#setState('close', 'Close', 'closed');
  }

  /** @internal The window as it is now, if it is open. */
  async lookUp(): Promise<WindowRecord | undefined> {
    return this.#choose(await this.#list.refresh());
  }

  /** @internal */
  protected find(step: Step): Locator {
    return new Locator(new Search(this.scope, [step]));
  }

  #choose(windows: WindowRecord[]): WindowRecord | undefined {
    const { id, title } = this.#which;
    if (!title)
      return id
        ? windows.find(({ window_id }) => window_id === id)
        : (windows.find(({ kind }) => kind === 'normal') ?? windows[0]);
    const matches = matcherOf(title);
    const titled = windows.filter((window) => matches(window.title));
    if (titled.length < 2) return titled[0];
    throw new Fatal(
      `strict mode violation: ${this.scope.description} resolved to ${titled.length} windows: ${titlesOf(titled)}`,
    );
  }

  /** @internal Refuses if the app has crashed, which is no way for a window to close. */
  async assertNoCrash(): Promise<void> {
    await hasExited(this.#list);
  }

  /** @internal */
  async require(): Promise<WindowRecord> {
    const window = await this.lookUp();
    if (window) return window;
    await assertRunning(this.#list);
    const closed = this.#which.id !== undefined;
    throw new Refusal(
      'window_not_found',
      `${this.scope.description} ${closed ? 'has closed' : 'is not open'}. Open now: ${titlesOf(this.#list.known)}.`,
      { final: closed },
    );
  }

  #run<T>(
    method: string,
    title: string,
    options: TimeoutOptions | undefined,
    attempt: (window: WindowRecord, wait: Wait) => Promise<T | undefined>,
  ): Promise<T> {
    const { context, description } = this.scope;
    return context.step(`${title} ${description}`, () => {
      const wait = new Wait(context, validate(timeoutOptions, options ?? {}, `options for ${method}`).timeout);
      return wait.require(`window.${method}`, async () => attempt(await this.require(), wait));
    });
  }

  async #setFrame(method: string, title: string, frame: Partial<Rect>): Promise<void> {
    await this.#run(method, title, undefined, ({ window_id }) =>
      this.scope.context.session.run('set_window_frame', { window_id, ...frame }),
    );
  }

  async #setState(
    method: string,
    title: string,
    state: 'minimized' | 'maximized' | 'normal' | 'closed',
  ): Promise<void> {
    await this.#run(method, title, undefined, ({ window_id }) =>
      this.scope.context.session.run('set_window_state', { window_id, state }),
    );
  }
}

function titlesOf(windows: WindowRecord[]): string {
  return windows.map(({ title }) => JSON.stringify(title)).join(', ') || 'none';
}

/** Refuses, with its exit and output, if the app has crashed. */
async function hasExited({ context, pid }: WindowList): Promise<boolean> {
  return (await context.session.run('find_elements', { pid, window_id: noWindow })).app_exited;
}

export async function assertRunning(list: WindowList): Promise<void> {
  if (await hasExited(list)) throw new Refusal('app_exited', 'The app has exited.');
}

/** The trees of a scope's windows, as YAML. */
export function snapshotOf(scope: Scope, options: TimeoutOptions = {}): Promise<string> {
  return scope.context.step(`Read ariaSnapshot of ${scope.description || 'the app'}`, () => {
    const wait = new Wait(scope.context, validate(timeoutOptions, options, 'options for ariaSnapshot').timeout);
    return wait.require('ariaSnapshot', async () => {
      const { elements, incomplete, app_exited } = await new Search(scope, []).all(wait, ['outline'], 1000);
      if (app_exited) throw new Refusal('app_exited', 'The app has exited.');
      if (elements.length === 0 && incomplete) throw new Fatal(`There is nothing to show: ${incomplete}.`);
      const outlines = elements.map(({ outline }) => outline);
      return outlines.length === 0
        ? undefined
        : [...outlines, ...(incomplete ? [`# Incomplete: ${incomplete}`] : [])].join('\n');
    });
  });
}

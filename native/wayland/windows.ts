import type { WindowBackend, WindowChange, WindowInfo } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import { type Point, type Rect, sameRect, type Size } from '../../src/contract/geometry';
import { Paints } from '../../src/contract/paints';
import { Progress } from '../../src/contract/progress';
import type { WaylandClient } from './client';
import type { Sway, View } from './sway';
import { Tap } from './tap/client';
import { idInAppId, type Shown } from './tap/protocol';
import type { Xwayland } from './xwayland';

interface Sources {
  sway: Sway;
  compositor: WaylandClient;
  xwayland: Xwayland;
  changes: Changes;
  screen: Size;
  tapSocket: string;
}

/** A window that moves by itself gives no event, so no list is kept for longer than this. */
const freshMs = 50;
const drawMs = 2000;

const idOf = (view: View): number => view.window ?? idInAppId(view.app_id);

/** Places, order and focus come from Sway; popups and owners from the tap; X11 apps' own facts from Xwayland. */
export class WaylandWindows implements WindowBackend {
  readonly screen: Size;
  readonly tap: Tap;
  /** Wayland has no word for a modal window, but accessibility has. `undefined` if it does not say yet. */
  isModal: (window: WindowInfo) => Promise<boolean | undefined> = async () => undefined;
  /** Whether a popup had the pointer, as of the last list. */
  grabbed = false;
  readonly #sources: Sources;
  readonly #paints: Paints;
  readonly #modal = new Map<number, boolean>();
  /** Sway maximises nothing, so such a window is made to fill the screen. This is where it was. */
  readonly #before = new Map<number, Rect>();
  #views: View[] = [];
  #readAt = 0;
  #last = { json: '', windows: [] as WindowInfo[] };
  #reading: Promise<WindowInfo[]> | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
    this.screen = sources.screen;
    this.#paints = new Paints(sources.changes.notify);
    this.tap = new Tap(sources.tapSocket, (notice) =>
      'painted' in notice ? this.#paints.note(notice.painted, notice.area) : this.outdate(),
    );
  }

  /** Call when a window may have changed. Sway tells of no move, so input that may drag one counts. */
  readonly outdate = (): void => {
    this.#reading = undefined;
    this.#sources.changes.notify();
  };

  async list(): Promise<WindowInfo[]> {
    const settled = this.#reading && !this.#sources.xwayland.parts && performance.now() - this.#readAt < freshMs;
    if (settled) await Promise.all([this.tap.ask('list'), this.#sources.sway.run('nop')]);
    else this.#reading = undefined;
    return (this.#reading ??= this.#read());
  }

  async focused(): Promise<number | undefined> {
    return (await this.list()).find(({ active }) => active)?.id;
  }

  async request(window: WindowInfo, change: WindowChange): Promise<void> {
    const { id, bounds, content } = window;
    // Sway takes a floating window's size from whatever its app draws next, so nothing may be on its way.
    if (/^(frame|maximize|restore)$/.test(change.type)) await this.acknowledge(window, new Progress(drawMs));
    const view = this.#views.find((each) => idOf(each) === id);
    if (!view) return;
    const frame = ({ x, y, width, height }: Rect): string =>
      `resize set ${width} px ${height} px, move absolute position ${x} px ${y} px`;
    const to = { ...bounds, ...(change.type === 'frame' && change.bounds) };
    const inner = (key: keyof Rect): number => to[key] + content[key] - bounds[key];
    const commands = {
      activate: 'focus',
      minimize: 'move scratchpad',
      maximize: frame({ x: 0, y: 0, ...this.screen }),
      restore: frame(this.#before.get(id) ?? content),
      close: 'kill',
      frame: frame({ x: inner('x'), y: inner('y'), width: inner('width'), height: inner('height') }),
      alwaysOnTop: 'nop',
    };
    if (change.type === 'maximize' && !this.#before.has(id)) this.#before.set(id, content);
    if (change.type === 'restore') this.#before.delete(id);
    await this.#sources.sway.run(`[con_id=${view.id}] ${commands[change.type]}`);
    this.outdate();
  }

  async acknowledge(window: WindowInfo, progress: Progress): Promise<'read' | 'late' | 'never'> {
    const { compositor, xwayland } = this.#sources;
    // Sway writes to its clients one after another, so its answer to us may be ahead of their events.
    await compositor.sync();
    if (window.placeless) {
      // If the input closed the window, another window of the same app can speak for it.
      const own = (await this.list()).filter(({ pid, placeless }) => placeless && pid === window.pid);
      const ping = this.tap.ask('ping', (own.find(({ id }) => id === window.id) ?? own[0])?.id);
      return progress.race(
        ping.then(() => 'read' as const),
        () => 'late' as const,
      );
    }
    const { x, windows } = await xwayland.join();
    await x.sync();
    return windows.acknowledge(window, progress);
  }

  sincePainted(window: WindowInfo, area: Rect): number {
    return window.placeless
      ? this.#paints.since(window, area)
      : this.#sources.xwayland.parts!.windows.sincePainted(window, area);
  }

  wakeOnPaint(window: WindowInfo): void {
    if (window.placeless) this.#paints.wakeOnce(window.id);
    else this.#sources.xwayland.parts?.windows.wakeOnPaint(window);
  }

  async #read(): Promise<WindowInfo[]> {
    const { xwayland } = this.#sources;
    this.#readAt = performance.now();
    const views = await this.#placedViews();
    const shown = await this.tap.ask('list');
    const ofX =
      xwayland.parts || views.some(({ window }) => window) ? await (await xwayland.join()).windows.list() : [];
    this.#views = views;
    const windows = views.flatMap((view): WindowInfo[] => {
      const [id, { rect, hidden, focused, fullscreen_mode }] = [idOf(view), view];
      const own = shown.find((each) => each.id === id);
      const base = own ? placed(own, rect) : ofX.find((each) => each.id === id);
      const maximized = this.#before.has(id) && sameRect(base?.content, { x: 0, y: 0, ...this.screen });
      const state = { active: focused, minimized: hidden, maximized, alwaysOnTop: fullscreen_mode > 0, age: view.id };
      return base ? [{ ...base, ...state, title: view.name ?? '' }] : [];
    });
    await Promise.all(windows.map((window) => this.#settleModality(window, windows)));
    for (const popup of shown.filter(({ role }) => role !== 'toplevel')) {
      const parent = windows.find(({ id }) => id === popup.parent);
      if (!parent || parent.minimized) continue;
      const at = { x: parent.content.x + popup.position.x, y: parent.content.y + popup.position.y };
      windows.push({ ...placed(popup, at), age: 2 ** 30 + popup.id });
    }
    windows.push(
      ...ofX.filter(({ id, kind }) => (kind === 'popup' || kind === 'hint') && !windows.some((each) => each.id === id)),
    );
    this.grabbed = shown.some(({ grabs }) => grabs) || ofX.some(({ kind }) => kind === 'popup');

    const json = JSON.stringify(windows);
    if (json === this.#last.json) return this.#last.windows;
    for (const { id } of this.#last.windows) if (!windows.some((each) => each.id === id)) this.#paints.forget(id);
    return (this.#last = { json, windows }).windows;
  }

  /** Sway tells a new window's place at once, and lets input reach it only once its app has drawn again. No event marks that. */
  async #placedViews(): Promise<View[]> {
    const { sway, changes } = this.#sources;
    let views: View[] = [];
    const look = async (): Promise<true | undefined> => {
      views = await sway.views();
      return views.every(({ current_border_width }) => current_border_width > 0) || undefined;
    };
    // Polling wakes every waiter.
    if (!(await look())) await changes.poll(new Progress(drawMs), look);
    return views;
  }

  /** Until its app has said, a window that has an owner counts as modal: a click that it blocks is lost in silence. */
  async #settleModality(window: WindowInfo, all: WindowInfo[]): Promise<void> {
    if (!window.placeless || !all.some(({ pid, age }) => pid === window.pid && age < window.age)) return;
    const said = this.#modal.get(window.id) ?? (await this.isModal(window));
    if (said === undefined) this.#reading = undefined;
    else this.#modal.set(window.id, said);
    window.modal = said ?? window.owner !== undefined;
    if (window.modal) window.kind = 'dialog';
  }
}

/** `at` is where its geometry is. */
function placed({ id, pid, role, parent, size, geometry }: Shown, at: Point): WindowInfo {
  const content = { x: at.x, y: at.y, width: geometry.width, height: geometry.height };
  return {
    id,
    pid,
    title: '',
    kind: role !== 'toplevel' ? role : parent === undefined ? 'normal' : 'dialog',
    bounds: { x: at.x - geometry.x, y: at.y - geometry.y, ...size },
    content,
    frame: content,
    owner: parent,
    modal: false,
    minimized: false,
    maximized: false,
    alwaysOnTop: false,
    active: false,
    focusable: true,
    placeless: true,
    age: 0,
  };
}

import type { WindowBackend, WindowChange, WindowInfo } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import { type Rect, type Size } from '../../src/contract/geometry';
import { Paints } from '../../src/contract/paints';
import type { Owns } from '../../src/contract/processes';
import type { Progress } from '../../src/contract/progress';
import { Refusal } from '../../src/contract/refusal';
import { ignoreXError, type XConnection } from './connection';
import { onPaint, startDamage, watchPaints } from './paints';
import { answersPing, ping } from './ping';
import { createHiddenWindow, readWords, selectEvents, tellWindowManager } from './properties';
import { type AtomName, EventMask, EventType, typeOf } from './protocol';
import { destroyWindow, getInputFocus, getSelectionOwner, redirectWindow } from './requests';
import { ancestry, readWindows, watchedProperties, type XWindow } from './window-reader';

/** EWMH: the request comes from a tool that speaks for the user, so focus-stealing prevention does not apply. */
const fromPager = 2;

/** The windows of an EWMH desktop. The list is read again only after an event says that it may have changed. */
export class X11Windows implements WindowBackend {
  readonly screen: Size;
  readonly #x: XConnection;
  readonly #paints: Paints;
  readonly #watched = new Set<number>();
  readonly #guestWith: Owns | undefined;
  readonly #adopted = new Set<number>();
  #list: Promise<XWindow[]> | undefined;
  #probe: number | undefined;
  #lastFocus = { window: 0, ancestry: [] as number[] };

  static async open(x: XConnection, changes: Changes, guestWith?: Owns): Promise<X11Windows> {
    await startDamage(x);
    return new X11Windows(x, changes, guestWith);
  }

  private constructor(x: XConnection, changes: Changes, guestWith: Owns | undefined) {
    this.#x = x;
    this.#guestWith = guestWith;
    this.#paints = new Paints(changes.notify);
    onPaint(x, (window, area) => this.#watched.has(window) && this.#paints.note(window, area));
    this.screen = x.screen;
    const properties = new Set(watchedProperties.map((name) => x.atoms[name]));
    selectEvents(x, x.root, EventMask.StructureNotify | EventMask.SubstructureNotify | EventMask.PropertyChange);
    x.onEvent((event) => {
      const type = typeOf(event);
      // A window manager lists a window for a while after its end, so its id may have been watched again in vain.
      if (type === EventType.DestroyNotify || type === EventType.CreateNotify) {
        this.#watched.delete(event.readUInt32LE(8));
        this.#adopted.delete(event.readUInt32LE(8));
        this.#paints.forget(event.readUInt32LE(8));
      }
      const structural = type >= EventType.DestroyNotify && type <= EventType.CirculateNotify;
      if (structural || (type === EventType.PropertyNotify && properties.has(event.readUInt32LE(8)))) {
        this.#list = undefined;
        this.#lastFocus.window = 0;
        changes.notify();
      } else if (type === EventType.FocusIn) {
        changes.notify();
      }
    });
  }

  async list(): Promise<XWindow[]> {
    if (this.#list) await this.#x.sync();
    return (this.#list ??= readWindows(this.#x, (id) => this.#watch(id)).then((windows) => this.#adopt(windows)));
  }

  /** The window as it is now. */
  async find({ id }: WindowInfo): Promise<XWindow> {
    const window = (await this.list()).find((candidate) => candidate.id === id);
    if (!window) throw new Refusal('window_not_found', `Window ${id} has closed. List the windows again.`);
    return window;
  }

  /** A window of the window manager's own, once one runs. */
  async manager(): Promise<number | undefined> {
    return (await readWords(this.#x, this.#x.root, '_NET_SUPPORTING_WM_CHECK'))[0];
  }

  /** Asks the window manager a harmless question, and gives whether it has answered this or an earlier asking. */
  async managerAnswers(): Promise<boolean> {
    const x = this.#x;
    if (!this.#probe) selectEvents(x, (this.#probe = createHiddenWindow(x)), EventMask.PropertyChange);
    if ((await readWords(x, this.#probe, '_NET_FRAME_EXTENTS')).length > 0) return true;
    tellWindowManager(x, this.#probe, '_NET_REQUEST_FRAME_EXTENTS', []);
    return false;
  }

  /** Resolves once the window manager has handled all that came before, or has taken too long over it. */
  async awaitManager(progress: Progress): Promise<void> {
    const x = this.#x;
    if (!(await readWords(x, x.root, '_NET_SUPPORTED')).includes(x.atoms._NET_REQUEST_FRAME_EXTENTS)) return;
    const probe = createHiddenWindow(x);
    selectEvents(x, probe, EventMask.PropertyChange);
    const { promise: answered, resolve } = Promise.withResolvers<void>();
    const stop = x.onEvent(
      (event) => typeOf(event) === EventType.PropertyNotify && event.readUInt32LE(4) === probe && resolve(),
    );
    tellWindowManager(x, probe, '_NET_REQUEST_FRAME_EXTENTS', []);
    await progress.race(answered, () => {}).finally(stop);
    x.send(destroyWindow, probe);
  }

  /** A window of the compositor's own, once one runs. */
  async compositor(): Promise<number | undefined> {
    return (await this.#x.ask(getSelectionOwner, this.#x.atoms._NET_WM_CM_S0)).readUInt32LE(8) || undefined;
  }

  async focused(): Promise<number | undefined> {
    const window = (await this.#x.ask(getInputFocus)).readUInt32LE(8);
    const pointerRoot = 1;
    if (window <= pointerRoot) return undefined;
    // GTK gives the focus to a hidden child of its window.
    if (window !== this.#lastFocus.window) {
      this.#lastFocus = { window, ancestry: (await ancestry(this.#x, window).catch(ignoreXError)) ?? [] };
    }
    const { ancestry: holders } = this.#lastFocus;
    return (await (this.#list ?? this.list())).find(({ id }) => holders.includes(id))?.id;
  }

  async request({ id, bounds }: WindowInfo, change: WindowChange): Promise<void> {
    const x = this.#x;
    const tell = (type: AtomName, ...data: number[]): void => tellWindowManager(x, id, type, data);
    const setState = (on: boolean, first: AtomName, second?: AtomName): void =>
      tell('_NET_WM_STATE', Number(on), x.atoms[first], second ? x.atoms[second] : 0, fromPager);
    switch (change.type) {
      case 'activate':
        tell('_NET_ACTIVE_WINDOW', fromPager, 0, 0);
        break;
      case 'minimize':
        tell('WM_CHANGE_STATE', 3);
        break;
      case 'maximize':
      case 'restore':
        setState(change.type === 'maximize', '_NET_WM_STATE_MAXIMIZED_HORZ', '_NET_WM_STATE_MAXIMIZED_VERT');
        break;
      case 'alwaysOnTop':
        setState(change.on, '_NET_WM_STATE_ABOVE');
        break;
      case 'close':
        tell('_NET_CLOSE_WINDOW', 0, fromPager);
        break;
      case 'frame': {
        // Static gravity places the app's own area, not the decorations around it.
        const [staticGravity, allFourValues] = [10, 0xf00];
        const to = { ...bounds, ...change.bounds };
        tell(
          '_NET_MOVERESIZE_WINDOW',
          staticGravity | allFourValues | (fromPager << 12),
          to.x,
          to.y,
          to.width,
          to.height,
        );
      }
    }
    await x.sync();
  }

  async canAcknowledge(window: WindowInfo): Promise<boolean> {
    return (await this.#pingable(window)) !== undefined;
  }

  async acknowledge(window: WindowInfo, progress: Progress): Promise<'read' | 'late' | 'never'> {
    // If the input closed the window, another window of the same client can speak for it.
    const tried = new Set<number>();
    for (let target; (target = await this.#pingable(window, tried)); tried.add(target.id)) {
      const answer = await ping(this.#x, target.id, progress);
      if (answer !== 'gone') return answer === 'echoed' ? 'read' : 'late';
    }
    const open = (await this.list()).some(({ id }) => id === window.id);
    return open && tried.size === 0 ? 'never' : 'read';
  }

  sincePainted(window: WindowInfo, area: Rect): number {
    return this.#paints.since(window, area);
  }

  wakeOnPaint({ id }: WindowInfo): void {
    this.#paints.wakeOnce(id);
  }

  async #pingable(window: WindowInfo, except?: Set<number>): Promise<XWindow | undefined> {
    const sameClient = (await (this.#list ?? this.list())).filter(
      ({ id, kind }) => this.#x.isSameClient(id, window.id) && kind !== 'popup' && !except?.has(id),
    );
    const target = sameClient.find(({ id }) => id === window.id) ?? sameClient.at(-1);
    return target && (await answersPing(this.#x, target)) ? target : undefined;
  }

  #watch(id: number): void {
    if (this.#watched.has(id)) return;
    this.#watched.add(id);
    selectEvents(this.#x, id, EventMask.StructureNotify | EventMask.PropertyChange | EventMask.FocusChange);
    if (!this.#guestWith) watchPaints(this.#x, id);
  }

  /** On a person's desktop only our own windows get a pixmap of their own. That ends with this connection. */
  #adopt(windows: XWindow[]): XWindow[] {
    for (const { id, top, pid } of this.#guestWith ? windows : []) {
      if (this.#adopted.has(top) || !this.#guestWith!(pid)) continue;
      this.#adopted.add(top);
      const automatic = 0;
      this.#x.send(redirectWindow, top, automatic);
      watchPaints(this.#x, id);
    }
    return windows;
  }
}

import { Changes } from '../../src/contract/changes';
import type { Observer, Violation } from '../../src/contract/desktop';
import type { Owns } from '../../src/contract/processes';
import type { Progress } from '../../src/contract/progress';
import { WatchLog } from '../../src/contract/watch-log';
import { type DisplayAddress, ignoreXError, XConnection } from './connection';
import { ping } from './ping';
import { readWords, selectEvents, watchRawInput } from './properties';
import { corePointer, EventMask, EventType, typeOf, wordsOf } from './protocol';
import { getInputFocus, queryPointer, queryTree } from './requests';
import { ancestry, readWindows, type XWindow } from './window-reader';

const focusDetails = [
  'Ancestor',
  'Virtual',
  'Inferior',
  'Nonlinear',
  'NonlinearVirtual',
  'Pointer',
  'PointerRoot',
  'None',
];
const focusModes = ['Normal', 'Grab', 'Ungrab', 'WhileGrabbed'];

interface Baseline {
  cover: XWindow;
  /** The managed windows, bottom first. */
  windows: XWindow[];
  pointer: string;
}

/** Judges by events, so that a change which is undone at once is seen all the same. */
export class X11Observer implements Observer {
  readonly #x: XConnection;
  readonly #changes = new Changes();
  readonly #seen = new WatchLog();
  readonly #owns: Owns;
  readonly #lookUps: Promise<unknown>[] = [];
  /** The children of the root, bottom first, kept up to date from events alone. */
  #stack: number[] = [];
  #baseline: Baseline | undefined;

  static async open(address: DisplayAddress, owns: Owns = () => true): Promise<X11Observer> {
    const observer = new X11Observer(await XConnection.open(address), owns);
    await watchRawInput(observer.#x, ['Motion'], ({ device }) => {
      if (device === corePointer) observer.#violate('pointer', "the user's pointer moved");
    });
    return observer;
  }

  private constructor(x: XConnection, owns: Owns) {
    this.#owns = owns;
    this.#x = x;
    selectEvents(x, x.root, EventMask.StructureNotify | EventMask.SubstructureNotify | EventMask.PropertyChange);
    x.onEvent((event) => {
      if (this.#baseline) this.#follow(event, this.#baseline);
      else this.#changes.notify();
    });
  }

  async watch(id: number, progress: Progress): Promise<void> {
    const x = this.#x;
    selectEvents(x, id, EventMask.FocusChange);
    const baseline = await this.#changes.until(progress, async () => {
      const seen = this.#changes.count;
      const windows = (await readWindows(x, () => {})).filter(({ kind }) => kind === 'normal' || kind === 'dialog');
      const [focused, pointer, tree] = await Promise.all([
        this.#focusHolders(),
        this.#pointer(),
        x.ask(queryTree, x.root),
      ]);
      const cover = windows.at(-1);
      const fills =
        cover &&
        cover.frame.x <= 0 &&
        cover.frame.y <= 0 &&
        cover.frame.width >= x.screen.width &&
        cover.frame.height >= x.screen.height;
      // An event during the reading may have outdated part of it.
      if (cover?.id !== id || !cover.active || !fills || !focused.includes(id) || seen !== this.#changes.count)
        return undefined;
      this.#stack = wordsOf(tree.subarray(32));
      return (this.#baseline = { cover, windows, pointer });
    });
    if (!baseline) throw new Error('its window did not become the focused one on top of the whole screen');
    this.#seen.note(
      `start: active and focused ${id}, pointer at ${baseline.pointer}, stack ${this.#namesOf(baseline.windows)}`,
    );
  }

  async report(progress: Progress): Promise<{ violations: Violation[]; log: string[] }> {
    const { cover, pointer } = this.#baseline!;
    if ((await ping(this.#x, cover.id, progress)) !== 'echoed')
      this.#violate('heartbeat', 'the sentinel does not answer');
    await Promise.all(this.#lookUps);
    const windows = (await readWindows(this.#x, () => {})).filter(({ kind }) => kind === 'normal' || kind === 'dialog');
    const [focused, pointerNow] = await Promise.all([this.#focusHolders(), this.#pointer()]);
    if (pointerNow !== pointer) this.#violate('pointer', `the user's pointer went from ${pointer} to ${pointerNow}`);
    if (!focused.includes(cover.id)) this.#violate('focus', 'the sentinel no longer has the keyboard focus');
    if (windows.at(-1)?.id !== cover.id) this.#violate('stacking', `${this.#namesOf(windows.slice(-1))} is on top`);
    this.#seen.note(
      `end: active ${windows.find(({ active }) => active)?.id ?? 'none'}, pointer at ${pointerNow}, stack ${this.#namesOf(windows)}`,
    );
    return this.#seen;
  }

  close(): void {
    this.#x.close();
  }

  #follow(event: Buffer, baseline: Baseline): void {
    const type = typeOf(event);
    const [, reportedOn, subject, related] = wordsOf(event) as [number, number, number, number];
    if (type === EventType.FocusOut && reportedOn === baseline.cover.id && focusDetails[event[1]!] !== 'Inferior') {
      this.#violate(
        'focus',
        `the sentinel lost the keyboard focus (${focusDetails[event[1]!]}, ${focusModes[event[8]!]})`,
      );
    } else if (type === EventType.PropertyNotify && subject === this.#x.atoms._NET_ACTIVE_WINDOW) {
      this.#lookUps.push(
        this.#nameActiveWindow(baseline).catch(() =>
          this.#violate('availability', 'the active window could not be read'),
        ),
      );
    } else if (reportedOn === this.#x.root && event[0] === type) {
      this.#restack(type, subject, related, event, baseline);
    }
  }

  async #nameActiveWindow({ cover, windows }: Baseline): Promise<void> {
    const [id = 0] = await readWords(this.#x, this.#x.root, '_NET_ACTIVE_WINDOW');
    if (id === cover.id) return this.#violate('active_window', 'the active window changed, and changed back');
    const window = (await readWindows(this.#x, () => {})).find((candidate) => candidate.id === id);
    const own = window && !windows.some((old) => old.id === id) ? ', a new window that its app activated' : '';
    this.#violate('active_window', `the active window became ${window ? this.#namesOf([window]) : id || 'none'}${own}`);
  }

  #restack(type: number, window: number, related: number, event: Buffer, { windows }: Baseline): void {
    const without = this.#stack.filter((id) => id !== window);
    if (type === EventType.CreateNotify || (type === EventType.ReparentNotify && related === this.#x.root))
      this.#stack = [...without, window];
    else if (type === EventType.DestroyNotify || type === EventType.ReparentNotify) this.#stack = without;
    else if (type === EventType.ConfigureNotify)
      this.#stack = without.toSpliced(without.indexOf(related) + 1, 0, window);
    else if (type === EventType.CirculateNotify)
      this.#stack = event[16] === 0 ? [...without, window] : [window, ...without];
    else return;
    const open = windows.filter(({ top }) => this.#stack.includes(top));
    const order = open.toSorted((a, b) => this.#stack.indexOf(a.top) - this.#stack.indexOf(b.top));
    if (order.some((each, index) => each !== open[index]))
      this.#violate('stacking', `the stacking order became ${this.#namesOf(order)}`);
  }

  async #focusHolders(): Promise<number[]> {
    const focus = (await this.#x.ask(getInputFocus)).readUInt32LE(8);
    return (await ancestry(this.#x, focus).catch(ignoreXError)) ?? [];
  }

  async #pointer(): Promise<string> {
    const reply = await this.#x.ask(queryPointer, this.#x.root);
    return `(${reply.readInt16LE(16)}, ${reply.readInt16LE(18)})`;
  }

  #violate(oracle: Violation['oracle'], detail: string): void {
    if (this.#baseline) this.#seen.violate(oracle, detail);
  }

  #namesOf(windows: XWindow[]): string {
    return windows
      .map(({ id, pid, title }) => `${this.#owns(pid) ? JSON.stringify(title) : 'another window'} (${id})`)
      .join(' < ');
  }
}

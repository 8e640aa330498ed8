import type { Message } from 'dbus-native';
import {
  type AccessibilityBackend,
  type AxNode,
  type AxTree,
  type Details,
  type LiveElement,
  type NumericValue,
  type WalkOptions,
} from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import type { Point } from '../../src/contract/geometry';
import type { Owns } from '../../src/contract/processes';
import { Progress } from '../../src/contract/progress';
import { isRefusal, messageOf, Refusal, silence } from '../../src/contract/refusal';
import { type App, registry } from './app';
import { Apps } from './apps';
import { type Bus, BusError, daemon, isOutage } from './bus';
import { loadActions, loaders } from './details';
import { obstacleAt } from './hit-test';
import { reread, withView } from './live';
import { Node } from './node';
import { PageProcesses } from './page-processes';
import { rootPath } from './protocol';
import { Scrolling } from './scrolling';
import { askService, busUnavailable } from './session';
import { TreeReader } from './tree';
import { interpretOffline } from './walk';

const modalMs = 200;

/** Accessibility over AT-SPI. Every `AxNode` that it is given is one of its own. */
export class AtspiBackend implements AccessibilityBackend {
  readonly #bus: Bus;
  readonly #apps: Apps;
  readonly #pages: PageProcesses;
  readonly #trees: TreeReader;
  readonly #scrolling: Scrolling;

  /** Only the apps that `owns` accepts are ever spoken to. */
  constructor(bus: Bus, changes: Changes, owns?: Owns) {
    this.#bus = bus;
    this.#apps = new Apps(bus, owns);
    this.#pages = new PageProcesses(this.#apps);
    this.#trees = new TreeReader(this.#apps);
    this.#scrolling = new Scrolling(this.#apps, changes);
    bus.onSignal = (message) => {
      this.#note(message);
      changes.notify();
    };
  }

  async listen(): Promise<void> {
    const rules = [
      "interface='org.a11y.atspi.Event.Object'",
      "interface='org.a11y.atspi.Event.Window'",
      "member='NameOwnerChanged'",
    ];
    await Promise.all([
      ...rules.map((rule) => askService(this.#bus, daemon, daemon.bus, 'AddMatch', 's', `type='signal',${rule}`)),
      this.#apps.list(),
    ]);
  }

  /** Of the bus and of its registry. */
  servicePids(): Promise<(number | undefined)[]> {
    return Promise.all([daemon.bus, registry].map((name) => this.#apps.pidOf(name)));
  }

  close(): void {
    this.#apps.close();
  }

  async probe(progress: Progress): Promise<string | undefined> {
    const answer = askService(this.#bus, { bus: registry, path: rootPath }, 'org.a11y.atspi.Accessible', 'GetChildren');
    return progress.race(
      answer.then(() => undefined, messageOf),
      () => busUnavailable('it does not answer').message,
    );
  }

  async tree(windows: WindowInfo[], all: WindowInfo[], options: WalkOptions, progress: Progress): Promise<AxTree> {
    if (this.#bus.closed) throw busUnavailable('it has gone away');
    return this.#trees.read(windows, all, options, progress, () => silence(windows[0]));
  }

  async focusInView(view: AxNode, progress: Progress): Promise<AxNode | undefined> {
    const { app } = view as Node;
    const field = app.lastFocused && (await this.#ask(view, progress, Node.read(app, app.lastFocused, progress)));
    if (!field || !field.is('focused')) return undefined;
    interpretOffline([field]);
    return field;
  }

  followInput({ pid }: WindowInfo, progress: Progress): Promise<boolean> {
    const reach = async (): Promise<boolean> => {
      const early = (await this.#apps.introduced(pid)).find(({ traits }) => traits.acknowledgesEarly);
      if (early) await this.#followKeys(early, progress);
      return this.#pages.reach(pid, progress);
    };
    const reached = reach().catch((error: unknown) => {
      if (!isOutage(error) && !isRefusal(error, 'accessibility_unavailable')) throw error;
      return false;
    });
    return progress.race(reached, () => false);
  }

  async load(nodes: readonly AxNode[], details: readonly (keyof Details)[], progress: Progress): Promise<void> {
    const loading: Promise<unknown>[] = [];
    for (const loader of details.map((detail) => loaders[detail])) {
      for (const node of nodes) {
        const asking = loader(node as Node, this.#apps, progress);
        if (asking) loading.push(asking);
      }
    }
    if (loading.length > 0) await this.#ask(nodes[0]!, progress, Promise.all(loading));
  }

  async refresh(node: AxNode, all: WindowInfo[], progress: Progress): Promise<LiveElement | undefined> {
    const fresh = await this.#ask(node, progress, reread(node as Node, undefined, all, this.#apps, progress));
    return fresh && withView(fresh);
  }

  subtree(
    node: AxNode,
    all: WindowInfo[],
    progress: Progress,
    options: Partial<WalkOptions>,
  ): Promise<AxNode | undefined> {
    return this.#ask(node, progress, reread(node as Node, options, all, this.#apps, progress));
  }

  obstacle(node: AxNode, point: Point, progress: Progress): Promise<AxNode | undefined> {
    return this.#ask(node, progress, obstacleAt(node as Node, point, this.#apps, progress));
  }

  scrollRange(node: AxNode, axis: 'x' | 'y', all: WindowInfo[], progress: Progress): Promise<NumericValue | undefined> {
    return this.#ask(node, progress, this.#scrolling.rangeOf(node as Node, axis, all, progress));
  }

  takesText(node: AxNode, atAll: boolean): boolean {
    const { app, states } = node as Node;
    return !app.traits.web && (atAll || states.multiline || !app.traits.silentSetText);
  }

  scrollIntoView(node: AxNode, all: WindowInfo[], progress: Progress): Promise<boolean> {
    return this.#ask(node, progress, this.#scrolling.reveal(node as Node, all, progress));
  }

  async focus(node: AxNode, quietly: boolean, progress: Progress): Promise<boolean> {
    if (quietly && (node as Node).app.traits.focusActivates) return false;
    return this.#change(node as Node, progress, 'Component', 'GrabFocus');
  }

  setText(node: AxNode, text: string, progress: Progress): Promise<boolean> {
    return this.#change(node as Node, progress, 'EditableText', 'SetTextContents', 's', text);
  }

  async setValue(node: AxNode, value: number, progress: Progress): Promise<boolean> {
    const { app, path } = node as Node;
    await this.#ask(node, progress, app.setNumber(progress, path, 'Value', 'CurrentValue', value));
    return true;
  }

  async selectText(node: AxNode, from: number, to: number, progress: Progress): Promise<boolean> {
    const length = await this.#ask(node, progress, (node as Node).get<number>(progress, 'Text', 'CharacterCount'));
    if (length === undefined) return false;
    const text = await this.#textInUtf16(node as Node, progress);
    const offsetOf = (characters: number): number =>
      Math.min(text ? Array.from(text).slice(0, characters).join('').length : characters, length);
    const [start, end] = [offsetOf(from), offsetOf(to)];
    if (start === end) return this.#change(node as Node, progress, 'Text', 'SetCaretOffset', 'i', start);
    // Some toolkits can only change a selection that exists, and others only add one where there is none.
    return (await this.selection(node, progress))
      ? this.#change(node as Node, progress, 'Text', 'SetSelection', 'iii', 0, start, end)
      : this.#change(node as Node, progress, 'Text', 'AddSelection', 'ii', start, end);
  }

  async selection(node: AxNode, progress: Progress): Promise<[number, number] | undefined> {
    const { app, path } = node as Node;
    const reply = app.ask<[number, number]>(progress, path, 'Text', 'GetSelection', 'i', 0);
    const range = await this.#ask(node, progress, reply);
    if (!range || range[0] === range[1]) return undefined;
    const text = await this.#textInUtf16(node as Node, progress);
    const charactersTo = (offset: number): number => (text ? Array.from(text.slice(0, offset)).length : offset);
    return [charactersTo(Math.min(...range)), charactersTo(Math.max(...range))];
  }

  async choose(control: AxNode, option: AxNode, index: number, progress: Progress): Promise<boolean> {
    const { web, silentSelection } = (control as Node).app.traits;
    if (silentSelection) return false;
    const holder = (control.role === 'combobox' && !web ? control : option.parent) as Node;
    if (await this.#change(holder, progress, 'Selection', 'SelectChild', 'i', index)) return true;
    return web === true && this.invoke(option, 'select', progress);
  }

  /** `undefined` if its app does not say at once. */
  isModal(window: WindowInfo): Promise<boolean | undefined> {
    const progress = new Progress(modalMs);
    const answer = this.#trees.frameOf(window, progress).then(
      (frame) => (frame?.app.traits.hidesModality ? window.owner !== undefined : frame?.is('modal')),
      () => undefined,
    );
    return progress.race(answer, () => undefined);
  }

  async invoke(node: AxNode, action: string, progress: Progress): Promise<boolean> {
    if ((node as Node).app.traits.emptyActions) return false;
    if (!node.actions) await this.#ask(node, progress, loadActions(node as Node, progress));
    const index = node.actions?.indexOf(action) ?? -1;
    return index >= 0 && this.#change(node as Node, progress, 'Action', 'DoAction', 'i', index);
  }

  /** The app shows each key to the registry, and posts it to itself on the answer. These calls go behind each step. */
  async #followKeys(app: App, progress: Progress): Promise<void> {
    const askApp = (): Promise<unknown> => app.ask(progress, rootPath, 'Accessible', 'GetRole');
    await askApp();
    await askService(this.#bus, { bus: registry, path: rootPath }, 'org.a11y.atspi.Accessible', 'GetRole');
    await askApp();
    await askApp();
  }

  /** The text as it is now, where its offsets have to be converted. */
  async #textInUtf16(node: Node, progress: Progress): Promise<string | undefined> {
    if (!node.app.traits.countsInUtf16 || node.password) return undefined;
    return this.#ask(node, progress, node.call<string>(progress, 'Text', 'GetText', 'ii', 0, -1));
  }

  /** `false` only where the app surely did nothing. Any other error may have come after the change, so it is thrown. */
  async #change(
    node: Node,
    progress: Progress,
    ...call: Parameters<Node['call']> extends [unknown, ...infer Rest] ? Rest : never
  ): Promise<boolean> {
    const attempt = async (): Promise<boolean> =>
      (await node.has(call[0], progress)) &&
      node.app.call<boolean>(progress, node.path, ...call).catch((error: unknown) => {
        if (error instanceof BusError && /^(NotSupported|UnknownMethod|UnknownInterface)$/.test(error.kind))
          return false;
        throw error;
      });
    return this.#ask(node, progress, attempt());
  }

  /** Puts the deadline on calls to one app, and turns the loss of that app into a refusal. */
  async #ask<T>({ surface }: AxNode, progress: Progress, calls: Promise<T>): Promise<T> {
    try {
      return await progress.race(calls, () => silence(surface));
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (error.kind === 'Late') silence(surface);
      if (this.#bus.closed) throw busUnavailable('it has gone away');
      throw new Refusal(
        'element_changed',
        'The element is gone: its app has left the accessibility bus. Look it up again.',
      );
    }
  }

  #note({ member, sender, path, body }: Message): void {
    if (member !== 'NameOwnerChanged') this.#apps.named(sender!).lateHits.forgetPoint();
    if (member === 'NameOwnerChanged') {
      this.#pages.noteName(String(body?.[0]), body?.[2] !== '');
      if (body?.[2] === '') this.#apps.forget(String(body[0]));
    } else if (member === 'Create' || member === 'Destroy') {
      this.#apps.named(sender!).announcedWindows[member === 'Create' ? 'add' : 'delete'](path!);
    } else if (path === rootPath) {
      this.#apps.changed();
      // Its events are wanted from now on. If it cannot be asked, the first reading of its tree says why.
      if (member === 'ChildrenChanged') void this.#apps.introduceAll().catch(() => {});
    } else if (member === 'StateChanged' && body?.[0] === 'focused' && body[1] === 1) {
      this.#apps.named(sender!).lastFocused = path;
    } else if (member === 'StateChanged' && body?.[0] === 'showing' && body[1] === 1) {
      const { lastShown } = this.#apps.named(sender!);
      if (lastShown.includes(path!)) lastShown.splice(lastShown.indexOf(path!), 1);
      if (lastShown.push(path!) > 16) lastShown.shift();
    }
  }
}

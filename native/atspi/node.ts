import { ancestorsOf, type AxNode, type ElementStates, type NumericValue } from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import { type Point, type Rect, translate } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Role } from '../../src/contract/roles';
import type { App } from './app';
import {
  type CacheItem,
  CoordType,
  type Face,
  fullNames,
  hasState,
  type NativeRole,
  nativeRoles,
  type Reference,
  type State,
} from './protocol';
import { isButton } from './quick';
import { statesOf } from './states';

/** Where a toolkit's coordinates are on the screen: `screen = origin + scale × coordinates`. */
export interface Placement {
  window: WindowInfo;
  origin: Point;
  scale: number;
}

/** Toolkits give a huge negative position, or a size of -1, for what is not laid out. */
const farthest = 2 ** 30;

/** From the corner of a checkable group to the box before its title. */
const groupBoxInset = 10;

export class Node implements AxNode {
  readonly ref: string;
  role: Role = 'generic';
  alias: Role | undefined;
  name = '';
  visible = false;
  unlisted = false;
  parent: Node | undefined;
  children: Node[] = [];
  depth = 0;
  text?: string;
  value?: NumericValue;
  attributes?: Record<string, string>;
  actions?: string[];
  label?: string;

  /** As the toolkit gives them; `null` where it gives nothing usable. */
  extents: Rect | null | undefined;
  /** It is, or is inside, a root pane whose extents may be off. */
  inRootPane = false;
  /** What has to be added to its extents. */
  drift: Point | undefined;
  /** It has been given room at some time, even if it has no position now. Known once `extents` is. */
  hasSize = false;
  /** Known with `hasSize`. */
  height = 0;
  /** For a table, how many children make a row. */
  columns: number | undefined;
  row: number | undefined;
  /** Set on the first node of each window or popup. */
  placement: Placement | undefined;
  /** Its name, role or text was made from what is inside it. */
  dependsOnContent = false;
  /** It is a cell that draws a check box, and does not say so by its states. */
  toggles = false;
  /** It draws other characters than it holds. */
  masked = false;
  mayBePassword = false;
  /** What the bulk answer said of it, if it was read from that. */
  item: CacheItem | undefined;
  description: string | undefined;
  faces: string[] | undefined;
  #askingExtents: Promise<Rect | null> | undefined;
  #states: ElementStates | undefined;
  #alone: Node | undefined;

  static fromCache(app: App, item: CacheItem): Node {
    const node = new Node(app, item.path, nativeRoles[item.role] ?? 'unknown', item.name, item.states);
    node.item = item;
    node.faces = item.faces;
    node.description = item.description;
    return node;
  }

  /** `undefined` if the object is gone. With `ifVisible`, also if it says that it is not, and then nothing more is asked. */
  static async read(app: App, path: string, progress: Progress, ifVisible = false): Promise<Node | undefined> {
    const asked = app.ask<number[]>(progress, path, 'Accessible', 'GetState');
    if (ifVisible && !hasState((await asked) ?? [], 'visible')) return undefined;
    const [role, name, states] = await Promise.all([
      app.ask<number>(progress, path, 'Accessible', 'GetRole'),
      app.get<string>(progress, path, 'Accessible', 'Name'),
      asked,
    ]);
    if (role === undefined || !states) return undefined;
    const nativeRole = nativeRoles[role] ?? 'unknown';
    const { pages } = app.traits;
    const node = new Node(
      pages && nativeRole === 'document web' ? app.as(pages) : app,
      path,
      nativeRole,
      name ?? '',
      states,
    );
    if (node.is('defunct')) return undefined;
    if (app.traits.widgetBoxes?.test(node.nativeRole)) await node.has('Table', progress);
    return node;
  }

  static extentsOf(app: App, path: string, progress: Progress): Promise<Rect | null> {
    return new Node(app, path, 'unknown', '', []).loadExtents(progress);
  }

  constructor(
    readonly app: App,
    readonly path: string,
    readonly nativeRole: NativeRole,
    readonly nativeName: string,
    readonly nativeStates: number[],
  ) {
    this.ref = app.name + path;
  }

  is(state: keyof typeof State): boolean {
    return hasState(this.nativeStates, state);
  }

  /** True of the joints where a window embeds what another process draws. They give their one child only by index. */
  get isStateless(): boolean {
    return this.nativeRole === 'filler' && this.nativeStates.every((word) => word === 0);
  }

  /** It calls itself a list or a table, and may hold any control. */
  get isWidgetBox(): boolean {
    return this.app.traits.widgetBoxes?.test(this.nativeRole) === true && !this.faces?.includes(fullNames.Table);
  }

  /** It lies around an iframe's page, and neither its states nor its extents are true. */
  get isFramePane(): boolean {
    return this.nativeRole === 'scroll pane' && Boolean(this.app.traits.falseFramePanes) && !this.parent?.isStateless;
  }

  /** Thunar gives its scroll pane a role of its own. */
  get isScrollPane(): boolean {
    return (this.nativeRole === 'scroll pane' && !this.isFramePane) || this.nativeRole === 'directory pane';
  }

  get password(): boolean {
    return this.nativeRole === 'password text' || this.masked;
  }

  /** In Electron's GTK 3 dialog Enter does not accept. In GTK 4's, the button forgets a typed path. */
  get fileChooser(): AxNode['fileChooser'] {
    return this.nativeName === 'GtkFileChooserWidget'
      ? 'enter'
      : this.nativeRole === 'file chooser'
        ? 'button'
        : undefined;
  }

  /** GTK 4 gives the class in place of a missing name, to a menu button and again to the toggle inside it. */
  get namelessMenuButton(): boolean {
    return !this.name && this.nativeName === 'GtkMenuButton' && this.parent?.nativeName !== this.nativeName;
  }

  get grip(): Point | undefined {
    if (this.nativeRole !== 'check box' || !this.app.traits.checkableGroups || this.children.length === 0)
      return undefined;
    return { x: groupBoxInset * this.scale, y: groupBoxInset * this.scale };
  }

  get mayBeDisabled(): boolean {
    return this.#alwaysEnabled && this.states.enabled && !this.states.selected;
  }

  get hasPress(): boolean | undefined {
    if (this.app.traits.quick) return isButton(this) ? this.is('pressed') : undefined;
    return this.role === 'tab' && this.#alwaysEnabled ? this.states.selected : undefined;
  }

  get optionsApart(): boolean {
    return this.role === 'combobox' && Boolean(this.app.traits.quick);
  }

  get hidesFields(): boolean {
    return Boolean(this.app.traits.hidesCellWidgets) && /^(table|tree|list)$/.test(this.nativeRole);
  }

  get flicks(): boolean {
    return Boolean(this.app.traits.scrollsUnseen);
  }

  get inline(): boolean {
    return /^(static|link|subscript|superscript|mark)$/.test(this.nativeRole);
  }

  get states(): ElementStates {
    return (this.#states ??= statesOf(this));
  }

  /** The first node of the window or popup that shows this one. */
  get surfaceRoot(): Node | undefined {
    return this.placement ? this : this.parent?.surfaceRoot;
  }

  get surface(): WindowInfo | undefined {
    return this.surfaceRoot?.placement?.window;
  }

  /** The ancestors that are in the same window or popup, innermost first. */
  get containers(): Node[] {
    const ancestors = ancestorsOf<Node>(this);
    return this.placement ? [] : ancestors.slice(0, ancestors.findIndex((ancestor) => ancestor.placement) + 1);
  }

  /** Screen pixels for each unit of its extents. */
  get scale(): number {
    const scale = this.surfaceRoot?.placement?.scale ?? 1;
    const inPage = ({ nativeRole }: Node): boolean => nativeRole === 'document web';
    return scale > 1 && this.app.traits.pageInPixels && [this, ...ancestorsOf<Node>(this)].some(inPage) ? 1 : scale;
  }

  get bounds(): Rect | undefined {
    const extents = this.extents && this.drift ? translate(this.extents, this.drift) : this.extents;
    const placement = extents && this.visible && this.surfaceRoot?.placement;
    if (!placement) return undefined;
    const { origin } = placement;
    const { scale } = this;
    return {
      x: origin.x + extents.x * scale,
      y: origin.y + extents.y * scale,
      width: extents.width * scale,
      height: extents.height * scale,
    };
  }

  /** A screen point in the toolkit's coordinates. */
  toNative({ x, y }: Point, scale = this.scale): Point {
    const { origin } = this.surfaceRoot!.placement!;
    const { drift = { x: 0, y: 0 } } = this;
    return { x: Math.floor((x - origin.x) / scale) - drift.x, y: Math.floor((y - origin.y) / scale) - drift.y };
  }

  adopt(child: Node): Node {
    child.parent = this;
    child.depth = this.depth + 1;
    child.inRootPane = this.inRootPane || (child.nativeRole === 'root pane' && Boolean(this.app.traits.rootPanesDrift));
    this.children.push(child);
    return child;
  }

  alone(): Node {
    const { app, path, nativeRole, nativeName, nativeStates } = this;
    return (this.#alone ??= Object.assign(new Node(app, path, nativeRole, nativeName, nativeStates), this, {
      parent: this.parent?.alone(),
      children: [],
    }));
  }

  /** `undefined` if the element lacks the method, or is gone. */
  call<Reply>(
    progress: Progress,
    face: Face,
    member: string,
    signature?: string,
    ...body: unknown[]
  ): Promise<Reply | undefined> {
    return this.app.ask<Reply>(progress, this.path, face, member, signature, ...body);
  }

  get<Value>(progress: Progress, face: Face, name: string): Promise<Value | undefined> {
    return this.app.get<Value>(progress, this.path, face, name);
  }

  /** Some toolkits crash, or answer nonsense, when called on an interface that the element lacks. */
  async has(face: Face, progress: Progress): Promise<boolean> {
    this.faces ??= (await this.app.facesOf(progress, this.path, this.nativeRole)) ?? [];
    return this.faces.includes(fullNames[face]);
  }

  loadExtents(progress: Progress): Promise<Rect | null> {
    return this.extents === undefined
      ? (this.#askingExtents ??= this.#askExtents(progress))
      : Promise.resolve(this.extents);
  }

  get #alwaysEnabled(): boolean {
    return this.app.traits.alwaysEnabled?.test(this.nativeRole) === true;
  }

  #askExtents(progress: Progress): Promise<Rect | null> {
    return this.call<number[]>(progress, 'Component', 'GetExtents', 'u', CoordType[this.app.traits.coordinates]).then(
      (given) => {
        const [x = 0, y = 0, width = 0, height = 0] = given ?? [];
        const sane = width > 0 && height > 0 && Math.max(Math.abs(x), Math.abs(y), width, height) < farthest;
        if (!sane && this.app.traits.unmeasuredWindows && /^(frame|dialog|window)$/.test(this.nativeRole))
          return this.#measureContent(progress);
        this.hasSize = width > 1 && height > 1;
        this.height = height;
        const unwrap = (at: number): number => (this.app.traits.positionsWrap && at >= 2 ** 15 ? (at << 16) >> 16 : at);
        return (this.extents = sane ? { x: unwrap(x), y: unwrap(y), width, height } : null);
      },
    );
  }

  async #measureContent(progress: Progress): Promise<Rect | null> {
    const content = await this.call<Reference>(progress, 'Accessible', 'GetChildAtIndex', 'i', 0);
    return (this.extents = content ? await Node.extentsOf(this.app, content[1], progress) : null);
  }
}

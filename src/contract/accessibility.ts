import type { WindowInfo } from './backend';
import type { Point, Rect } from './geometry';
import type { Progress } from './progress';
import type { Role } from './roles';

export interface ElementStates {
  enabled: boolean;
  focused: boolean;
  editable: boolean;
  multiline: boolean;
  selected: boolean;
  /** Each is `undefined` on an element that cannot have it. */
  checked: boolean | 'mixed' | undefined;
  pressed: boolean | undefined;
  expanded: boolean | undefined;
  /** Absent where the toolkit does not say. */
  invalid?: boolean;
  required?: boolean;
}

/** Of an element that is enabled, and nothing else. */
export const plainStates: Readonly<ElementStates> = {
  enabled: true,
  focused: false,
  editable: false,
  multiline: false,
  selected: false,
  checked: undefined,
  pressed: undefined,
  expanded: undefined,
};

export interface NumericValue {
  now: number;
  min: number;
  max: number;
}

/** What takes further calls to read. Each is absent until `load` has been asked for it, and if the element has none. */
export interface Details {
  /** In screen pixels. */
  bounds: Rect;
  /** The element's own text, with U+FFFC where a child stands in it. Never read from a password field. */
  text: string;
  value: NumericValue;
  /** The toolkit's attributes, with `id` and `placeholder` under those names in every toolkit. */
  attributes: Record<string, string>;
  actions: string[];
  /** The text of the label that the app ties to the element. */
  label: string;
}

/** How a person works an element whose toolkit changes nothing on request. Keys come as chords. */
export interface Handling {
  /** All its text is selected with Home and Shift+End, not Control+a. */
  caretKeys: boolean;
  /** Moves the focus on from it. */
  leave: string[];
  /** Highlights the first option of its popup. */
  firstOption: string[];
  /** A click on one of its options turns that on or off, and leaves the others as they are. */
  togglesOptions: boolean;
  /** A drag with the middle button moves its content this many times as far. */
  panGain?: number;
  stepping?: {
    /** The largest step first. */
    keys: { by: number; up: string[]; down: string[] }[];
    ends: { value: number; chord: string[] }[];
    /** Its app hears of a step, but not of typed text. */
    deafToTyping?: boolean;
  };
  /** Where the thumb is at each end of the range, from the element's corner. A click beside the thumb moves it by `step`. */
  track?: { min: Point; max: Point; step: number };
}

/** An element as it was when it was read. */
export interface AxNode extends Partial<Details> {
  /** The native identity, the same for as long as the element lives. */
  readonly ref: string;
  readonly role: Role;
  /** A second role that it answers to, where toolkits and ARIA draw the line differently. */
  readonly alias: Role | undefined;
  readonly nativeRole: string;
  readonly name: string;
  readonly password: boolean;
  /** It is empty, and its toolkit shows whether it is a password field only once it has text. */
  readonly mayBePassword?: boolean;
  /** It says that it is enabled, and would say so if it were not. */
  readonly mayBeDisabled?: boolean;
  /** Where only a press can show that it is enabled and in reach: whether it has one now. */
  readonly hasPress?: boolean | undefined;
  /** A combo box whose open list is a dialog inside its window, with only the options near the view, and no highlight. */
  readonly optionsApart?: boolean;
  /** The wheel sets its content gliding, and the faster the notches come, the farther each takes it. */
  readonly flicks?: boolean;
  /** A view that may hold fields which are in no tree. */
  readonly hidesFields?: boolean;
  /** It runs on in the line of its siblings, with no space of its own around it. */
  readonly inline: boolean;
  readonly states: ElementStates;
  /** It is laid out on screen, though it may be scrolled out of view or covered. */
  readonly visible: boolean;
  /** It has more children than are ever listed, as a spreadsheet does; only those on screen are. */
  readonly unlisted: boolean;
  /** For a cell of a table that has no nodes for its rows, which row it is in. */
  readonly row?: number | undefined;
  /** Set on what its toolkit calls a file chooser: how a path that is typed into it gets accepted. */
  readonly fileChooser?: 'button' | 'enter' | undefined;
  /** The toolkit says that it opens a menu, though no name does. */
  readonly namelessMenuButton?: boolean;
  /** The window or popup that shows it. */
  readonly surface: WindowInfo | undefined;
  readonly handling?: Handling;
  /** Where it takes a press, from its corner, if not in its middle. */
  readonly grip?: Point | undefined;
  readonly depth: number;
  readonly parent: AxNode | undefined;
  readonly children: readonly AxNode[];
  /** A copy that knows its ancestors, and lets the rest of the tree be freed. */
  alone?(): AxNode;
}

/** Only such elements, and all inside and above them, are needed. */
export interface Sought {
  roles: readonly Role[];
  /** A part of their name, in any case. */
  name?: string | undefined;
}

export interface WalkOptions {
  /** Whether to go into what is not visible. */
  hidden: boolean;
  /** Whether to list the rows and cells of views that make them on demand. */
  items: boolean;
  /** A large tree may leave out the rest. */
  sought?: Sought | undefined;
  /** Names that are being looked for. A sheet lists the cells that have them as their address. */
  names?: readonly string[];
  /** The bounds of all that is visible will be loaded next, so the app may start on them during the walk. */
  boundsFollow?: boolean;
  /** Readings with one purpose load much the same details, which a back end may then ask for at once. */
  purpose?: string | undefined;
  /** Counted from the app's first answer. */
  maxMs: number;
  maxNodes: number;
  maxDepth: number;
}

export interface AxTree {
  /** One for each window and free-standing popup. */
  roots: AxNode[];
  /** Which budget ran out, if one did. */
  truncated: 'time' | 'nodes' | 'depth' | undefined;
  /** Parts that cannot hold what was sought are left out. */
  narrowed?: boolean | undefined;
  /** Why a part could not be read, if one could not. */
  failed: string | undefined;
  /** Windows whose content the app has not published, or not yet. */
  missing: WindowInfo[];
  /** What is left of `maxMs`. Details that are loaded under it are those of this reading, and of its purpose. */
  rest?: Progress | undefined;
}

/** An element read again just now, with what is needed to aim at it. */
export interface LiveElement {
  node: AxNode;
  /** The part of it that no scroll pane cuts off. */
  inView: Rect | undefined;
}

export interface AccessibilityBackend {
  /** Why the bus cannot be used, or `undefined` if it can. */
  probe(progress: Progress): Promise<string | undefined>;
  /** Reads the trees of `windows` afresh. `all` is every window on the desktop. When a budget runs out it gives what it has. */
  tree(windows: WindowInfo[], all: WindowInfo[], options: WalkOptions, progress: Progress): Promise<AxTree>;
  /**
   * Where an app acts on input later than its window acknowledges it, waits for an answer from the part that acts.
   * Gives whether more input may still be waiting for that part, as a page's process takes one event at a time.
   */
  followInput?(window: WindowInfo, progress: Progress): Promise<boolean>;
  /** For a view that `hidesFields`: what has the focus in its app, in the tree or not. It knows no parent. */
  focusInView?(view: AxNode, progress: Progress): Promise<AxNode | undefined>;
  load(nodes: readonly AxNode[], details: readonly (keyof Details)[], progress: Progress): Promise<void>;
  /** Reads an element again, with its bounds. `undefined` if it no longer exists. */
  refresh(node: AxNode, all: WindowInfo[], progress: Progress): Promise<LiveElement | undefined>;
  /** The same, with what is inside it. */
  subtree(
    node: AxNode,
    all: WindowInfo[],
    progress: Progress,
    options: Partial<WalkOptions>,
  ): Promise<AxNode | undefined>;
  /** The element of the same window that would take a click at `point` in place of `node`. */
  obstacle(node: AxNode, point: Point, progress: Progress): Promise<AxNode | undefined>;
  /** How far the element is scrolled, if it has a scroll bar for that axis. */
  scrollRange(node: AxNode, axis: 'x' | 'y', all: WindowInfo[], progress: Progress): Promise<NumericValue | undefined>;
  /** Whether `setText` on this element is, to its app, the same as an edit by a person; with `atAll`, an edit of any kind. */
  takesText(node: AxNode, atAll: boolean): boolean;

  // Each of these changes the app, and gives whether the app accepted it.
  scrollIntoView(node: AxNode, all: WindowInfo[], progress: Progress): Promise<boolean>;
  /** With `quietly`, it declines where giving the focus would also activate the window. */
  focus(node: AxNode, quietly: boolean, progress: Progress): Promise<boolean>;
  setText(node: AxNode, text: string, progress: Progress): Promise<boolean>;
  setValue(node: AxNode, value: number, progress: Progress): Promise<boolean>;
  /** The range is cut to the text's length. An empty one places the caret. */
  selectText(node: AxNode, start: number, end: number, progress: Progress): Promise<boolean>;
  /** The selected range of an element's text. */
  selection(node: AxNode, progress: Progress): Promise<[number, number] | undefined>;
  /** Chooses an option of a combo box or a list, and opens no popup. `index` is its place among the options. */
  choose(control: AxNode, option: AxNode, index: number, progress: Progress): Promise<boolean>;
  invoke(node: AxNode, action: string, progress: Progress): Promise<boolean>;
}

/** A node and all below it, in document order. */
export function flatten<Node extends { children: readonly Node[] }>(roots: readonly Node[]): Node[] {
  const found: Node[] = [];
  for (const stack = roots.toReversed(); stack.length > 0;) {
    const node = stack.pop()!;
    found.push(node);
    for (let index = node.children.length; index-- > 0;) stack.push(node.children[index]!);
  }
  return found;
}

/** The node's parent, its parent, and so on. */
export function ancestorsOf<Node extends { parent: Node | undefined }>(node: Node): Node[] {
  const found: Node[] = [];
  for (let { parent } = node; parent; parent = parent.parent) found.push(parent);
  return found;
}

// Numbers from the AT-SPI specification.

/** In the order of AtspiRole. */
export const nativeRoles = [
  ...(['invalid', 'accelerator label', 'alert', 'animation', 'arrow'] as const),
  ...(['calendar', 'canvas', 'check box', 'check menu item', 'color chooser'] as const),
  ...(['column header', 'combo box', 'date editor', 'desktop icon', 'desktop frame'] as const),
  ...(['dial', 'dialog', 'directory pane', 'drawing area', 'file chooser'] as const),
  ...(['filler', 'focus traversable', 'font chooser', 'frame', 'glass pane'] as const),
  ...(['html container', 'icon', 'image', 'internal frame', 'label'] as const),
  ...(['layered pane', 'list', 'list item', 'menu', 'menu bar'] as const),
  ...(['menu item', 'option pane', 'page tab', 'page tab list', 'panel'] as const),
  ...(['password text', 'popup menu', 'progress bar', 'push button', 'radio button'] as const),
  ...(['radio menu item', 'root pane', 'row header', 'scroll bar', 'scroll pane'] as const),
  ...(['separator', 'slider', 'spin button', 'split pane', 'status bar'] as const),
  ...(['table', 'table cell', 'table column header', 'table row header', 'tearoff menu item'] as const),
  ...(['terminal', 'text', 'toggle button', 'tool bar', 'tool tip'] as const),
  ...(['tree', 'tree table', 'unknown', 'viewport', 'window'] as const),
  ...(['extended', 'header', 'footer', 'paragraph', 'ruler'] as const),
  ...(['application', 'autocomplete', 'editbar', 'embedded', 'entry'] as const),
  ...(['chart', 'caption', 'document frame', 'heading', 'page'] as const),
  ...(['section', 'redundant object', 'form', 'link', 'input method window'] as const),
  ...(['table row', 'tree item', 'document spreadsheet', 'document presentation', 'document text'] as const),
  ...(['document web', 'document email', 'comment', 'list box', 'grouping'] as const),
  ...(['image map', 'notification', 'info bar', 'level bar', 'title bar'] as const),
  ...(['block quote', 'audio', 'video', 'definition', 'article'] as const),
  ...(['landmark', 'log', 'marquee', 'math', 'rating'] as const),
  ...(['timer', 'static', 'math fraction', 'math root', 'subscript'] as const),
  ...(['superscript', 'description list', 'description term', 'description value', 'footnote'] as const),
  ...(['content deletion', 'content insertion', 'mark', 'suggestion', 'push button menu'] as const),
  ...(['switch'] as const),
];

export type NativeRole = (typeof nativeRoles)[number];

/** Bit numbers of AtspiStateType. */
export const State = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focused: 12,
  modal: 16,
  multiline: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  singleLine: 26,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  required: 33,
  invalidEntry: 36,
  checkable: 41,
  readOnly: 43,
} as const;

const stateBits = new Map(Object.entries(State));

export function hasState(words: number[], state: keyof typeof State): boolean {
  const bit = stateBits.get(state)!;
  return ((words[bit >> 5] ?? 0) & (1 << (bit & 31))) !== 0;
}

export const CoordType = { screen: 0, window: 1 } as const;
export const labelledBy = 2;

export const rootPath = '/org/a11y/atspi/accessible/root';
export const nullPath = '/org/a11y/atspi/null';

const faces = [
  ...(['Accessible', 'Action', 'Application', 'Cache', 'Collection', 'Component'] as const),
  ...(['EditableText', 'Hyperlink', 'Selection', 'Table', 'Text', 'Value'] as const),
];

export type Face = (typeof faces)[number];

export const fullNames = Object.fromEntries(faces.map((face) => [face, `org.a11y.atspi.${face}`])) as Record<
  Face,
  string
>;

/** An object as it travels: the bus name of its app, and its path. */
export type Reference = [bus: string, path: string];

/** One entry of Cache.GetItems. */
export interface CacheItem {
  path: string;
  /** Its parent's path. */
  parent: string;
  index: number;
  childCount: number;
  faces: string[];
  name: string;
  role: number;
  description: string;
  states: number[];
}

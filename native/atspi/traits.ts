/** All that is special about a toolkit's accessibility. */
export interface Traits {
  /** With `window`, its screen coordinates are unusable, and its popovers' coordinates do not say where they opened. */
  coordinates: 'screen' | 'window';
  /**
   * How it says that an element is laid out:
   * - `state`: by the VISIBLE state;
   * - `showing`: by the SHOWING state, which it also drops, with the position, from what is scrolled out of view;
   * - `size`: only by a size, and it keeps the size of a page that it no longer shows.
   */
  visibility: 'state' | 'showing' | 'size';
  /** `native` asks the app what is at a point. The others name the first child there, not the topmost. */
  hitTest: 'native' | 'geometry';
  /** Its answer to a hit test is a guess, and the true one is to be had by asking again after this long. */
  hitTestLagMs?: number;
  /** Every widget cuts off its children, and scroll panes have no role of their own. */
  parentsClip?: boolean;
  /** A view of items has no viewport or scroll bars in the tree, and an item out of view says that it is not visible. */
  itemsHideOutOfView?: boolean;
  /** A widget in a cell of a view, and the field in which an item is edited, are in no tree. */
  hidesCellWidgets?: boolean;
  /** It has no bulk answer, so it pays to ask no more of a widget that is not visible. */
  noBulk?: boolean;
  /** These roles are boxes of real widgets, whatever their states say, unless they have the Table interface. */
  widgetBoxes?: RegExp;
  /** Only their extents tell that these are hidden: a view of items, a column, a tab, a collapsed pane, and a dock behind another's tab. */
  hidesByExtents?: boolean;
  /** The windows in a layered pane are listed by age. The one with the focus is on top. */
  unstackedSubwindows?: boolean;
  /** A group with a box before its title is a check box, with the group's controls inside it. */
  checkableGroups?: boolean;
  /** It calls the current tab focused, and not selected. */
  focusesCurrentTab?: boolean;
  /** What a closed expander holds may say that it is showing. */
  expandersShowContent?: boolean;
  /** In a pane that is scrolled by more than 32,767 pixels, positions are off by a multiple of 65,536. */
  positionsWrap?: boolean;
  /** A notebook lists its tabs though it shows none. */
  listsHiddenTabs?: boolean;
  /** Only its first action tells a cell with a check box from one with a picture. */
  togglesByAction?: boolean;
  /** The children of a disabled widget say that they are enabled. */
  disabledByParent?: boolean;
  /** It shows a web page: ARIA roles are in attributes, names are complete, and it can scroll to an element. */
  web?: boolean;
  /** All text is in the names of leaves, so only fields need a call to read it. */
  textInLeaves?: boolean;
  /** The native roles that never have a text or a value besides their name. */
  onlyNamed?: RegExp;
  /** It reports a line break at the end of a text twice. */
  extraLineBreak?: boolean;
  /** Its file dialogs and message boxes are GTK 3's, and are not among its own windows. */
  gtkDialogs?: boolean;
  /** A window's page is published some time after the window. */
  latePage?: boolean;
  /** An object joins the bulk answer only when its parent has been asked for its children. */
  lateItems?: boolean;
  /** Where a widget has no name it gives its class, and it may give a name twice over. */
  classNames?: boolean;
  /** It gives a text only when asked for its exact length. */
  exactTextRange?: boolean;
  /** A field that hides its text may have the role of any other, and gives that text away. */
  unmarkedPasswords?: boolean;
  /** A menu item with a submenu has the role of a menu. */
  itemsAreMenus?: boolean;
  /** A combo box is named by its current choice. */
  choiceAsName?: boolean;
  /** Setting the text of a one-line field skips the signal that apps use for edits by a person. */
  silentSetText?: boolean;
  /** It acknowledges input before it acts on it, and acts on a key only once the registry has seen that. */
  acknowledgesEarly?: boolean;
  /** A modal window does not have that state. */
  hidesModality?: boolean;
  /** It counts a text in UTF-16 units, where AT-SPI means characters. */
  countsInUtf16?: boolean;
  /** The scroll pane around an iframe's page never says that it is visible, and is not where it says. */
  falseFramePanes?: boolean;
  /** Selecting an option does not tell its page. */
  silentSelection?: boolean;
  /** Giving an element the focus also activates its window. */
  focusActivates?: boolean;
  /** An id is the path of object names down to the widget. */
  idIsPath?: boolean;
  /** On a scaled desktop it takes hit tests and measures a page in physical pixels, but measures the rest in its own. */
  pageInPixels?: boolean;
  /** A window may have no extents, though what fills it has. */
  unmeasuredWindows?: boolean;
  /** Some of its windows may be Qt Quick's, which have these traits. */
  quickWindows?: Traits;
  /** It may show web pages, which have these traits. */
  pages?: Traits;
  /** What is scrolled out of the window says that it is not visible. Only the wheel scrolls, and its effect comes late. */
  scrollsUnseen?: boolean;
  /** Only the option itself says that it is a combo box's choice. */
  choiceInOption?: boolean;
  /** It is Qt Quick: see quick.ts. */
  quick?: boolean;
  /** It accepts actions that it does not carry out. */
  emptyActions?: boolean;
  /** These native roles say that they are enabled, whether or not they are. */
  alwaysEnabled?: RegExp;
  /** What is in a root pane may be reported away from its place. */
  rootPanesDrift?: boolean;
}

const qt = {
  coordinates: 'screen',
  visibility: 'state',
  hitTest: 'geometry',
  parentsClip: true,
  silentSetText: true,
  focusActivates: true,
  idIsPath: true,
  countsInUtf16: true,
  hidesModality: true,
  acknowledgesEarly: true,
} satisfies Traits;

const table = {
  gtk3: {
    coordinates: 'screen',
    visibility: 'showing',
    hitTest: 'geometry',
    itemsAreMenus: true,
    focusActivates: true,
    rootPanesDrift: true,
    widgetBoxes: /^(list box|table)$/,
    expandersShowContent: true,
    positionsWrap: true,
    listsHiddenTabs: true,
    togglesByAction: true,
  },
  gtk4: {
    coordinates: 'window',
    visibility: 'size',
    hitTest: 'native',
    disabledByParent: true,
    widgetBoxes: /^(table|tree table|tree)$/,
    lateItems: true,
    classNames: true,
    exactTextRange: true,
    unmarkedPasswords: true,
  },
  qt: {
    ...qt,
    itemsHideOutOfView: true,
    hidesCellWidgets: true,
    noBulk: true,
    pages: { ...qt, scrollsUnseen: true, choiceInOption: true },
    hidesByExtents: true,
    unstackedSubwindows: true,
    checkableGroups: true,
    focusesCurrentTab: true,
    choiceAsName: true,
    onlyNamed: /^(menu item|popup menu|menu bar|separator|page tab)$/,
  },
  chromium: {
    coordinates: 'screen',
    visibility: 'state',
    hitTest: 'native',
    hitTestLagMs: 35,
    web: true,
    textInLeaves: true,
    extraLineBreak: true,
    latePage: true,
    gtkDialogs: true,
    pageInPixels: true,
  },
  webkit: {
    coordinates: 'screen',
    visibility: 'state',
    hitTest: 'native',
    web: true,
    falseFramePanes: true,
    silentSelection: true,
  },
  gecko: { coordinates: 'screen', visibility: 'state', hitTest: 'native', web: true, latePage: true },
  other: {
    coordinates: 'screen',
    visibility: 'showing',
    hitTest: 'geometry',
    itemsAreMenus: true,
    focusActivates: true,
    unmeasuredWindows: true,
  },
} satisfies Record<string, Traits>;

function qtTraits(version: string): Traits {
  const old = /^(5|6\.[0-4])\./.test(version);
  const quickWindows = {
    ...qt,
    quick: true,
    scrollsUnseen: true,
    ...(old && { alwaysEnabled: /./, emptyActions: true }),
  };
  return { ...table.qt, quickWindows, ...(old && { alwaysEnabled: /^page tab$/ }) };
}

export function traitsOf(toolkit: string, version: string): Traits {
  if (/^gtk$/i.test(toolkit)) return Number.parseInt(version, 10) >= 4 ? table.gtk4 : table.gtk3;
  if (/^qt$/i.test(toolkit)) return qtTraits(version);
  if (/^chromium$/i.test(toolkit)) return table.chromium;
  if (/^gecko$/i.test(toolkit)) return table.gecko;
  return /^webkit/i.test(toolkit) ? table.webkit : table.other;
}

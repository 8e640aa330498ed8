/** The ARIA roles, as in Playwright, and three for what only desktops have: `window`, `text` and `canvas`. */
export const roles = [
  ...([
    'alert',
    'alertdialog',
    'application',
    'article',
    'banner',
    'blockquote',
    'button',
    'canvas',
    'caption',
  ] as const),
  ...(['cell', 'checkbox', 'code', 'columnheader', 'combobox', 'complementary', 'contentinfo', 'definition'] as const),
  ...([
    'deletion',
    'dialog',
    'directory',
    'document',
    'emphasis',
    'feed',
    'figure',
    'form',
    'generic',
    'grid',
  ] as const),
  ...([
    'gridcell',
    'group',
    'heading',
    'img',
    'insertion',
    'link',
    'list',
    'listbox',
    'listitem',
    'log',
    'main',
  ] as const),
  ...(['marquee', 'math', 'menu', 'menubar', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'meter'] as const),
  ...(['navigation', 'none', 'note', 'option', 'paragraph', 'presentation', 'progressbar', 'radio'] as const),
  ...([
    'radiogroup',
    'region',
    'row',
    'rowgroup',
    'rowheader',
    'scrollbar',
    'search',
    'searchbox',
    'separator',
  ] as const),
  ...(['slider', 'spinbutton', 'status', 'strong', 'subscript', 'superscript', 'switch', 'tab', 'table'] as const),
  ...(['tablist', 'tabpanel', 'term', 'text', 'textbox', 'time', 'timer', 'toolbar', 'tooltip', 'tree'] as const),
  ...(['treegrid', 'treeitem', 'window'] as const),
];

export type Role = (typeof roles)[number];

/** Controls that hold a value, and that a label beside them may name. */
export const fieldRoles: ReadonlySet<Role> = new Set([
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'slider',
  'switch',
  'listbox',
]);

/** Controls that take typed text. */
export const textRoles: ReadonlySet<Role> = new Set(['textbox', 'searchbox', 'spinbutton']);

/** Roles that are named by the text inside them when they have no name of their own. */
export const namedByContent: ReadonlySet<Role> = new Set([
  'button',
  'cell',
  'checkbox',
  'columnheader',
  'gridcell',
  'heading',
  'link',
  'listitem',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'row',
  'rowheader',
  'switch',
  'tab',
  'treeitem',
]);

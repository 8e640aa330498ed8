import { ancestorsOf } from '../../src/contract/accessibility';
import { type Role, roles } from '../../src/contract/roles';
import type { Node } from './node';
import type { NativeRole } from './protocol';
import { quickRole } from './quick';
import { showsNoTabs } from './visibility';

const nativeRolesOf: Partial<Record<Role, NativeRole[]>> = {
  alert: ['alert', 'notification', 'info bar'],
  application: ['application', 'embedded'],
  article: ['article', 'comment'],
  banner: ['header'],
  blockquote: ['block quote'],
  button: ['push button', 'toggle button', 'push button menu'],
  canvas: ['canvas', 'drawing area'],
  caption: ['caption'],
  cell: ['table cell'],
  checkbox: ['check box'],
  columnheader: ['column header', 'table column header'],
  combobox: ['combo box', 'autocomplete'],
  contentinfo: ['footer'],
  definition: ['definition', 'description value'],
  deletion: ['content deletion'],
  dialog: ['dialog', 'file chooser', 'color chooser', 'font chooser'],
  document: [
    'document frame',
    'document spreadsheet',
    'document presentation',
    'document text',
    'document web',
    'document email',
  ],
  form: ['form'],
  group: ['grouping'],
  heading: ['heading'],
  img: ['image', 'icon', 'animation', 'image map', 'chart'],
  insertion: ['content insertion'],
  link: ['link'],
  list: ['list', 'description list'],
  listbox: ['list box'],
  listitem: ['list item'],
  log: ['log'],
  marquee: ['marquee'],
  math: ['math'],
  menu: ['menu', 'popup menu'],
  menubar: ['menu bar'],
  menuitem: ['menu item', 'tearoff menu item'],
  menuitemcheckbox: ['check menu item'],
  menuitemradio: ['radio menu item'],
  meter: ['level bar', 'rating'],
  note: ['footnote'],
  paragraph: ['paragraph'],
  progressbar: ['progress bar'],
  radio: ['radio button'],
  region: ['landmark'],
  row: ['table row'],
  rowheader: ['row header', 'table row header'],
  scrollbar: ['scroll bar'],
  separator: ['separator'],
  slider: ['slider', 'dial'],
  spinbutton: ['spin button'],
  status: ['status bar'],
  subscript: ['subscript'],
  superscript: ['superscript'],
  switch: ['switch'],
  tab: ['page tab'],
  table: ['table'],
  tablist: ['page tab list'],
  term: ['description term'],
  text: ['label', 'static', 'accelerator label'],
  textbox: ['text', 'entry', 'password text', 'terminal', 'editbar', 'date editor'],
  timer: ['timer'],
  toolbar: ['tool bar'],
  tooltip: ['tool tip'],
  tree: ['tree'],
  treegrid: ['tree table'],
  treeitem: ['tree item'],
  window: ['frame', 'window'],
};

const byNativeRole = new Map(
  Object.entries(nativeRolesOf).flatMap(([role, natives]) => natives.map((native) => [native, role as Role] as const)),
);

/** Native widgets do not say on which side of these lines they fall. */
const aliases: Partial<Record<Role, Role>> = {
  cell: 'gridcell',
  table: 'grid',
  treegrid: 'tree',
  list: 'listbox',
  listbox: 'list',
  listitem: 'option',
  option: 'listitem',
  alertdialog: 'dialog',
};

/** On a web page, each of these stands for several ARIA roles, and the attributes say which. */
export const vagueOnTheWeb: ReadonlySet<NativeRole> = new Set<NativeRole>([
  'landmark',
  'toggle button',
  'entry',
  'panel',
  'scroll pane',
  'table',
  'dialog',
  'alert',
  'notification',
  'comment',
]);

/** The native roles that controls of these roles can have; `undefined` if any is of another kind. */
export function nativeRolesOfControls(wanted: readonly Role[]): NativeRole[] | undefined {
  const natives = wanted.map(nativeRolesOfControl);
  return natives.includes(undefined) ? undefined : natives.flatMap((each) => each!);
}

function nativeRolesOfControl(role: Role): NativeRole[] | undefined {
  if (/^(button|switch)$/.test(role)) return [...nativeRolesOf.button!, 'switch'];
  if (/^(textbox|searchbox)$/.test(role)) return nativeRolesOf.textbox;
  return /^(link|checkbox|radio|heading|slider|spinbutton|tab|progressbar|status)$/.test(role)
    ? nativeRolesOf[role]
    : undefined;
}

export function assignRole(node: Node): void {
  node.role = declaredRole(node) ?? roleInContext(node, byNativeRole.get(node.nativeRole) ?? 'generic');
  node.dependsOnContent =
    node.role === 'combobox' ||
    (node.role === 'generic' && node.nativeRole === 'push button') ||
    node.grip !== undefined ||
    (Boolean(node.app.traits.quick) && node.nativeRole.startsWith('page tab'));
  // The buttons of Chromium's menu bar open its menus.
  if (node.role === 'button' && node.parent?.role === 'menubar') node.alias = 'menuitem';
  else if (node.role === 'cell' && !node.nativeName && node.states.checked !== undefined) node.alias = 'checkbox';
  else if (node.role === 'cell' && node.parent?.role.startsWith('tree') && !node.app.traits.web)
    node.alias = 'treeitem';
  else node.alias = node.role === 'cell' || !node.app.traits.web ? aliases[node.role] : undefined;
}

function declaredRole({ attributes }: Node): Role | undefined {
  const declared = attributes?.['xml-roles']?.split(' ').find((name): name is Role => roles.includes(name as Role));
  return declared ?? (attributes?.['text-input-type'] === 'search' ? 'searchbox' : undefined);
}

function roleInContext(node: Node, role: Role): Role {
  const { parent, app } = node;
  if (!parent) {
    if (role === 'alert') return 'alertdialog';
    // Qt gives a plain top-level widget no role, and GTK 4 calls some dialogs frames.
    if (role === 'generic' || role === 'window') return node.surface?.kind === 'dialog' ? 'dialog' : 'window';
    return role;
  }
  const special = app.traits.quick && quickRole(node, role);
  if (special) return special;
  switch (role) {
    case 'window':
      // Such as a dock of Qt.
      return node.nativeName && !app.traits.web ? 'group' : 'generic';
    case 'dialog':
      // A dialog's widget may serve as a part of a window. Only pages and GTK 4 draw true dialogs inside one.
      return app.traits.web || app.traits.classNames ? role : 'generic';
    case 'tablist':
      return showsNoTabs(node) ? 'generic' : role;
    case 'tab':
      return parent.role === 'generic' && showsNoTabs(parent) ? 'generic' : role;
    case 'generic':
      return node.nativeRole === 'panel' && node.nativeName && !app.traits.classNames ? 'group' : role;
    case 'menu':
      if (parent.role === 'combobox') return 'listbox';
      return app.traits.itemsAreMenus && parent.role.startsWith('menu') ? 'menuitem' : role;
    case 'cell':
      // GTK 3 makes a cell of each thing that is drawn in a cell.
      return parent.role === 'cell' ? (node.toggles || node.is('checkable') ? 'checkbox' : 'text') : role;
    case 'list':
      return showsChoice(node) ? 'generic' : within(node, 'combobox') ? 'listbox' : role;
    case 'menuitem':
    case 'listitem':
      if (showsChoice(parent)) return 'generic';
      return parent.role === 'listbox' || within(node, 'combobox') ? 'option' : role;
    case 'button':
      // GTK 4 wraps the button that opens a menu in a second one.
      return app.traits.classNames && node.children.some((child) => byNativeRole.get(child.nativeRole) === 'button')
        ? 'generic'
        : role;
    default:
      return role;
  }
}

/** A combo row of libadwaita shows its choice in a list of one item, outside its popover. */
export function showsChoice(list: Node): boolean {
  if (list.nativeRole !== 'list' || !list.app.traits.classNames) return false;
  const holder = ancestorsOf(list).find(
    ({ role, nativeName }) => role === 'combobox' || nativeName.includes('Popover'),
  );
  return holder?.role === 'combobox';
}

function within({ parent }: Node, role: Role): boolean {
  return parent !== undefined && (parent.role === role || within(parent, role));
}

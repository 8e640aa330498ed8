// Qt Quick publishes its controls and none of the items between them, so its tree does not say what clips or covers what.
import type { Progress } from '../../src/contract/progress';
import type { Role } from '../../src/contract/roles';
import type { App } from './app';
import type { Node } from './node';
import { fullNames, nativeRoles } from './protocol';

/** A widget that is a frame has actions, and a Qt Quick window has none. */
export async function isQuickWindow(app: App, path: string, progress: Progress): Promise<boolean> {
  if ((await app.facesOf(progress, path, 'top level'))?.includes(fullNames.Action) !== false) return false;
  return (await app.ask<number>(progress, path, 'Accessible', 'GetRole')) === nativeRoles.indexOf('frame');
}

/** The bar's items have the bar's role, any container has a tab bar's, and a page has a tab's. */
export function quickRole(node: Node, role: Role): Role | undefined {
  const { parent, children, nativeName } = node;
  if (role === 'menubar') return parent?.role === 'menubar' ? 'menuitem' : role;
  if (role === 'tablist') return children.some(isTabButton) ? role : 'generic';
  if (role === 'tab') return parent?.role === 'tablist' && isTabButton(node) ? role : nativeName ? 'group' : 'generic';
  return role === 'dialog' ? role : undefined;
}

function isTabButton({ nativeRole, children }: Node): boolean {
  return nativeRole === 'page tab' && children.length === 0;
}

export function isButton({ role }: Node): boolean {
  return /^(button|checkbox|radio|tab|menuitem\w*|listitem)$/.test(role);
}

export function isPopup({ nativeRole }: Node): boolean {
  return nativeRole === 'dialog' || nativeRole === 'popup menu';
}

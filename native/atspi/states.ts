import type { ElementStates } from '../../src/contract/accessibility';
import type { Node } from './node';

/** What a node's native states mean, given its role. */
export function statesOf(node: Node): ElementStates {
  const { role } = node;
  const checkable = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(role);
  const toggle = node.nativeRole === 'toggle button';
  const checkedTab = role === 'tab' && Boolean(node.app.traits.quick) && node.is('checked');
  const on = (node.is('checked') && !checkedTab) || (toggle && node.is('pressed'));
  // GTK 3 never calls a notebook's tab sensitive, and GTK 4 calls nothing enabled.
  // Chromium calls a read-only field neither.
  const sensitive =
    node.is('sensitive') ||
    node.is('enabled') ||
    (Boolean(node.app.traits.web) && node.is('readOnly') && role === 'textbox');
  const current = role === 'tab' && Boolean(node.app.traits.focusesCurrentTab) && node.is('focused');
  return {
    enabled: sensitive && !(node.app.traits.disabledByParent && node.parent?.states.enabled === false),
    focused: current ? node.parent!.is('focused') : node.is('focused'),
    editable: node.is('editable') && !node.is('readOnly'),
    multiline: node.is('multiline'),
    selected: current || node.is('selected') || checkedTab,
    invalid: node.is('invalidEntry'),
    required: node.is('required'),
    checked:
      checkable && node.is('indeterminate')
        ? 'mixed'
        : checkable || toggle || on || node.toggles || node.is('checkable')
          ? on
          : undefined,
    pressed: role === 'button' ? on || node.is('pressed') : undefined,
    expanded: node.is('expandable') || node.is('expanded') ? node.is('expanded') : undefined,
  };
}

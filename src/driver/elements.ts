import type { AxNode } from '../contract/accessibility';
import type { ElementRecord } from '../contract/records';
import { normalize, shorten } from '../contract/text';

export function recordOf(node: AxNode, token: string, windowId: number | undefined): ElementRecord {
  const { enabled, focused, editable, selected, checked, pressed, expanded } = node.states;
  const record: ElementRecord = {
    element_token: token,
    window_id: windowId,
    role: node.role,
    native_role: node.nativeRole,
    label: node.name,
    depth: node.depth,
    visible: node.visible,
    enabled,
    focused,
    editable,
    selected,
  };
  const { text, value, bounds } = node;
  if (text !== undefined) record.text = text.replaceAll('\ufffc', '');
  if (value) Object.assign(record, { value: value.now, min: value.min, max: value.max });
  if (bounds) record.frame = bounds;
  if (checked !== undefined) record.checked = checked;
  if (pressed) record.pressed = pressed;
  if (expanded !== undefined) record.expanded = expanded;
  if (node.mayBeDisabled) record.may_be_disabled = true;
  if (node.password) record.password = true;
  if (node.unlisted) record.unlisted = true;
  return record;
}

/** An element in a few words, such as `button "Save"`. */
export function titleOf(role: string, name: string): string {
  return name ? `${role} ${JSON.stringify(shorten(normalize(name), 80))}` : role;
}

export function nameOf({ role, name }: AxNode): string {
  return titleOf(role, name);
}

export function flagsOf(
  states: Pick<ElementRecord, 'checked' | 'enabled' | 'expanded' | 'pressed' | 'selected'>,
): string {
  const flags = [
    states.checked && !states.pressed && (states.checked === 'mixed' ? 'checked=mixed' : 'checked'),
    !states.enabled && 'disabled',
    states.expanded && 'expanded',
    states.pressed && 'pressed',
    states.selected && 'selected',
  ];
  return flags.map((flag) => (flag ? ` [${flag}]` : '')).join('');
}

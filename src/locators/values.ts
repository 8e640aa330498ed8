// What an element's record means to the reads and to the matchers.
import type { ElementRecord } from '../contract/records';
import { describeElement } from './search';
import { Fatal } from './wait';

function assertReadable(element: ElementRecord): void {
  if (element.password)
    throw new Fatal("The text of a password field is never read. Check the app's reaction instead.");
}

export function textOf(element: ElementRecord): string {
  assertReadable(element);
  return element.text ?? '';
}

export function valueOf(element: ElementRecord): string {
  assertReadable(element);
  if (/^(textbox|searchbox|combobox)$/.test(element.role) || element.editable) return element.text ?? '';
  if (element.role === 'spinbutton' && element.text) return element.text;
  if (element.value !== undefined) return String(element.value);
  throw new Fatal(`The ${describeElement(element)} is not a field, a slider or a combo box, so it has no value.`);
}

export function isChecked(element: ElementRecord): boolean {
  if (element.checked === undefined)
    throw new Fatal(`The ${describeElement(element)} is not a checkbox, a radio button or a toggle.`);
  return element.checked === true;
}

export function isEditable({ editable, enabled }: ElementRecord): boolean {
  return editable && enabled;
}

/** The toolkit's attributes, and the ARIA ones that stand for an element's states. */
export function attributeOf(element: ElementRecord, name: string): string | null {
  const { role, label, checked, expanded, pressed, selected, enabled, value, min, max } = element;
  const aria = {
    label: label || undefined,
    checked,
    expanded,
    pressed,
    selected,
    disabled: !enabled,
    valuenow: value,
    valuemin: min,
    valuemax: max,
  };
  const all = new Map<string, unknown>([
    ['role', role],
    ...Object.entries(aria).map(([key, state]) => [`aria-${key}`, state] as const),
    ...Object.entries(element.attributes ?? {}),
  ]);
  const found = all.get(name) as string | number | boolean | undefined;
  return found === undefined ? null : String(found);
}

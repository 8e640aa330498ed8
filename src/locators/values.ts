// What an element's record means to the reads and to the matchers.
import { type ElementRecord, sightingRole } from '../contract/records';
import { describeElement } from './search';
import { Fatal } from './wait';

function assertReadable(element: ElementRecord): void {
  if (element.password)
    throw new Fatal("The text of a password field is never read. Check the app's reaction instead.");
}

/** What was found by its pixels has a place, and text if it was read, but no state, value or tree. */
export function assertAnswers(element: ElementRecord, method: string): void {
  if (element.native_role !== sightingRole || /^boundingBox$|text/i.test(method)) return;
  throw new Fatal(
    `${method} needs an element of the tree, and the ${describeElement(element)} was found by its pixels. Check that it is visible, or compare a screenshot.`,
  );
}

export function textOf(element: ElementRecord): string {
  if (element.role === 'img') assertAnswers(element, 'Reading words');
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

/** An item of a view may have a box before its text. Qt tells of that only while it is checked. */
export function isItem({ role }: ElementRecord): boolean {
  return role === 'cell' || role === 'listitem';
}

export function isChecked(element: ElementRecord): boolean {
  assertAnswers(element, 'Being checked');
  if (element.checked === undefined && !isItem(element))
    throw new Fatal(`The ${describeElement(element)} is not a checkbox, a radio button or a toggle.`);
  return element.checked === true;
}

export function isEnabled(element: ElementRecord): boolean {
  if (!element.may_be_disabled) return element.enabled;
  throw new Fatal(
    `The toolkit of the ${describeElement(element)} does not say whether it is disabled. Check the app's reaction to a click instead.`,
  );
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

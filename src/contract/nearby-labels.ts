import type { AxNode } from './accessibility';
import { center, intersect, type Rect } from './geometry';

const rightToLeft = /^[^\p{L}]*[\p{Script=Arabic}\p{Script=Hebrew}]/u;
/** Widgets that touch may overlap by a border. */
const overlap = 4;

type Placed = AxNode & { bounds: Rect };

/**
 * The fields that an untied label stands directly beside or above. More than one means that it is ambiguous.
 * `things` are the labels and controls of its window, with their bounds loaded. With `eitherSide` the window may be
 * mirrored whatever the script of its labels, as under a right-to-left locale.
 */
export function fieldsNear(label: AxNode, fields: AxNode[], things: AxNode[], eitherSide = false): AxNode[] {
  const placed = (node: AxNode): node is Placed => node.bounds !== undefined && node.surface === label.surface;
  if (!placed(label)) return [];
  const others = things.filter(placed);
  const clear = (strip: Rect | undefined, from: Placed, to: Placed): strip is Rect =>
    strip !== undefined &&
    !others.some((other) => other !== from && other !== to && !isInside(other, to) && intersect(other.bounds, strip));
  const gapBeside = (text: Placed, field: Placed): Rect | undefined =>
    (eitherSide ? [false, true] : [rightToLeft.test(text.name)])
      .map((mirrored) => stripBeside(text, field, mirrored))
      .find(Boolean);
  const isBeside = (text: Placed, field: Placed): boolean => clear(gapBeside(text, field), text, field);

  const beside = fields.filter(placed).filter((field) => isBeside(label, field));
  const below = fields
    .filter(placed)
    .filter((field) => clear(stripBelow(label, field), label, field))
    // A field with a label of its own beside it is not named by one above.
    .filter((field) => !others.some((other) => other.role === 'text' && isBeside(other, field)));
  if (beside.length === 0 || below.length === 0) return [...beside, ...below];
  const across = gapBeside(label, beside[0]!)!.width;
  const down = stripBelow(label, below[0]!)!.height;
  // Only a field that is much the nearer settles it.
  return across > 4 * down + label.bounds.height ? below : across < down ? beside : [...beside, ...below];
}

/** The gap between a label and a field that starts on its line, after it in reading order. */
function stripBeside({ bounds: label }: Placed, { bounds: field }: Placed, mirrored: boolean): Rect | undefined {
  const { y } = center(label);
  if (y < field.y || y >= field.y + field.height) return undefined;
  const [left, right] = mirrored ? [field, label] : [label, field];
  const x = left.x + left.width;
  return right.x >= x - overlap ? { x, y, width: Math.max(right.x - x, 0), height: 1 } : undefined;
}

function stripBelow({ bounds: label }: Placed, { bounds: field }: Placed): Rect | undefined {
  const y = label.y + label.height;
  const shared = intersect({ ...label, y: 0, height: 1 }, { ...field, y: 0, height: 1 });
  const gap = field.y - y;
  return shared && gap >= -overlap && gap <= 2 * label.height ? { ...shared, y, height: Math.max(gap, 0) } : undefined;
}

function isInside({ parent }: AxNode, container: AxNode): boolean {
  return parent !== undefined && (parent === container || isInside(parent, container));
}

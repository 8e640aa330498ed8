// Finds a menu's item by the label that a person would call it by.
import { Refusal } from '../contract/refusal';
import { normalize } from '../contract/text';

export const mostLevels = 16;

interface Named {
  name: string;
}

/** A label without its mnemonic, as in `&File`, `_File` or `ファイル(F)`, and without its ellipsis. */
export function plainLabel(label: string): string {
  return normalize(
    label
      .replace(/[&_~](?=\S)/g, '')
      .replace(/\(\w\)(?=(\.\.\.|…)?\s*$)/, '')
      .replace(/(\.\.\.|…)\s*$/, ''),
  ).toLowerCase();
}

/** The item with this label. Only where two differ in nothing but what `plainLabel` drops does that count. */
export function named<Item extends Named>(items: Item[], label: string): Item[] {
  const alike = items.filter(({ name }) => plainLabel(name) === plainLabel(label));
  const dots = (text: string): string => normalize(text).replace('…', '...');
  const same = alike.filter(({ name }) => dots(name) === dots(label));
  return same.length > 0 ? same : alike;
}

/** Where `path` leads, for a message. */
export function placeOf(path: string[], start: string): string {
  return path.length === 0 ? start : `The menu ${path.map((part) => JSON.stringify(part)).join(' > ')}`;
}

export function notOne(place: string, label: string, matches: Named[], items: Named[]): Refusal {
  if (matches.length > 1)
    return new Refusal(
      'ambiguous_option',
      `${place} has ${matches.length} items ${JSON.stringify(label)}. Use a locator with nth().`,
    );
  const names = [...new Set(items.map(({ name }) => JSON.stringify(name)))].slice(0, 60);
  return new Refusal(
    'option_not_found',
    `${place} has no menu item ${JSON.stringify(label)}. It has: ${names.join(', ') || 'none'}.`,
  );
}

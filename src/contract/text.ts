const unseen = /[\p{Bidi_Control}\u00ad\u200b\ufeff\ufffc]/gu;

/** Text as it is compared: one normal form, no direction marks, white space collapsed and trimmed. */
export function normalize(text: string): string {
  return !/[^ -~]|^ | $| {2}/.test(text) ? text : text.normalize('NFC').replace(unseen, '').replace(/\s+/g, ' ').trim();
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** A short name that is safe for a file, and in a link. It may be empty, and two texts may share one. */
export function slugOf(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
}

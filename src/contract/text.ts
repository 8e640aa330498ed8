const unseen = /[\p{Bidi_Control}\u00ad\u200b\ufeff\ufffc]/gu;

/** Text as it is compared: one normal form, no direction marks, white space collapsed and trimmed. */
export function normalize(text: string): string {
  return /^[!-~]*$/.test(text) ? text : text.normalize('NFC').replace(unseen, '').replace(/\s+/g, ' ').trim();
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

// Tcl's data formats. What an app sends is only ever parsed, and what goes back to it is only ever quoted.

const escapes: Record<string, string> = { f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Inside Tcl, NUL takes two bytes, and a character beyond 16 bits may be two surrogates of three bytes each. */
export function decode(bytes: Buffer): string {
  const pieces = bytes.toString('latin1').split(/(\xc0\x80|\xed[\xa0-\xbf][\x80-\xbf])/);
  const unit = (piece: string): number =>
    piece.length === 2 ? 0 : 0xd000 | ((piece.charCodeAt(1) & 0x3f) << 6) | (piece.charCodeAt(2) & 0x3f);
  return pieces
    .map((piece, index) => (index % 2 ? String.fromCharCode(unit(piece)) : Buffer.from(piece, 'latin1').toString()))
    .join('');
}

/** One word that stands for `text`, whatever that holds. */
export function quote(text: string): string {
  return `"${text.replace(/[^\w.]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;
}

/** The elements of a list in the form in which Tcl itself writes one. */
export function listOf(list = ''): string[] {
  const elements: string[] = [];
  for (let at = 0; at < list.length; at++) {
    const start = at;
    if (list[at] === '{') {
      for (let depth = 1; depth > 0 && ++at < list.length;) {
        if (list[at] === '\\') at++;
        else if (list[at] === '{') depth++;
        else if (list[at] === '}') depth--;
      }
      elements.push(list.slice(start + 1, at++));
    } else {
      while (at < list.length && list[at] !== ' ') at += list[at] === '\\' ? 2 : 1;
      const word = list.slice(start, at);
      elements.push(word.includes('\\') ? word.replace(/\\(.)/gs, (_, next: string) => escapes[next] ?? next) : word);
    }
  }
  return elements;
}

export function numbersOf(list: string | undefined): number[] {
  return listOf(list).map(Number);
}

export function pairsOf(dictionary: string | undefined): [string, string][] {
  const words = listOf(dictionary);
  return Array.from({ length: words.length >> 1 }, (_, index) => [words[2 * index]!, words[2 * index + 1]!]);
}

export type Dictionary = Partial<Record<string, string>>;

export function dictionaryOf(dictionary: string | undefined): Dictionary {
  return Object.fromEntries(pairsOf(dictionary));
}

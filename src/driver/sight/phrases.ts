import { union } from '../../contract/geometry';
import { matcherOf, type TextMatch } from '../../contract/selector';
import { normalize } from '../../contract/text';
import type { Word } from './ocr';

/** Several words as one. */
export function phraseOf(words: Word[]): Word {
  return { text: words.map(({ text }) => text).join(' '), box: union(words.map(({ box }) => box))! };
}

/** Each run of whole words in a line that holds a match. An exact text must be the whole line. */
export function phrasesIn(line: Word[], match: TextMatch): Word[] {
  const whole = phraseOf(line);
  if ('text' in match && match.exact) {
    // An icon or a radio button beside a label is read as a symbol.
    const isWord = ({ text }: Word): boolean => /[\p{L}\p{N}]/u.test(text);
    const label = line.slice(line.findIndex(isWord), line.findLastIndex(isWord) + 1);
    const found = [line, label].find((words) => words.length > 0 && matcherOf(match)(phraseOf(words).text));
    return found ? [phraseOf(found)] : [];
  }
  const pattern =
    'pattern' in match
      ? new RegExp(match.pattern, `${match.flags?.replace(/[gy]/g, '') ?? ''}g`)
      : new RegExp(RegExp.escape(normalize(match.text)), 'giu');
  const phrases: Word[] = [];
  let [next, start] = [0, 0];
  for (const { index, 0: matched } of whole.text.matchAll(pattern)) {
    const words: Word[] = [];
    for (; next < line.length && start < index + matched.length; start += line[next++]!.text.length + 1) {
      if (start + line[next]!.text.length > index) words.push(line[next]!);
    }
    if (words.length > 0) phrases.push(phraseOf(words));
  }
  return phrases;
}

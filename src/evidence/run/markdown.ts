import { shorten } from '../../contract/text';

/** Text from a test or an app, as one line that Markdown and HTML make nothing of. */
export function plain(text: string): string {
  const line = shorten(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim(), 300);
  const entities: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };
  return line.replace(
    /[<>&]|[\\`*[\]|~#$@!]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi,
    (mark) => entities[mark] ?? `\\${mark}`,
  );
}

export function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export const link = (text: string, path: string | undefined): string => (path ? `[${text}](${path})` : text);

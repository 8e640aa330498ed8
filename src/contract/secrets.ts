export const redacted = '[redacted]';

/** The start of a secret is worth hiding from this length on. */
const shortestPrefix = 3;

/** Values that must not be in any text that we write. */
export class Secrets {
  readonly #values = new Set<string>();
  #patterns: { whole?: RegExp; partial?: RegExp } = {};

  get size(): number {
    return this.#values.size;
  }

  get values(): string[] {
    return [...this.#values];
  }

  add(value: string): void {
    if (value.trim() === '' || this.#values.has(value)) return;
    this.#values.add(value);
    this.#patterns = {};
  }

  redact(text: string): string {
    if (this.size === 0) return text;
    return text.replace((this.#patterns.whole ??= patternOf([...this.#values])), redacted);
  }

  /** For an app's own output, which may show a field after each key: the beginnings of secrets go too. */
  redactOutput(text: string): string {
    if (this.size === 0) return text;
    if ([...this.#values].some((value) => text !== '' && value.startsWith(text))) return redacted;
    return text.replace(
      (this.#patterns.partial ??= patternOf([...this.#values], [...this.#values].flatMap(prefixesOf))),
      redacted,
    );
  }
}

/** A copy of plain data with `change` applied to each string in it. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

function prefixesOf(value: string): string[] {
  const characters = Array.from(value).slice(0, 128);
  return characters.map((_, index) => characters.slice(0, index + 1).join('')).slice(shortestPrefix - 1);
}

/** A prefix counts only where it stands alone, not inside a word. What has been redacted once stays as it is. */
function patternOf(values: string[], prefixes: string[] = []): RegExp {
  const alone = prefixes.length > 0 ? [`(?<![a-zA-Z\\d])(?:${anyOf(prefixes)})(?![a-zA-Z\\d])`] : [];
  return new RegExp(['\\[redacted\\]', anyOf(values), ...alone].join('|'), 'g');
}

/** Each value as it is, and as JSON and URLs spell it. The longest is tried first. */
function anyOf(values: string[]): string {
  const spellings = values.flatMap((value) => {
    const json = JSON.stringify(value).slice(1, -1);
    const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    return [
      value,
      json,
      ascii,
      new URLSearchParams({ '': value }).toString().slice(1),
      encodeURIComponent(Buffer.from(value).toString()),
    ];
  });
  const escaped = [...new Set(spellings)].sort((a, b) => b.length - a.length).map((text) => RegExp.escape(text));
  return escaped.join('|');
}

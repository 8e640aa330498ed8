import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { formatVersion, type ToolCall } from '../contract/evidence';
import type { CallListener, CallRecord } from '../contract/listener';
import { mapStrings, type Secrets } from '../contract/secrets';
import type { Clock } from './clock';
import { writable } from './records';

/** A wait may take turns between a few calls. */
const mostInterleaved = 4;
/** These differ from one poll to the next without meaning anything. */
const incidental = new Set(['timeout_ms', 'element_token']);

/** Writes each call as it ends, so that a worker that is killed leaves its transcript behind. */
export class Transcript implements CallListener {
  readonly #file: string;
  readonly #clock: Clock;
  readonly #secrets: Secrets;
  readonly #fd: number;
  /** The latest polls, with the last repeat of each that has not been written. */
  readonly #polls = new Map<string, { last?: CallRecord; repeats: number }>();
  #secretsAtFirstLine: number | undefined;
  #failure: unknown;

  constructor(file: string, clock: Clock, secrets: Secrets) {
    this.#file = file;
    this.#clock = clock;
    this.#secrets = secrets;
    this.#fd = openSync(file, 'a');
  }

  afterCall(record: CallRecord): void {
    try {
      const key = /^(find_elements|list_windows|list_apps)$/.test(record.tool)
        ? JSON.stringify([record.tool, record.arguments, record.structuredContent], (name, value: unknown) =>
            incidental.has(name) ? undefined : value,
          )
        : undefined;
      const poll = key === undefined ? undefined : this.#polls.get(key);
      if (poll) return void Object.assign(poll, { last: record, repeats: poll.repeats + 1 });
      this.#writeRepeats();
      if (key === undefined || this.#polls.size >= mostInterleaved) this.#polls.clear();
      if (key !== undefined) this.#polls.set(key, { repeats: 0 });
      this.#write(record, 0);
    } catch (error) {
      this.#failure ??= error;
    }
  }

  /** Throws if any line could not be written. */
  close(): void {
    try {
      this.#writeRepeats();
    } finally {
      closeSync(this.#fd);
    }
    if (this.#failure) throw this.#failure;
    // A secret may have been in an answer before it was known to be one.
    if (this.#secrets.size > (this.#secretsAtFirstLine ?? Infinity)) this.#redactAgain();
  }

  #writeRepeats(): void {
    for (const poll of [...this.#polls.values()].sort((a, b) => (a.last?.id ?? 0) - (b.last?.id ?? 0))) {
      if (poll.last) this.#write(poll.last, poll.repeats - 1);
      Object.assign(poll, { last: undefined, repeats: 0 });
    }
  }

  #write(record: CallRecord, folded: number): void {
    this.#secretsAtFirstLine ??= this.#secrets.size;
    const line: ToolCall = {
      version: formatVersion,
      ...this.#clock.stamp(record),
      transport: record.transport,
      tool: record.tool,
      arguments: record.tool === 'find_elements' ? mapStrings(record.arguments, withoutPng) : record.arguments,
      is_error: record.isError,
      result: record.structuredContent,
      images: record.images.map((png) => ({
        length: png.length,
        sha256: createHash('sha256').update(png).digest('hex'),
      })),
      folded: folded || undefined,
    };
    appendFileSync(this.#fd, this.#serialize(line));
  }

  #serialize(line: ToolCall): string {
    const hide = <T>(value: T): T =>
      this.#secrets.size === 0 ? value : mapStrings(value, (text) => this.#secrets.redact(text));
    return `${JSON.stringify({ ...line, arguments: hide(line.arguments), result: hide(line.result) }, line.is_error ? writable : undefined)}\n`;
  }

  #redactAgain(): void {
    const lines = readFileSync(this.#file, 'utf8').split('\n').filter(Boolean);
    writeFileSync(`${this.#file}.new`, lines.map((line) => this.#serialize(JSON.parse(line) as ToolCall)).join(''));
    renameSync(`${this.#file}.new`, this.#file);
  }
}

/** An image in a selector is written down as those in answers are. */
function withoutPng(text: string): string {
  if (!text.startsWith('iVBORw0KGgo')) return text;
  const png = Buffer.from(text, 'base64');
  return `<PNG of ${png.length} bytes, sha256 ${createHash('sha256').update(png).digest('hex')}>`;
}

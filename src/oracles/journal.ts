import { existsSync, watch } from 'node:fs';
import { Changes } from '../contract/changes';
import { readFrom } from '../contract/files';
import type { Progress } from '../contract/progress';

export type JournalEvent = Readonly<Record<string, unknown>>;

const newline = 0x0a;

/** What an app says has happened: the JSON lines that it appends to the file named by `DESKWRIGHT_JOURNAL`. */
export class Journal {
  readonly #file: string;
  readonly #redact: (text: string) => string;
  readonly #events: JournalEvent[] = [];
  #merged: JournalEvent = {};
  /** How much of the file has been taken in; always a whole number of lines. */
  #offset = 0;
  #lines = 0;
  /** What follows the last line break. */
  #tail = '';
  #broken: number | undefined;

  /** @internal */
  constructor(file: string, redact: (text: string) => string = (text) => text) {
    this.#file = file;
    this.#redact = redact;
  }

  /** Every entry so far. Throws if a finished line is not a JSON object, since what follows it may then mislead. */
  events(): JournalEvent[] {
    const last = this.#read();
    return structuredClone(last ? [...this.#events, last] : this.#events);
  }

  /** The merge of all entries: for each key, the latest value. */
  state(): JournalEvent {
    const last = this.#read();
    return structuredClone({ ...this.#merged, ...last });
  }

  /** What is wrong with the file as it stands, if anything. The entries before a faulty line are kept. */
  problem(): string | undefined {
    this.#takeNewLines();
    if (this.#broken !== undefined)
      return `Line ${this.#broken} of the journal is not a JSON object. Write one whole object on each line.`;
    return this.#tail.trim() !== '' && !parse(this.#tail)
      ? `The journal's last line, ${this.#lines + 1}, is cut off.`
      : undefined;
  }

  /** @internal The entries that could be read, whatever else is in the file. */
  salvage(): { events: JournalEvent[]; state: JournalEvent } {
    this.#takeNewLines();
    const last = parse(this.#tail);
    return { events: last ? [...this.#events, last] : this.#events, state: { ...this.#merged, ...last } };
  }

  /** @internal */
  redact(text: string): string {
    return this.#redact(text);
  }

  /** @internal Calls `attempt` now and whenever the file grows, until it gives something. */
  async until<T>(progress: Progress, attempt: () => T | undefined): Promise<T | undefined> {
    const already = attempt();
    if (already !== undefined) return already;
    const changes = new Changes();
    const watcher = existsSync(this.#file) ? watch(this.#file, changes.notify) : undefined;
    return changes.until(progress, attempt).finally(() => watcher?.close());
  }

  /** Gives the last entry if it is whole but still lacks its line break. */
  #read(): JournalEvent | undefined {
    this.#takeNewLines();
    if (this.#broken !== undefined) throw new Error(this.problem());
    return parse(this.#tail);
  }

  #takeNewLines(): void {
    // The file goes with its desktop; what was read by then stays.
    if (!existsSync(this.#file)) return;
    const data = readFrom(this.#file, this.#offset);
    const end = data.lastIndexOf(newline) + 1;
    const decoder = new TextDecoder();
    for (const line of end > 0 ? decoder.decode(data.subarray(0, end - 1)).split('\n') : []) {
      this.#lines++;
      const event = parse(line);
      if (event) this.#events.push(event);
      else if (line.trim() !== '') this.#broken ??= this.#lines;
      if (event) this.#merged = { ...this.#merged, ...event };
    }
    this.#offset += end;
    this.#tail = decoder.decode(data.subarray(end));
  }
}

function parse(line: string): JournalEvent | undefined {
  if (!line.trimStart().startsWith('{')) return undefined;
  try {
    return JSON.parse(line) as JournalEvent;
  } catch {
    return undefined;
  }
}

// Reading and writing the files of an evidence directory.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { z } from 'zod';
import { messageOf } from '../contract/refusal';

/** A caller may pass anything as an argument, and it is refused; the refusal must still be written. */
export function writable(_: string, value: unknown): unknown {
  return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, writable, 2)}\n`;
}

export function toJsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function writeJson(file: string, value: unknown): void {
  writeFileSync(file, toJson(value));
}

export function explainFailedWrite(error: unknown): string {
  const message = messageOf(error).replace(/\.?$/, '.');
  const full = /ENOSPC|EDQUOT|No space left|quota exceeded/.test(message) && !message.includes('disk is full');
  return full ? `${message} The disk is full: free some space, and run again.` : message;
}

/** A pipe or a device in a file's place would be read for ever. */
function readPlainFile(file: string): Buffer {
  if (!statSync(file).isFile()) throw new Error('it is not a plain file');
  return readFileSync(file);
}

/** What could be read of a file, and what is wrong with the rest. */
export interface Reading<T> {
  records: T[];
  problems: string[];
}

/** Reads a `.jsonl` file, or a `.json` file as its one record. The lines around a faulty one are kept. */
export function readRecords<T>(file: string, schema: z.ZodType<T>): Reading<T> {
  const reading: Reading<T> = { records: [], problems: [] };
  let text: string;
  try {
    text = new TextDecoder().decode(readPlainFile(file));
  } catch (error) {
    const absent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return { records: [], problems: [absent ? 'is missing' : `cannot be read: ${messageOf(error)}`] };
  }
  const byLine = file.endsWith('.jsonl');
  const lines = byLine ? text.trimEnd().split('\n') : [text];
  for (const [index, line] of lines.entries()) {
    if (byLine && line.trim() === '') continue;
    const where = byLine ? `line ${index + 1} ` : '';
    try {
      const { data, error } = schema.safeParse(JSON.parse(line));
      const [issue] = error?.issues ?? [];
      if (issue) reading.problems.push(`${where}is not a valid record (${issue.path.join('.')}: ${issue.message})`);
      else reading.records.push(data as T);
    } catch {
      reading.problems.push(`${where}${index === lines.length - 1 ? 'is cut off, or ' : ''}is not JSON`);
    }
  }
  return reading;
}

/** The SHA-256 of a file. In text, line ends, blank lines and a byte order mark do not count: copying may change them. */
export function digestOf(file: string, name = file): string {
  const bytes = readPlainFile(file);
  const content = /\.(png|mp4)$/.test(name) ? bytes : new TextDecoder().decode(bytes).replace(/[\r\n]{2,}|\r/g, '\n');
  return createHash('sha256').update(content).digest('hex');
}

/** The files in a folder and below it, as sorted relative paths. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

export function digestsOf(folder: string, names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, digestOf(join(folder, name))]));
}

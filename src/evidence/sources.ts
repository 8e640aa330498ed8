import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { TurnRecord } from '../contract/evidence';
import type { ApiStep } from '../contract/listener';

/** Looks up the line of a test that made a call. */
export class Sources {
  readonly #lines = new Map<string, string[]>();

  describe({ title, location }: ApiStep): TurnRecord['step'] {
    if (!location) return { title };
    const { file, line } = location;
    const lines = this.#lines.getOrInsertComputed(file, () =>
      existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [],
    );
    // A string may be a password in a spelling that redaction does not know.
    const code = lines[line - 1]?.trim().replace(/(['"`])(?:(?!\1)[^\\])*\\.*\1/g, '$1…$1');
    return { title, file: relative('.', file), line, code };
  }
}

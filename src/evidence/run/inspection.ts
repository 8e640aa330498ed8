import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { isAlive, pidSpace } from '../../../native/linux/procfs';
import { ownedProcesses } from '../../contract/evidence';
import { messageOf } from '../../contract/refusal';
import { digestOf, readRecords } from '../records';

/** One reading of a run directory, and what it has found wrong. Paths are from the directory. It changes nothing. */
export class Inspection {
  readonly videos: { name: string; durationMs: number | undefined }[] = [];
  processes = 0;
  readonly #problems = new Set<string>();
  readonly #here = pidSpace();

  constructor(readonly root: string) {}

  get problems(): string[] {
    return [...this.#problems];
  }

  /** `subject` is a file or a case. */
  report(subject: string, problem: string): void {
    this.#problems.add(`${subject}: ${problem}`.replace(/[\s\p{Cc}]+/gu, ' ').trim());
  }

  require(name: string): boolean {
    const present = existsSync(join(this.root, name));
    if (!present) this.report(name, 'is missing');
    return present;
  }

  read<T>(name: string, schema: z.ZodType<T>): T[] {
    const { records, problems } = readRecords(join(this.root, name), schema);
    for (const problem of problems) this.report(name, problem);
    return records;
  }

  compare(folder: string, digests: Record<string, string>): void {
    for (const [file, digest] of Object.entries(digests)) {
      const name = join(folder, file);
      try {
        if (this.require(name) && digestOf(join(this.root, name)) !== digest)
          this.report(name, 'is not the file that this run wrote: it is cut, changed, or from another run');
      } catch (error) {
        this.report(name, `cannot be read: ${messageOf(error)}`);
      }
    }
  }

  /** Looks for the processes itself where it can, and else goes by the verdict of the machine that ran them. */
  checkProcesses(name: string): void {
    for (const { processes, teardown } of this.read(name, ownedProcesses)) {
      this.processes += processes.length;
      if (processes.length === 0) this.report(name, 'records no process, so teardown is not shown');
      if (teardown === 'survivors') this.report(name, 'says that processes were still alive after teardown');
      for (const each of processes) {
        const here = each.boot_id === this.#here.boot_id && each.pid_namespace === this.#here.pid_namespace;
        if (here && isAlive(each)) this.report(name, `process ${each.pid} is still alive`);
      }
    }
  }
}

import type { Progress } from '../../src/contract/progress';
import { descendsFrom } from '../linux/procfs';
import type { Apps } from './apps';

/** WebKit's web processes, known by the names that they take on the bus. */
export class PageProcesses {
  readonly #apps: Apps;
  /** An object of each, once one is known. Only a call to an object waits for the thread that runs the page. */
  readonly #objects = new Map<string, string | undefined>();

  constructor(apps: Apps) {
    this.#apps = apps;
  }

  noteName(name: string, owned: boolean): void {
    if (owned && name.includes('.WebProcess')) this.#objects.set(name, undefined);
    else this.#objects.delete(name);
  }

  /** Waits for an answer from each that works for process `pid`. Gives whether there is any. */
  async reach(pid: number, progress: Progress): Promise<boolean> {
    const reached = Array.from(this.#objects, async ([name, path]) => {
      if (!descendsFrom((await this.#apps.pidOf(name)) ?? 0, pid)) return false;
      const app = this.#apps.named(name);
      if (path && (await app.ask(progress, path, 'Accessible', 'GetRole')) !== undefined) return true;
      const [item] = await app.items(progress);
      if (this.#objects.has(name)) this.#objects.set(name, item?.path);
      return true;
    });
    return (await Promise.all(reached)).includes(true);
  }
}

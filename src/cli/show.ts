import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runFiles } from '../contract/run';
import { openInBrowser } from './browser';

/** Opens a run's viewer. `given` is a run's directory, or the folder that holds such directories. */
export function show(given = 'artifacts'): void {
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(
      `${given} is not a directory. Run tests with deskwright/reporter, or give the path that a run printed after "Evidence:".`,
    );
  const isRun = (folder: string): boolean =>
    [runFiles.viewer, runFiles.results].some((name) => existsSync(join(folder, name)));
  const begun = (folder: string): number =>
    statSync(join(folder, runFiles.version), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const runs = isRun(given)
    ? [given]
    : readdirSync(given)
        .map((name) => join(given, name))
        .filter((folder) => /run-\w+$/.test(folder) && isRun(folder));
  const [latest] = runs.sort((a, b) => begun(b) - begun(a));
  if (!latest) throw new Error(`${given} holds no run. Add deskwright/reporter to the reporters, and run the tests.`);
  const page = resolve(latest, runFiles.viewer);
  if (!existsSync(page))
    throw new Error(`${page} is missing. ${join(latest, runFiles.summary)} may still have the results.`);
  const { href } = pathToFileURL(page);
  console.log(`${openInBrowser(href) ? 'Opening' : 'Open this in a browser:'} ${href}`);
}

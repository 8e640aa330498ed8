import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { treeRecord } from '../../src/contract/evidence';
import { runFiles } from '../../src/contract/run';
import { readRecords } from '../../src/evidence/records';
import { type Case, type EnvironmentNote, type Result, RunDirectory } from '../../src/evidence/run/directory';
import { attemptData, withLocators } from './attempt-data';
import { attemptScript, runScript, scriptOf, viewerFolder } from './data';
import { style } from './style';

/** The modules outside its own folder that the page imports. */
const sharedWithPage = ['data.js', '../../src/contract/geometry.js'];

/** A run's directory with its viewer. That grows with the run, so one that was killed opens too. */
export class ViewedRun extends RunDirectory {
  override declare(cases: Case[]): void {
    super.declare(cases);
    writeFileSync(this.file(runFiles.viewer), page());
    this.#feed(scriptOf('cases', cases));
  }

  override note(environment: EnvironmentNote): void {
    super.note(environment);
    if (environment.status !== 'ready') this.#feed(scriptOf('note', environment));
  }

  override record(result: Result): void {
    super.record(result);
    this.#feed(
      scriptOf('result', { ...result, attempts: result.attempts.map((each) => ({ ...each, manifests: {} })) }),
    );
    const { folder, retry } = result.attempts.at(-1) ?? {};
    if (folder === undefined) return;
    const script = attemptScript(result.case_id, retry!);
    const desktops = attemptData(this.path, folder);
    const trees = new Map<string, string | undefined>();
    for (const desktop of desktops) {
      for (const turn of desktop.turns) {
        const file = turn.tree && join(desktop.folder, turn.tree.file);
        if (file && !trees.has(file))
          trees.set(file, this.#saveTree(file, script.replace(/js$/, `tree-${trees.size + 1}.js`)));
        turn.treeScript = file && trees.get(file);
      }
    }
    writeFileSync(this.file(script), scriptOf('loaded', script, desktops));
  }

  override finish(end: Parameters<RunDirectory['finish']>[0]): ReturnType<RunDirectory['finish']> {
    this.#feed(scriptOf('end', end.errors));
    return super.finish(end);
  }

  #saveTree(file: string, script: string): string | undefined {
    const [tree] = readRecords(this.file(file), treeRecord).records;
    if (tree) writeFileSync(this.file(script), scriptOf('loaded', script, withLocators(tree)));
    return tree && script;
  }

  #feed(line: string): void {
    mkdirSync(this.file(viewerFolder), { recursive: true });
    appendFileSync(this.file(runScript), line);
  }
}

/** The page holds no text of the run: all of that comes as data, and is shown as text. */
function page(): string {
  const sources = [...readdirSync(join(__dirname, 'page')).map((name) => `page/${name}`), ...sharedWithPage].filter(
    (name) => name.endsWith('.js'),
  );
  const modules = sources.map(
    (name) =>
      `${JSON.stringify(basename(name, '.js'))}(exports, require) {\n${readFileSync(join(__dirname, name), 'utf8')}}`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self' file: data: 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>Deskwright</title>
<style>${style}</style>
<body>
<script>
const modules = {${modules.join(',\n')}};
const cache = {};
const load = (path) => {
  const name = path.split('/').pop();
  if (!cache[name]) modules[name]((cache[name] = {}), load);
  return cache[name];
};
load('main');
</script>
</html>
`;
}

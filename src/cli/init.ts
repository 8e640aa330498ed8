import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../contract/package';
import { desktopRequirements, missingOf, sentinelRuntime, videoEncoder } from '../desktop/requirements';

const starter = join(packageRoot, 'fixtures/starter');

/** Adds a configuration, a first test with its app, and a workflow. A file that is there stays as it is. */
export function init(): void {
  const isOurs = (name: string): boolean => readFileSync(name, 'utf8').includes("testDir: 'desktop-tests'");
  const others = readdirSync('.').some((name) => /^playwright\.config\.[cm]?[jt]s$/.test(name) && !isOurs(name));
  const config = others ? 'deskwright.config.ts' : 'playwright.config.ts';
  const command = `npx playwright test${others ? ` --config ${config}` : ''}`;
  const files = {
    [config]: 'playwright.config.ts',
    'desktop-tests/greeter.spec.ts': 'desktop-tests/greeter.spec.ts',
    'desktop-tests/greeter.py': 'desktop-tests/greeter.py',
    '.github/workflows/deskwright.yml': 'workflow.yml',
    '.gitignore': undefined,
  };
  for (const [name, source] of Object.entries(files)) {
    const content = source
      ? readFileSync(join(starter, source), 'utf8').replace('npx playwright test', command)
      : 'node_modules/\nartifacts/\ntest-results/\n';
    mkdirSync(dirname(name), { recursive: true });
    const kept = existsSync(name);
    if (!kept) writeFileSync(name, content, { flag: 'wx' });
    console.log(
      kept ? `Kept   ${name}${source ? '' : ' (have it ignore artifacts/ and test-results/)'}` : `Added  ${name}`,
    );
  }
  const lacking = missingOf([...desktopRequirements, sentinelRuntime, videoEncoder]).length > 0;
  console.log(
    ['\nNext:', ...(lacking ? ['npx deskwright install-deps'] : []), command, 'npx deskwright show'].join('\n  '),
  );
}

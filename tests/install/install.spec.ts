import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import manifest from '../../package.json';
import { directoryIn } from '../evidence/support';
import { checkout, InnerProject, test as base } from '../support/inner-run';
import { calculate, connectMcp } from '../server/support';
import * as user from './user-files';

async function succeed(project, command, args, options) {
  const { code, output } = await project.exec(command, args, options);
  expect(code, `${command} ${args.join(' ')}\n${output}`).toBe(0);
  return output;
}

const test = base.extend({
  /** The working tree as a new repository, and its tarball. Packing the checkout itself would rebuild it under other tests. */
  release: [
    async ({}, use) => {
      const copy = new InnerProject();
      const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
      for (const name of execFileSync('git', listing, { cwd: checkout, encoding: 'utf8' }).split('\0')) {
        if (name && existsSync(join(checkout, name))) cpSync(join(checkout, name), copy.path(name));
      }
      const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
      for (const args of [['init'], ['add', '--all'], [...author, 'commit', '-m', 'Copy']])
        await succeed(copy, 'git', args);
      symlinkSync(join(checkout, 'node_modules'), copy.path('node_modules'));
      await succeed(copy, 'npm', ['pack']);
      await use({ tarball: copy.path(`deskwright-${manifest.version}.tgz`), url: `git+file://${copy.dir}` });
      await copy.dispose();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
});

const asInCheckout = (name) => `${name}@${require(`${name}/package.json`).version}`;

async function install(project, source, { type = 'commonjs', packages = [asInCheckout('@playwright/test')] } = {}) {
  project.write({
    'package.json': JSON.stringify({ name: 'user-project', private: true, type }),
    'playwright.config.ts': user.config,
    'note.spec.ts': user.journey,
  });
  await succeed(project, 'npm', ['install', '--save-dev', '--no-audit', '--prefer-offline', source, ...packages]);
}

const npx = (project, ...args) => succeed(project, 'npx', ['--no', '--', ...args]);

test.describe('an installed package', { tag: '@full' }, () => {
  test.describe.configure({ timeout: 240_000 });

  for (const type of ['commonjs', 'module']) {
    test(`passes a journey and strict tsc in a ${type} project`, async ({ project, release }) => {
      const packages = ['@playwright/test', 'typescript', '@types/node'].map(asInCheckout);
      await install(project, release.tarball, { type, packages });
      expect(await npx(project, 'playwright', 'test')).toMatch(new RegExp(`ran as ${type}.*1 passed`, 's'));

      project.write({ 'types.ts': user.types, 'tsconfig.json': user.tsconfig });
      await npx(project, 'tsc');
    });
  }

  test('brings its command, and works with the oldest Playwright that it allows', async ({ project, release }) => {
    const [oldest] = manifest.peerDependencies['@playwright/test'].match(/[\d.]+/);
    await install(project, release.tarball, { packages: [`@playwright/test@${oldest}`] });
    expect(await npx(project, 'playwright', 'test')).toContain('1 passed');
    expect(await npx(project, 'deskwright', '--version')).toBe(`${manifest.version}\n`);
    expect(await npx(project, 'deskwright', 'doctor')).toContain('can run private desktops');
    expect(readdirSync(project.path('node_modules/deskwright'))).not.toContain('tests');
  });

  test('verifies, and reports and checks a run, with no checkout and no Electron', async ({ project, release }) => {
    await install(project, release.tarball);
    const env = { XDG_CACHE_HOME: project.path('empty') };
    const verified = await succeed(project, 'npx', ['--no', '--', 'deskwright', 'verify'], { env });
    expect(verified).toMatch(/Electron's cells are left out.*The evidence is whole: 6 passed/s);
    const run = directoryIn(await npx(project, 'playwright', 'test', '--reporter=deskwright/reporter'));
    expect(await npx(project, 'deskwright', 'check', run)).toContain('1 videos decode');
  });

  test('lets the official MCP client drive a real app', async ({ project, release }) => {
    await install(project, release.tarball);
    const { client, call } = await connectMcp({
      command: 'npx',
      args: ['--no', 'deskwright', 'mcp'],
      cwd: project.dir,
    });
    await calculate(call).finally(() => client.close());
  });

  test('passes a journey when it comes from a git URL', async ({ project, release }) => {
    await install(project, release.url);
    expect(await npx(project, 'playwright', 'test')).toContain('1 passed');
  });

  test.describe('as an ordinary user', () => {
    const nobody = 65534;
    const isRoot = process.getuid() === 0;
    const asUser = isRoot ? ['setpriv', `--reuid=${nobody}`, `--regid=${nobody}`, '--clear-groups'] : ['env'];

    async function runAsUser(project, spec) {
      // Root's Node may be in a folder that nobody else can enter.
      cpSync(process.execPath, project.path('node'), { dereference: true });
      if (isRoot) await succeed(project, 'chown', ['-R', `${nobody}:${nobody}`, '.']);
      const command = [...asUser.slice(1), './node', 'node_modules/@playwright/test/cli.js', 'test', spec];
      return succeed(project, asUser[0], command, { env: { HOME: project.dir, TMPDIR: project.dir } });
    }

    test('passes a journey', async ({ project, release }) => {
      await install(project, release.tarball);
      expect(await runAsUser(project, 'note')).toContain(`and user ${isRoot ? nobody : process.getuid()}\n`);
      expect(readdirSync(project.dir).filter((name) => name.startsWith('deskwright'))).toEqual([]);
    });

    test('drives Chromium with its sandbox on', async ({ project, release }) => {
      const namespaces = spawnSync(asUser[0], [
        ...asUser.slice(1),
        'unshare',
        '--map-root-user',
        '--pid',
        '--net',
        'true',
      ]);
      test.skip(namespaces.status !== 0, 'This kernel denies an ordinary user the namespaces that the sandbox needs.');
      await install(project, release.tarball);
      project.write({ 'sandbox.spec.ts': user.sandboxJourney });
      expect(await runAsUser(project, 'sandbox')).toContain('1 passed');
    });
  });
});

import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { test as base } from 'deskwright';
import { specsOf } from '../../scripts/tally.js';

export const checkout = join(__dirname, '../..');
export const cli = join(checkout, 'dist/src/cli/main.js');

/** What the outer run has set for its own workers, or npm for its script. */
const ofOuterRun =
  /^(PW_|PWTEST_|PLAYWRIGHT_|TEST_(WORKER|PARALLEL)_INDEX$|DESKWRIGHT_|FORCE_COLOR$|CI$|npm_(?!config_))/;

/** A user's project in a temporary folder. */
export class InnerProject {
  // Not under TMPDIR, which may be one that an ordinary user cannot enter.
  dir = mkdtempSync('/tmp/inner-');
  #running = [];

  path(name) {
    return join(this.dir, name);
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  /** Takes `{ 'relative/name': text }`. */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  /** Lets the project import this checkout and its Playwright. */
  link() {
    mkdirSync(this.path('node_modules'));
    symlinkSync(checkout, this.path('node_modules/deskwright'));
    symlinkSync(join(checkout, 'node_modules/@playwright'), this.path('node_modules/@playwright'));
  }

  /** Starts a program in the project, in a process group of its own. `done` gives `{ code, signal, stdout, output }`. */
  spawn(command, args, { env = {}, cwd = this.dir } = {}) {
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ofOuterRun.test(name)));
    const stdio = ['ignore', 'pipe', 'pipe'];
    const child = spawn(command, args, { cwd, env: { ...inherited, ...env }, stdio, detached: true });
    const text = { stdout: '', output: '' };
    child.stdout.setEncoding('utf8').on('data', (chunk) => (text.stdout += chunk));
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (chunk) => (text.output += chunk));
    const done = new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => {
        resolve({ code, signal, stdout: text.stdout, output: stripVTControlCharacters(text.output) });
      });
    });
    this.#running.push({ child, done });
    return { pid: child.pid, done, output: () => text.output };
  }

  exec(command, args, options) {
    return this.spawn(command, args, options).done;
  }

  /** Runs the `deskwright` command. */
  deskwright(args, options) {
    return this.exec(process.execPath, [cli, ...args], options);
  }

  /**
   * Writes `files`, with a configuration made of `config` unless they hold one, and starts `playwright test`.
   * A string stands for the body of one spec file that has imported `test` and `expect`.
   */
  start(files, { config = {}, args = [], env = {} } = {}) {
    const settings = { workers: 1, build: { external: ['**/dist/**'] }, ...config };
    const reporter = [...(config.reporter ?? [['list']]), ['json', { outputFile: this.path('report.json') }]];
    this.write({
      'playwright.config.ts': `import { defineConfig } from 'deskwright';
export default defineConfig(${JSON.stringify({ ...settings, reporter })});`,
      ...(typeof files === 'string'
        ? { 'inner.spec.ts': `import { expect, test } from 'deskwright';\n${files}` }
        : files),
    });
    return this.spawn(process.execPath, [require.resolve('@playwright/test/cli'), 'test', ...args], { env });
  }

  /** The same, to its end. Adds `tests`: each attempt's `{ title, status, error, attachments, steps, … }`. */
  async run(files, options) {
    rmSync(this.path('report.json'), { force: true });
    const result = await this.start(files, options).done;
    const report = () => JSON.parse(this.read('report.json'));
    return {
      ...result,
      get tests() {
        return attemptsOf(report());
      },
    };
  }

  async dispose() {
    for (const { child } of this.#running) {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    }
    await Promise.allSettled(this.#running.map(({ done }) => done));
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

function attemptsOf(report) {
  return specsOf(report).flatMap(({ title, tests }) =>
    tests.flatMap(({ results }) =>
      results.map((result) => {
        const error = stripVTControlCharacters(result.errors.map(({ message }) => message).join('\n'));
        return { ...result, title, error };
      }),
    ),
  );
}

/** `test`, with `project` (an empty folder) and `inner` (the same, able to import this checkout). */
export const test = base.extend({
  project: async ({}, use) => {
    const project = new InnerProject();
    await use(project);
    await project.dispose();
  },
  inner: async ({ project }, use) => {
    project.link();
    await use(project);
  },
});

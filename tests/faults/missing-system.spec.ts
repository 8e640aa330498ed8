import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { expect } from 'deskwright';
import { doctorReport } from '#src/desktop/doctor';
import { allRequirements, findProgram } from '#src/desktop/requirements';
import { checkout, test } from '../support/inner-run';
import { pathWithOnly, processesWith } from './support';

const programs = allRequirements.map(({ name }) => name).filter((name) => findProgram(name));
const needsDesktop = `test('starts', async ({ desktop }) => {});`;

/** An environment whose PATH lacks these programs, and has these scripts. */
function machine(project, lacks, scripts = {}) {
  const PATH = pathWithOnly(
    project.path('bin'),
    programs.filter((name) => !lacks.includes(name) && !scripts[name]),
  );
  for (const [name, script] of Object.entries(scripts)) {
    project.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(project.path(`bin/${name}`), 0o755);
  }
  return { PATH };
}

/** An environment in which the loader finds an empty file for a library, and so cannot load it. */
function withoutLibrary(project, library) {
  project.write({ [`lib/${library}`]: '' });
  return { LD_LIBRARY_PATH: project.path('lib') };
}

function preloading(project, code) {
  project.write({ 'preload.js': code });
  return { NODE_OPTIONS: `--require ${project.path('preload.js')}` };
}

const asUser = (project, uid) => preloading(project, `process.getuid = () => ${uid};`);
// A Mac would have its own build of koffi, so this machine's is loaded first.
const onMac = (project) =>
  preloading(
    project,
    `require(${JSON.stringify(require.resolve('koffi'))}); Object.defineProperty(process, 'platform', { value: 'darwin' });`,
  );

test('a test names each missing program and library, with its package and the remedy', async ({ inner }) => {
  const env = { ...machine(inner, ['Xvfb']), ...withoutLibrary(inner, 'libxcb-xtest.so.0') };
  const { tests } = await inner.run(needsDesktop, { env });
  expect(tests[0].error).toMatch(/Xvfb \(package xvfb\).*\(package libxcb-xtest0\).*npx deskwright install-deps/);
});

test('a part of the desktop that dies at its start is named, with its output', async ({ inner }) => {
  const env = { ...machine(inner, [], { openbox: 'echo no theme >&2; exit 7' }), TMPDIR: inner.dir };
  const { tests } = await inner.run(needsDesktop, { env });
  expect(tests[0].error).toMatch(/openbox exited with code 7.*no theme/s);
  expect(readdirSync(inner.dir).filter((name) => name.startsWith('deskwright'))).toEqual([]);
  expect(processesWith(`${inner.dir}/deskwright`)).toEqual([]);
});

test.describe('doctor', () => {
  test('passes on this machine, and writes nothing', async ({ project }) => {
    const env = { HOME: project.dir, TMPDIR: project.dir, XDG_CACHE_HOME: project.dir };
    const { code, stdout } = await project.deskwright(['doctor', '--json'], { env });
    expect(doctorReport.parse(JSON.parse(stdout))).toMatchObject({ ok: true, missing_packages: [] });
    expect(code).toBe(0);
    expect(readdirSync(project.dir)).toEqual([]);
  });

  test('runs without libxcb, and names what is missing', async ({ project }) => {
    const env = { ...machine(project, ['openbox']), ...withoutLibrary(project, 'libxcb.so.1') };
    const { code, output } = await project.deskwright(['doctor'], { env });
    expect(output).toMatch(
      /MISSING openbox \(package openbox\).*MISSING libxcb.so.1 \(package libxcb1\).*install-deps/s,
    );
    expect(code).toBe(1);
  });

  test('passes when only something optional is missing', async ({ project }) => {
    const { code, stdout } = await project.deskwright(['doctor', '--json'], { env: machine(project, ['picom']) });
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, missing_packages: ['picom'] });
    expect(code).toBe(0);
  });

  test('fails for a TMPDIR that is not there', async ({ project }) => {
    const { code, output } = await project.deskwright(['doctor'], { env: { TMPDIR: project.path('gone') } });
    expect(output).toMatch(/MISSING a writable temporary folder.*Set TMPDIR/);
    expect(code).toBe(1);
  });
});

test('another platform is refused in plain words', async ({ project }) => {
  for (const command of ['doctor', 'install-deps']) {
    const { code, output } = await project.deskwright([command], { env: onMac(project) });
    expect(output).toContain('runs on Linux only, and this is darwin');
    expect(code).toBe(1);
  }
});

test('an older Node is refused in plain words', async ({ inner }) => {
  const env = preloading(inner, `Object.defineProperty(process.versions, 'node', { value: '24.1.0' });`);
  const { output } = await inner.run(needsDesktop, { env });
  expect(output).toContain('needs Node 26 or later, and this is 24.1.0');
});

test('importing the package loads no system library', async ({ project }) => {
  const script = `
    const koffi = require('koffi');
    koffi.load = (name) => { throw new Error('loaded ' + name); };
    require('deskwright');
    try { require('#native/x11/libraries').load('libc.so.6'); } catch (error) { console.log('then', error.message); }`;
  const { output } = await project.exec(process.execPath, ['-e', script], { cwd: checkout });
  expect(output).toBe('then loaded libc.so.6\n');
});

test.describe('install-deps', () => {
  const sudo = 'echo sudo >> calls; exec "$@"';
  const apt = (install) => `echo "$@" >> calls; [ "$1" = update ] || { ${install}; }`;
  const providesOpenbox = apt('/bin/ln -s /bin/true bin/openbox');

  async function install(project, { uid = 0, scripts, lacks = ['openbox'], args = [] }) {
    const env = { ...machine(project, lacks, scripts), ...asUser(project, uid) };
    const result = await project.deskwright(['install-deps', ...args], { env });
    return { ...result, calls: existsSync(project.path('calls')) ? project.read('calls') : '' };
  }

  test('installs only what is missing, and says so', async ({ project }) => {
    const { code, output, calls } = await install(project, { scripts: { 'apt-get': providesOpenbox, sudo } });
    expect(output).toContain('Installing system packages: openbox\n');
    expect(calls).toMatch(/^update\ninstall --yes .*=\d+ openbox\n$/);
    expect(code).toBe(0);
  });

  test('goes through sudo when not root', async ({ project }) => {
    const { code, calls } = await install(project, { uid: 1000, scripts: { 'apt-get': providesOpenbox, sudo } });
    expect(calls).toMatch(/^sudo\nupdate\nsudo\ninstall /);
    expect(code).toBe(0);
  });

  for (const [when, options, says] of [
    ['nothing is missing', { lacks: [] }, 'is installed'],
    ['told --dry-run', { args: ['--dry-run'] }, 'Would install system packages: openbox'],
  ]) {
    test(`runs nothing when ${when}`, async ({ project }) => {
      const result = await install(project, { ...options, scripts: { 'apt-get': providesOpenbox } });
      expect(result).toMatchObject({ code: 0, calls: '', output: expect.stringContaining(says) });
    });
  }

  for (const [when, options, says] of [
    ['there is no apt', { scripts: { sudo } }, /no apt-get.*: openbox/],
    ['there is no sudo', { uid: 1000, scripts: { 'apt-get': providesOpenbox } }, /no sudo.*: openbox/],
    ['apt fails', { scripts: { 'apt-get': apt('exit 100') } }, /exited with code 100.*: openbox/],
    ['apt only claims success', { scripts: { 'apt-get': apt('true') } }, /lacks openbox/],
  ]) {
    test(`fails, naming the packages, when ${when}`, async ({ project }) => {
      expect(await install(project, options)).toMatchObject({ code: 1, output: expect.stringMatching(says) });
    });
  }
});

// Installs what a command of this repository lacks, and builds. It runs before any npm package is there.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { isPackagedHere, isUbuntu, provideChromiumOnUbuntu } = require('./ubuntu.js');
const { run, runTool } = require('./run.js');

const COMMANDS = ['start', 'test', 'full', 'bench'];

function listedPackages(command) {
  const lines = fs.readFileSync(path.join(__dirname, 'packages.txt'), 'utf8').split('\n');
  return lines.flatMap((line) => {
    const [needer, ...packages] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (needer && !COMMANDS.includes(needer)) {
      throw new Error(`scripts/packages.txt: a line starts with "${needer}", not with one of ${COMMANDS.join(', ')}.`);
    }
    return COMMANDS.indexOf(needer) <= COMMANDS.indexOf(command) ? packages : [];
  });
}

function notInstalled(packages) {
  const format = '--showformat=${db:Status-Status} ${Package}\n';
  const { error, stdout } = spawnSync('dpkg-query', ['--show', format, ...packages], { encoding: 'utf8' });
  if (!error) return packages.filter((name) => !stdout.split('\n').includes(`installed ${name}`));
  console.log(`This is not Debian or Ubuntu. See to it that it has the equivalents of: ${packages.join(' ')}`);
  return [];
}

function installNpmPackages() {
  if (run('npm', ['ls', '--include=dev'], { stdio: 'ignore' })) return;
  console.log('Installing the npm packages of package-lock.json');
  if (!run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'])) throw new Error('npm ci failed.');
}

function installSystemPackages(command) {
  const { installPackages } = require('../dist/src/desktop/apt.js');
  const { allRequirements, assertPlatform, missingOf, packagesOf } = require('../dist/src/desktop/requirements.js');
  assertPlatform();
  const listed = listedPackages(command).filter(isPackagedHere);
  const missing = new Set([...packagesOf(missingOf(allRequirements)), ...notInstalled(listed)]);
  if (missing.size > 0) installPackages([...missing]);
}

function provideElectron() {
  if (run(process.execPath, ['fixtures/electron/install.js'], { stdio: ['ignore', 'ignore', 'inherit'] })) return;
  console.error('Going on without Electron. The tests that need it will fail.');
}

/** Ends the process if something cannot be installed or built. */
function setUp(command) {
  try {
    installNpmPackages();
    console.log('> types and build');
    if (!runTool('tsc', [])) throw new Error('tsc found errors.');
    installSystemPackages(command);
    if (isUbuntu()) provideChromiumOnUbuntu();
    if (command === 'test' || command === 'full') provideElectron();
  } catch (error) {
    console.error(`Set-up failed: ${error.message}`);
    console.log('0 passed, 1 failed');
    process.exit(1);
  }
}

module.exports = { setUp };

if (require.main === module) setUp(process.argv[2] ?? 'full');

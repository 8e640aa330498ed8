// The checks that run no test. Types are checked by the build.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { layerViolations } = require('./layers.js');
const { root, run, runTool } = require('./run.js');

const pythonFiles = fs
  .readdirSync(path.join(root, 'fixtures'), { recursive: true })
  .filter((name) => name.endsWith('.py'))
  .map((name) => `fixtures/${name}`);

const CHECKS = {
  format: () => runTool('oxfmt', ['--check']),
  'lint of the source': () => runTool('oxlint', ['--deny-warnings', '--type-aware', '--ignore-pattern=tests']),
  // Tests carry no type annotations, so the rules that need types would only guess.
  'lint of the tests': () => runTool('oxlint', ['--deny-warnings', 'tests']),
  // One that is forgotten makes a check that cannot fail.
  'awaits of the tests': () =>
    runTool('oxlint', ['--type-aware', '--allow=all', '--deny=typescript/no-floating-promises', 'tests']),
  layers() {
    const violations = layerViolations(root);
    for (const violation of violations) console.error(violation);
    return violations.length === 0;
  },
  'lint of the Python fixtures': () => run('/usr/bin/python3', ['-m', 'pyflakes', ...pythonFiles]),
  'types of the Python fixtures': () =>
    run('/usr/bin/python3', ['-m', 'mypy', '--config-file=fixtures/mypy.ini', ...pythonFiles]),
};

/** Runs every check, and gives the names of those that failed. */
function lint() {
  return Object.keys(CHECKS).filter((name) => {
    console.log(`> ${name}`);
    return !CHECKS[name]();
  });
}

module.exports = { lint };

if (require.main === module) process.exitCode = lint().length > 0 ? 1 : 0;

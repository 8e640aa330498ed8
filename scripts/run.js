'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');

const root = path.join(__dirname, '..');

/** Runs a program at the root of the checkout, with its output shown, and gives whether it succeeded. */
function run(command, args, options) {
  const { error, status, signal } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  // Ctrl+C ends the whole command, not only its current step.
  if (signal === 'SIGINT') process.kill(process.pid, signal);
  return status === 0;
}

/** The same for a program of one of our npm packages. */
function runTool(name, args, options) {
  return run(path.join(root, 'node_modules', '.bin', name), args, options);
}

module.exports = { root, run, runTool };

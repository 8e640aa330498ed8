// `npm run soak -- [COUNT]`: many short tests on every toolkit, with more workers than cores and the processor loaded.
// It fails if a test does, if a worker grows or is too large, or if a process or a file is left.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const { setUp } = require('./set-up.js');
const { runTests, specsOf } = require('./tally.js');

const [mostMegabytes, mostMoreMegabytes, mostMoreFiles] = [300, 20, 4];
/** Over fewer tests, the garbage collector's rhythm looks like growth. */
const leastToJudge = 400;
const [count = '2000', ...args] = process.argv.slice(2);

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const displays = () => (fs.existsSync('/tmp/.X11-unix') ? fs.readdirSync('/tmp/.X11-unix') : []);

function processesIn(folder) {
  const isIn = (pid) => {
    try {
      return Number(pid) !== process.pid && fs.readFileSync(`/proc/${pid}/environ`, 'latin1').includes(folder);
    } catch {
      return false;
    }
  };
  return fs.readdirSync('/proc').filter(Number).filter(isIn);
}

/** Compares the second quarter of each worker's tests, when it is warm, with the last. */
function growthIn(report) {
  const workers = [];
  for (const { workerIndex, annotations } of specsOf(report).flatMap(({ tests }) => tests[0].results)) {
    const held = annotations.find(({ type }) => type === 'worker');
    if (held) (workers[workerIndex] ??= []).push(JSON.parse(held.description));
  }
  return workers.flatMap((samples, index) => {
    const quarter = samples.length >> 2;
    const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)].map((part) =>
      ['megabytes', 'files'].map((key) => Math.round(median(part.map((sample) => sample[key])))),
    );
    const peak = Math.round(Math.max(...samples.map(({ megabytes }) => megabytes)));
    const line = `Worker ${index}, ${samples.length} tests: ${early[0]} to ${late[0]} MB, at most ${peak}; ${early[1]} to ${late[1]} open files`;
    console.log(line);
    const grew = late[0] - early[0] > mostMoreMegabytes || late[1] - early[1] > mostMoreFiles;
    return peak > mostMegabytes || (grew && samples.length >= leastToJudge) ? line : [];
  });
}

setUp('full');
const [folder, earlier] = [fs.mkdtempSync(path.join(os.tmpdir(), 'soak-')), displays()];
Object.assign(process.env, { SOAK_TESTS: count, TMPDIR: folder });
new Worker('for (;;);', { eval: true }).unref();
const { failed, text } = runTests(['--config', 'tests/soak', ...args], (report) => [
  ...growthIn(report),
  ...processesIn(folder).map((pid) => `process ${pid} is left`),
  ...[
    ...fs.readdirSync(folder).filter((name) => !/^(playwright-transform|node-compile)-cache/.test(name)),
    ...displays().filter((name) => !earlier.includes(name)),
  ].map((name) => `${name} is left`),
]);
console.log(text);
fs.rmSync(folder, { recursive: true });
process.exitCode = failed > 0 ? 1 : 0;

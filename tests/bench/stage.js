// A desktop with one app on it, and the peers that are to drive that app.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { setTimeout: delay } = require('node:timers/promises');
const { fixtureApps } = require('#src/runner/cells/fixture-apps');
const { testOptions } = require('#src/runner/options');
const { Rig } = require('#src/runner/rig');
const { staysOffline } = require('#src/server/drivers/cua-driver');

const DEADLINE_MS = 150_000;
const fixtures = path.join(__dirname, '../../fixtures');
const peerFile = (name) => path.join(__dirname, 'peers', name);

const APPS = {
  factory: ['gtk3-widget-factory'],
  buttons: ['/usr/bin/python3', `${fixtures}/gtk3/app.py`, '--buttons=100'],
  table: [process.execPath, `${fixtures}/chromium/main.js`, '--rows=1000'],
  geany: ['geany'],
  mousepad: ['mousepad'],
  featherpad: ['featherpad'],
};

const PEERS = {
  xa11y: [process.execPath, peerFile('xa11y.js')],
  'cua-driver': [process.execPath, peerFile('cua-driver.mjs')],
  dogtail: ['/usr/bin/python3', peerFile('dogtail_peer.py')],
};

/** A peer is a process that stays up, and answers each JSON line of its input with one on descriptor 3. */
function startPeer([command, ...args], target, env, closing) {
  const child = spawn(command, [...args, JSON.stringify(target)], {
    env: { ...env, ...staysOffline },
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'exit');
  closing.add(() => child.kill('SIGKILL') && closed);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr = `${stderr}${chunk}`.slice(-500)));
  // A peer that has died is reported by its missing answer.
  child.stdin.on('error', () => {});
  const lines = createInterface(child.stdio[3])[Symbol.asyncIterator]();
  return async (action, argument) => {
    child.stdin.write(`${JSON.stringify({ action, argument })}\n`);
    const deadline = setTimeout(() => child.kill('SIGKILL'), DEADLINE_MS);
    const { value } = await lines.next().finally(() => clearTimeout(deadline));
    const answer = value ? JSON.parse(value) : { error: `gave no answer. ${stderr}` };
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
}

/** Looks every millisecond, which is the same for every contender. */
async function until(what, holds, withinMs = 20_000) {
  const deadline = performance.now() + withinMs;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`${what} never came`);
    await delay(1);
  }
}

async function startRig(closing, options = {}) {
  const rig = await Rig.start(testOptions.parse({ actionTimeout: 60_000, ...options }));
  closing.add(() => rig.stop());
  return rig;
}

/** `name` is that of an app, or a command. `peer(name)` gives the function that asks one peer, and `peersDoing(work)` a contender `work(ask)` for each. */
async function stage(name, closing, options = {}, moreArgs = []) {
  const rig = await startRig(closing, options);
  const { desktop } = rig;
  const [command, ...args] = Array.isArray(name) ? name : (APPS[name] ?? fixtureApps[name].command());
  const app = await desktop.launch(command, { args: [...args, ...moreArgs] });
  if (args.some((word) => word.startsWith(fixtures)))
    await until('the journal\'s "ready"', () => app.journal.state().ready, DEADLINE_MS);
  const [{ pid, window_id }] = (await desktop.driver.list_windows({})).windows;
  const target = { pid, window_id, bounds: await app.window().bounds() };
  const started = {};
  const peer = (which) => (started[which] ??= startPeer(PEERS[which], target, desktop.env, closing));
  const peersDoing = (work) => Object.fromEntries(Object.keys(PEERS).map((which) => [which, () => work(peer(which))]));
  return { rig, desktop, app, pid, target, peer, peersDoing };
}

module.exports = { APPS, stage, startRig, until };

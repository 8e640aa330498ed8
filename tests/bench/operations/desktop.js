'use strict';

const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { setTimeout: delay } = require('node:timers/promises');
const { promisify } = require('node:util');
const { startDesktop } = require('#src/desktop/index');
const { openboxConfiguration } = require('#src/desktop/openbox');
const { Spares } = require('#src/desktop/spares');
const { faster } = require('../goals.js');

const spares = new Spares();

/** Runs a program that prints one line when its desktop is ready, and stops it when its input ends. */
async function announced(command, args, env) {
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const { value } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!value) throw new Error(`${command} ended before it was ready`);
  return { ...JSON.parse(value), stop: () => child.stdin.end() && exited };
}

/** Openbox runs its start-up command once it manages the screen. */
function xvfbRun(folder) {
  const session = `openbox --sm-disable --config-file "$HOME/rc.xml" --startup "sh $HOME/ready" & read _; kill $!; wait`;
  const args = [
    '--auto-servernum',
    '--server-args=-screen 0 1280x800x24',
    'dbus-run-session',
    '--',
    'sh',
    '-c',
    session,
  ];
  return announced('xvfb-run', args, { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8' });
}

const ready = `printf '{"env":{"DISPLAY":"%s","XAUTHORITY":"%s","DBUS_SESSION_BUS_ADDRESS":"%s"}}\\n' "$DISPLAY" "$XAUTHORITY" "$DBUS_SESSION_BUS_ADDRESS"`;

const firstInProcess = `
  const { startDesktop } = require(${JSON.stringify(require.resolve('#src/desktop/index'))});
  const started = performance.now();
  startDesktop().then((host) => {
    console.log(JSON.stringify({ ms: performance.now() - started, env: host.env }));
    process.stdin.resume().on('end', () => host.stop());
  });`;

async function check(desktop) {
  const env = { ...desktop.env, PATH: process.env.PATH };
  const output = async (command, ...args) => (await promisify(execFile)(command, args, { env })).stdout;
  try {
    return {
      size: /dimensions: +(\S+)/.exec(await output('xdpyinfo'))[1],
      managed: (await output('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')).includes('window id'),
      bus: (
        await output('dbus-send', '--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetId')
      ).includes('string'),
    };
  } finally {
    await desktop.stop();
  }
}

const desktopReady = (id, title, target, start) => ({
  id,
  title,
  rounds: 20,
  goal: faster(target),
  setUp(closing) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
    closing.add(() => fs.rmSync(folder, { recursive: true }));
    fs.writeFileSync(path.join(folder, 'rc.xml'), openboxConfiguration);
    fs.writeFileSync(path.join(folder, 'ready'), ready);
    closing.add(() => spares.close());
    return {
      // A short test's worth of time, in which a spare desktop starts. It would otherwise slow the peer.
      before: () => delay(id === 'desktop-suite' ? 300 : 0),
      contenders: { Deskwright: start, 'xvfb-run': () => xvfbRun(folder) },
      check,
      expected: { size: '1280x800', managed: true, bus: true },
    };
  },
});

module.exports = [
  desktopReady('desktop-suite', "A test's wait for its desktop, in a running suite", 3, () => spares.take({})),
  desktopReady('desktop-warm', "Desktop ready: a test whose options differ from the last one's", 1, () =>
    startDesktop(),
  ),
  desktopReady('desktop-cold', "Desktop ready: a worker's first test", 1, () =>
    announced(process.execPath, ['-e', firstInProcess]),
  ),
];

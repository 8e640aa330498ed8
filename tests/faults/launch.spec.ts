import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'deskwright';
import { startDesktop } from '#src/desktop/index';
import { isRunning, newMark, processesWith, remainsOf, stubbornApp, tkApp } from './support';

// Far less than the 30 s for which a launch waits for a window.
const atOnceMs = 5000;

async function failureOf(launching) {
  const started = performance.now();
  const error = await launching.then(
    () => new Error('It was launched.'),
    (reason) => reason,
  );
  expect(performance.now() - started).toBeLessThan(atOnceMs);
  return error.message;
}

test('a program that cannot be run fails at once, with the cause', async ({ desktop }) => {
  const script = `${desktop.home}/script`;
  expect(await failureOf(desktop.launch('no-such-program'))).toMatch(/no-such-program.*not found on the PATH/);
  expect(await failureOf(desktop.launch('mousepad --version'))).toContain('Arguments go in "args"');
  expect(await failureOf(desktop.launch(script))).toContain(`${script} was not found`);
  writeFileSync(script, '#!/no/such/shell\n');
  expect(await failureOf(desktop.launch(script))).toContain('not an executable file');
  writeFileSync(`${script}2`, '#!/no/such/shell\n', { mode: 0o755 });
  expect(await failureOf(desktop.launch(`${script}2`))).toContain('check its #! line');
  expect(await failureOf(desktop.launch('true', { cwd: script }))).toContain('not a folder');
});

test('a program that ends before it shows a window fails at once, with its status and output', async ({ desktop }) => {
  const sh = (script, ...args) => failureOf(desktop.launch('sh', { args: ['-c', script, ...args] }));
  expect(await sh('echo starting; echo no licence >&2; exit 3')).toMatch(/code 3.*starting.*no licence/s);
  expect(await sh('kill -KILL $$')).toContain('SIGKILL');
  expect(await sh('exit 0')).toContain('code 0 before it showed a window');

  const mark = newMark();
  expect(await sh('sh -c "sleep 100; :" "$0" & exit 3', mark)).toContain('code 3');
  expect(processesWith(mark)).toEqual([]);
});

const detachers = {
  'in the background': '"$@" &',
  'through setsid': 'setsid --fork "$@"',
  'with a new environment and no output':
    'setsid --fork env -i DISPLAY=$DISPLAY XAUTHORITY=$XAUTHORITY DESKWRIGHT_JOURNAL=$DESKWRIGHT_JOURNAL "$@" >/dev/null 2>&1',
};

for (const [how, script] of Object.entries(detachers)) {
  test(`an app that a script starts ${how} belongs to the launch`, async ({ desktop }) => {
    const app = await desktop.launch('sh', { args: ['-c', script, 'launcher', ...tkApp] });
    await expect(app.journal).toHaveState({ ready: true, pid: app.pid });
    await expect(app.window()).toHaveTitle('Deskwright Tk fixture');
    await app.close();
    expect(isRunning(app.pid)).toBe(false);
    expect(await desktop.windows()).toEqual([]);
  });
}

test('the second launch of a single-instance app reports the hand-over', async ({ desktop }) => {
  const first = await desktop.launch('mousepad');
  expect(await failureOf(desktop.launch('mousepad'))).toContain(`handed over to pid ${first.pid}`);
  expect(isRunning(first.pid)).toBe(true);
});

test('close() ends children that ignore SIGTERM, and no other launch', async ({ desktop }) => {
  const mark = newMark();
  const other = await desktop.launch(tkApp[0], { args: tkApp.slice(1) });
  const app = await desktop.launch('sh', { args: stubbornApp(mark) });
  expect(processesWith(mark).length).toBeGreaterThanOrEqual(2);
  await app.close();
  expect(processesWith(mark)).toEqual([]);
  expect(isRunning(other.pid)).toBe(true);
});

test('teardown is bounded, whatever the apps have left', async () => {
  const mark = newMark();
  const host = await startDesktop();
  try {
    await host.launcher.launch({ command: 'sh', args: stubbornApp(mark), env: {} });
    const stopped = await host.launcher.launch({ command: 'sleep', args: ['100'], env: {} });
    process.kill(stopped.pid, 'SIGSTOP');
    await expect.poll(async () => (await host.backend.windows.list()).length).toBeGreaterThan(0);
    mkdirSync(`${host.home}/locked/inside`, { recursive: true });
    mkdirSync(`${host.home}/locked/inside/closed`, { mode: 0 });
  } finally {
    const started = performance.now();
    await host.stop();
    expect(performance.now() - started).toBeLessThan(atOnceMs);
  }
  const pids = host.processes.map(({ pid }) => pid);
  expect([...remainsOf(host.env, pids), ...processesWith(mark)]).toEqual([]);
});

test.describe.serial('a test that ends with unsaved text', () => {
  let ended;

  test('passes', async ({ desktop }) => {
    const editor = await desktop.launch('mousepad');
    await editor.keyboard.type('draft');
    await expect(editor.window()).toHaveTitle(/^\*/);
    ended = { env: desktop.env, pid: editor.pid, time: performance.now() };
  });

  test('is soon followed by the next, which finds nothing of it', () => {
    expect(performance.now() - ended.time).toBeLessThan(2 * atOnceMs);
    expect(remainsOf(ended.env, [ended.pid])).toEqual([]);
  });
});

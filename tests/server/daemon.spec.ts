import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect } from 'deskwright';
import { McpClient } from '#src/server/mcp-client';
import { connectPrivately, listenPrivately } from '#src/server/socket';
import { descendantsOf, remainsOf } from '../faults/support';
import { environmentOf, launchThrough, soon, test, tokenThrough, transcriptIn } from './support';

const modeOf = (path) => lstatSync(path).mode & 0o777;

async function connect(socket, closing) {
  const client = await McpClient.connect(socket);
  closing.add(() => client.close());
  return async (name, args) => (await client.callTool(name, args)).structuredContent;
}

test('a socket is private at any length of path, and replaces only a dead one', async ({ folder, closing }) => {
  const listen = (path) =>
    listenPrivately(
      createServer((stream) => stream.on('error', () => {}).end('here')),
      path,
      closing,
    );
  const long = join(folder, 'f'.repeat(150), `${'s'.repeat(150)}.sock`);
  expect(await listen(long)).toBe(long);
  expect([modeOf(dirname(long)), modeOf(long), readdirSync(dirname(long)).length]).toEqual([0o700, 0o600, 1]);
  await expect(listen(long)).rejects.toThrow('listening there already');
  expect((await (await connectPrivately(long)).toArray()).join('')).toBe('here');

  const [file, open, dead] = ['file', 'open', 'dead'].map((name) => join(folder, name));
  writeFileSync(file, 'mine');
  await expect(listen(file)).rejects.toThrow('not a socket');
  mkdirSync(open);
  chmodSync(open, 0o777);
  await expect(listen(join(open, 'socket'))).rejects.toThrow('another user could replace');
  spawnSync('/usr/bin/python3', ['-c', 'import socket; socket.socket(socket.AF_UNIX).bind("dead")'], { cwd: folder });
  expect(lstatSync(dead).isSocket()).toBe(true);
  await listen(dead);
  expect((await (await connectPrivately(dead)).toArray()).join('')).toBe('here');
  expect(readFileSync(file, 'utf8')).toBe('mine');
});

test('a client that vanishes loses what it held, and a daemon that dies is an unknown outcome', async ({
  start,
  mcp,
  folder,
  closing,
}) => {
  const daemon = start('serve', '--transcript', 'daemon.jsonl');
  const socket = await daemon.line();
  expect([modeOf(dirname(socket)), modeOf(socket)]).toEqual([0o700, 0o600]);
  const [leaver, { call }] = await Promise.all([
    mcp('--socket', socket),
    mcp('--socket', socket, '--transcript', 'proxy.jsonl'),
  ]);
  const { pid, state } = await launchThrough(await connect(socket, closing));
  await call('type_text', { element_token: await tokenThrough(call, { pid }, 'Password'), text: 'hunter2' });
  const name = await tokenThrough(call, { pid }, 'Name');
  // Calls for one app run in the order in which they were sent.
  await Promise.all(['Ada', ' Love', 'lace'].map((text) => call('type_text', { element_token: name, text })));
  await state('text').toBe('Ada Lovelace');
  const element_token = await tokenThrough(call, { pid }, 'Click target');
  expect(await leaver.call('click', { element_token })).toMatchObject({ code: 'token_mismatch' });

  await leaver.call('key_down', { pid, key: 'Control' });
  const cutShort = leaver.call('press_key', { pid, key: 'Shift', hold_ms: 30_000 });
  await state('keys_down').toEqual(['Control', 'Shift']);
  process.kill(leaver.pid, 'SIGKILL');
  await expect(cutShort).rejects.toThrow();
  await state('keys_down').toEqual([]);
  expect(await call('click', { element_token })).toMatchObject({ sent: true });
  await state('last_action').toBe('left_click');
  expect(transcriptIn(join(folder, 'daemon.jsonl')).at(-2)).toMatchObject({
    tool: 'press_key',
    transport: 'mcp-socket',
    result: { code: 'outcome_unknown' },
  });

  const [env, processes] = [environmentOf(pid), descendantsOf(daemon.child.pid)];
  const lost = call('press_key', { pid, key: 'Shift', hold_ms: 30_000 });
  await state('keys_down').toEqual(['Shift']);
  daemon.child.kill('SIGKILL');
  expect(await lost).toMatchObject({ code: 'outcome_unknown', sent: 'unknown', cause: 'desktop_unavailable' });
  expect(await call('click', { element_token })).toMatchObject({ code: 'desktop_unavailable', sent: false });
  await expect.poll(() => [...remainsOf(env, processes), existsSync(dirname(socket))], soon).toEqual([false]);
  const transcript = transcriptIn(join(folder, 'proxy.jsonl'));
  expect(transcript.slice(-2).map(({ result }) => result.code)).toEqual(['outcome_unknown', 'desktop_unavailable']);
  expect(transcript.flatMap((line) => line.arguments.text ?? [])).toEqual(['[redacted]', 'Ada', ' Love', 'lace']);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(
    `nothing is left after ${signal}`,
    signal === 'SIGTERM' ? {} : { tag: '@full' },
    async ({ start, folder, closing }) => {
      const { child, line, ended } = start('serve', '--socket', 'driver.sock');
      const socket = await line();
      expect(socket).toBe(join(folder, 'driver.sock'));
      const call = await connect(socket, closing);
      const { pid } = await call('launch_app', { name: 'sleep', additional_arguments: ['60'], wait_for_window: false });
      const [env, processes] = [environmentOf(pid), descendantsOf(child.pid)];
      child.kill(signal);
      expect(await ended).toEqual({ code: signal === 'SIGKILL' ? null : 0, stderr: '' });
      await expect.poll(() => [...remainsOf(env, processes), ...readdirSync(folder)], soon).toEqual([]);
    },
  );
}

test(
  "a client's recording is finished when it leaves, and has only its own actions",
  { tag: '@full' },
  async ({ start, mcp, folder, closing }) => {
    const socket = await start('serve').line();
    const [{ client, call }, other] = [await mcp('--socket', socket), await connect(socket, closing)];
    const { pid } = await launchThrough(other);
    await call('start_recording', { output_dir: join(folder, 'film') });
    await other('press_key', { pid, key: 'F6' });
    await call('press_key', { pid, key: 'F5' });
    await client.close();
    await expect
      .poll(() => readdirSync(join(folder, 'film')))
      .toEqual(['recording.mp4', 'trajectory.json', 'turn-001']);
    expect(JSON.parse(readFileSync(join(folder, 'film/turn-001/action.json'), 'utf8')).arguments.pid).toBe(pid);
    expect(
      spawnSync('ffmpeg', ['-v', 'error', '-i', 'film/recording.mp4', '-f', 'null', '-'], { cwd: folder }).status,
    ).toBe(0);
  },
);

test('a frozen daemon times out, and a long action does not', { tag: '@full' }, async ({ start, closing }) => {
  const { child, line } = start('serve');
  const call = await connect(await line(), closing);
  const { pid } = await launchThrough(call);
  expect(await call('press_key', { pid, key: 'Shift', hold_ms: 2000, timeout_ms: 500 })).toMatchObject({ sent: true });
  child.kill('SIGSTOP');
  const answers = [call('press_key', { pid, key: 'F5', timeout_ms: 100 }), call('list_apps', { timeout_ms: 100 })];
  expect(await Promise.all(answers)).toMatchObject([
    { code: 'outcome_unknown', sent: 'unknown' },
    { code: 'desktop_unavailable', sent: false },
  ]);
});

import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { expect, mergeTests } from '@playwright/test';
import { Session } from '#src/driver/session';
import { McpConnection } from '#src/server/mcp-connection';
import { test as direct } from '../support/direct';
import { fakeDesktop } from '../support/fake-desktop';
import { launchThrough, soon, test as served, tokenThrough } from './support';

const test = mergeTests(direct, served);
const callOf = (session) => async (name, args) => (await session.call(name, args)).structuredContent;

function withButton(pause) {
  const desktop = fakeDesktop(pause);
  desktop.buttons.push({ ref: 'ok', name: 'OK', meaning: 1 });
  return desktop;
}

test('the end of a session frees exactly what it owns, after its calls', async ({ rig, folder }) => {
  const call = callOf(rig.session);
  const { pid, state } = await launchThrough(call);
  const [one, two] = [{ session: 'one' }, { session: 'two' }];
  for (const session of [one, two]) expect(await call('start_session', session)).toMatchObject({ created: true });
  const element_token = await tokenThrough(call, { pid, ...two }, 'Click target');
  expect(await call('click', { element_token, ...one })).toMatchObject({ code: 'token_mismatch' });
  await call('start_recording', { output_dir: join(folder, 'one'), record_video: false, ...one });
  for (const [key, session] of [
    ['Control', one],
    ['Shift', one],
    ['Shift', two],
  ])
    await call('key_down', { pid, key, ...session });
  await state('keys_down').toEqual(['Control', 'Shift']);

  const last = call('press_key', { pid, key: 'F6', hold_ms: 100, ...one });
  const ending = call('end_session', one);
  expect(await call('list_apps', one)).toMatchObject({ code: 'session_ended', sent: false });
  expect(await Promise.race([last, ending])).toMatchObject({ sent: true });
  expect(await ending).toMatchObject({ ended: true });
  await state('keys_down').toEqual(['Shift']);
  expect(readdirSync(join(folder, 'one'))).toEqual(['trajectory.json', 'turn-001', 'turn-002', 'turn-003']);

  await call('mouse_button_down', { element_token: await tokenThrough(call, { pid, ...two }, 'Click target'), ...two });
  await state('presses').toBe(1);
  await call('end_session', two);
  await state('activations').toBe(1);
  await state('keys_down').toEqual([]);
});

test('only an unnamed session that was reclaimed comes back, and empty', async () => {
  const { driver, pressed } = withButton();
  const [call, other] = [callOf(new Session(driver, 'test', 100)), callOf(new Session(driver))];
  const [mine, theirs] = [await tokenThrough(call, { pid: 100 }, 'OK'), await tokenThrough(other, { pid: 100 }, 'OK')];
  await call('start_session', { session: 'named' });
  expect(await other('list_apps', { session: 'named' })).toMatchObject({ code: 'session_ended' });
  // The other client's is left, and the one that the fake desktop comes with.
  await expect.poll(() => driver.clients.size, soon).toBe(2);

  expect(await call('click', { element_token: mine })).toMatchObject({ code: 'stale_token' });
  expect(await call('list_apps', { session: 'named' })).toMatchObject({ code: 'session_ended' });
  await other('click', { element_token: theirs });
  await call('click', { element_token: await tokenThrough(call, { pid: 100 }, 'OK') });
  expect(pressed).toHaveLength(2);

  await call('end_session');
  expect(await call('list_apps')).toMatchObject({ code: 'session_ended' });
  await call('start_session');
  expect(await call('click', { element_token: mine })).toMatchObject({ code: 'stale_token' });
});

test('a session is made again only once its clean-up is over', async () => {
  const { driver } = withButton();
  const call = callOf(new Session(driver, 'test', 10));
  const events = [];
  let finish;
  const stop = () => new Promise((resolve) => (finish = resolve)).then(() => events.push('stopped'));
  driver.record = () => ({ started: Promise.resolve(), afterCall() {}, stop });
  await call('start_recording', { output_dir: test.info().outputPath('unused') });
  await expect.poll(() => finish, soon).toBeDefined();
  const config = call('get_config').finally(() => events.push('answered'));
  setImmediate(finish);
  expect(await config).toMatchObject({ recording: false });
  expect(events).toEqual(['stopped', 'answered']);
});

test('a session keeps 16 snapshots, and a client 64 named sessions', async () => {
  const { session, backend } = withButton();
  const call = callOf(session);
  const windows = await backend.windows.list();
  for (let id = 2; id <= 17; id++) windows.push({ ...windows[0], id, active: false });
  const tokens = [];
  for (const { id } of windows) tokens.push(await tokenThrough(call, { window_id: id }, 'OK'));
  const codeOf = async (element_token) => (await call('click', { element_token, trial: true })).code;
  expect(await codeOf(tokens[0])).toBe('stale_token');
  expect(await codeOf(tokens[1])).not.toBe('stale_token');

  for (let index = 0; index < 64; index++) await session.run('start_session', { session: `s${index}` });
  expect(await call('start_session', { session: 'more' })).toMatchObject({ code: 'invalid_arguments' });
  await call('end_session', { session: 's0' });
  expect(await call('start_session', { session: 'more' })).toMatchObject({ created: true });
});

test("no picture or tree is too large for the official client's buffer", { tag: '@full' }, async ({ closing }) => {
  const { session, backend, buttons, driver } = withButton();
  const noise = { width: 2000, height: 1500, pixels: randomBytes(2000 * 1500 * 4) };
  backend.capture = { window: async () => noise };
  const [up, down] = [new PassThrough(), new PassThrough()];
  const door = { callTool: (...args) => session.call(...args), close: () => session.end() };
  const connection = new McpConnection(door, up, down, { transport: 'mcp', secrets: driver.secrets });
  closing.add(() => connection.close());
  const client = new Client({ name: 'test', version: '0' });
  // It has the client's buffer, and takes any pair of streams.
  await client.connect(new StdioServerTransport(down, up));
  const observe = () => client.callTool({ name: 'get_window_state', arguments: { pid: 100 } });

  buttons.push({ ref: 'long', name: 'x'.repeat(11e6), meaning: 2 });
  await expect(observe()).rejects.toThrow(/limit is 10 MB.*max_elements/);
  buttons.pop();
  const { content, structuredContent } = await observe();
  expect(content[1].data.length).toBeLessThanOrEqual(8 * 2 ** 20);
  expect(structuredContent.screenshot).toMatchObject({ width: 1000, scale: 0.5, exact_window: true });
});

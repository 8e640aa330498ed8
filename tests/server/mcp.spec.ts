import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect } from 'deskwright';
import { PNG } from 'pngjs';
import { tools } from '#src/driver/registry';
import { referencePage } from '#src/server/reference';
import { listTools } from '#src/server/schemas';
import { descendantsOf, remainsOf } from '../faults/support';
import { checkout } from '../support/inner-run';
import { environmentOf, launchThrough, test, tokenThrough, transcriptIn } from './support';

test('the reference page is up to date', () => {
  expect(readFileSync(join(checkout, 'docs/tools.md'), 'utf8'), 'run "npm run docs"').toBe(referencePage());
});

test('schemas are plain, and take a nested selector', () => {
  const listed = listTools();
  expect(JSON.stringify(listed)).not.toMatch(/"(\$\w+|oneOf|allOf|const|prefixItems|format)":|"type":\[/);
  const validators = new AjvJsonSchemaValidator();
  const checks = Object.fromEntries(listed.map((tool) => [tool.name, validators.getValidator(tool.inputSchema)]));
  for (const { inputSchema } of listed)
    expect(inputSchema).toMatchObject({ type: 'object', additionalProperties: false });
  const nested = [{ by: 'has', selector: [{ by: 'or', selector: [{ by: 'role', role: 'button' }] }] }];
  expect(checks.find_elements({ pid: 1, selector: nested }).valid).toBe(true);
  expect(checks.find_elements({ pid: 1, selector: [{ by: 'smell' }] }).valid).toBe(false);
});

test('the official client drives an app on a desktop that goes with it', async ({ mcp, folder }) => {
  const { client, call, pid: server } = await mcp('--desktop-size', '1100x900', '--transcript', 'calls.jsonl');
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(tools));
  expect(descendantsOf(server), 'no desktop before the first call').toEqual([]);
  expect(await call('get_config')).toMatchObject({ transport: 'mcp', screen: { width: 1100, height: 900 } });
  const { pid, state } = await launchThrough(call);

  const { content, structuredContent } = await client.callTool({ name: 'get_window_state', arguments: { pid } });
  expect(PNG.sync.read(Buffer.from(content[1].data, 'base64')).width).toBe(structuredContent.bounds.width);
  const [, element_token] = /^ +\[(\S+)\] button "Click target"/m.exec(content[0].text);
  expect(await call('click', { element_token })).toMatchObject({ sent: true });
  await state('last_action').toBe('left_click');
  await call('type_text', { element_token: await tokenThrough(call, { pid }, 'Password'), text: 'hunter2' });
  await state('password').toBe('hunter2');
  expect(await call('click', { element_token })).toMatchObject({ code: 'stale_token', sent: false });
  expect(await call('click', { pid, colour: 'red' })).toMatchObject({ code: 'invalid_arguments', sent: false });
  expect(await call('levitate')).toMatchObject({ code: 'unsupported', sent: false });

  await call('click', { element_token: await tokenThrough(call, { pid }, 'Click target') });
  const cancel = new AbortController();
  const held = call('press_key', { pid, key: 'Shift', hold_ms: 30_000 }, { signal: cancel.signal });
  await state('keys_down').toEqual(['Shift']);
  cancel.abort();
  await expect(held).rejects.toThrow();
  await state('keys_down').toEqual([]);

  const [env, processes] = [environmentOf(pid), descendantsOf(server)];
  await client.close();
  await expect.poll(() => remainsOf(env, [server, ...processes])).toEqual([]);
  const transcript = transcriptIn(join(folder, 'calls.jsonl'));
  expect(JSON.stringify(transcript)).not.toContain('hunter2');
  expect(transcript).toHaveLength(12);
  expect(transcript.at(-1)).toMatchObject({ transport: 'mcp', result: { code: 'outcome_unknown', cause: 'aborted' } });
});

test('bad messages get protocol errors, and the server reads on', async ({ start, folder }) => {
  const { child, line, ended } = start('mcp', '--transcript', 'calls.jsonl', '--home-template', 'absent');
  const ask = async (text) => (child.stdin.write(`${text}\n`), JSON.parse(await line()));
  const request = (id, params) => ({ jsonrpc: '2.0', method: 'tools/call', params, id });
  const huge = { name: 'clipboard_write', arguments: { text: 'x'.repeat(11e6) } };
  const deep = `${'['.repeat(9000)}${']'.repeat(9000)}`;
  const cases = [
    ['{"text": "hunter2', null, -32700],
    ['[1, 2]', null, -32600],
    ['{"id": 1}', 1, -32600],
    ['{"jsonrpc": "2.0", "id": 2, "method": "levitate"}', 2, -32601],
    [JSON.stringify(request(3, { name: 'click', arguments: [] })), 3, -32602],
    [JSON.stringify(request(4, huge)), 4, -32600],
    [JSON.stringify({ id: 'five', ...request('five', huge) }), 'five', -32600],
    [JSON.stringify(request(6, { name: 'click', arguments: { x: 'deep' } })).replace('"deep"', deep), 6, -32600],
  ];
  for (const [text, id, code] of cases) expect(await ask(text)).toMatchObject({ id, error: { code } });
  const unanswered = '{"jsonrpc": "2.0", "id": null, "error": {"code": 1, "message": ""}}';
  expect(await ask(`${unanswered}\n\r\n\uFEFF{"jsonrpc": "2.0", "id": 7, "method": "ping"}\r`)).toMatchObject({
    id: 7,
    result: {},
  });

  // The last call has no line end, and its desktop cannot start.
  child.stdin.end(JSON.stringify(request(8, { name: 'list_apps' })));
  const refusal = { code: 'desktop_unavailable', message: expect.stringContaining('absent') };
  expect(JSON.parse(await line())).toMatchObject({ id: 8, result: { isError: true, structuredContent: refusal } });
  expect(await line()).toBeUndefined();
  expect(await ended).toEqual({ code: 0, stderr: '' });
  const transcript = transcriptIn(join(folder, 'calls.jsonl'));
  expect(transcript.map(({ result }) => result.protocol_error ?? result.code)).toEqual([
    ...cases.map(([, , code]) => code),
    'desktop_unavailable',
  ]);
  expect(JSON.stringify(transcript)).not.toContain('hunter2');
});

test('bad flags are refused before anything is served', { tag: '@full' }, async ({ start }) => {
  for (const [args, cause] of [
    [['mcp', '--desktop-size', 'big'], 'WIDTHxHEIGHT'],
    [['serve', '--idle-timeout', 'soon'], '--idle-timeout'],
    [['serve', '--transcript', '.'], 'Cannot write the transcript'],
    [['mcp', '--socket', 'absent.sock'], 'nothing listens there'],
    [['mcp', '--socket', 'absent.sock', '--desktop-scale', '2'], 'Give --desktop-scale to'],
  ]) {
    const { ended, line } = start(...args);
    expect(await ended).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
    expect(await line()).toBeUndefined();
  }
});

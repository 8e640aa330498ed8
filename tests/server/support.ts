import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { test as base, expect } from 'deskwright';
import { toolCall } from '#src/contract/evidence';
import { Undo } from '#src/contract/undo';
import { readRecords } from '#src/evidence/records';
import { Journal } from '#src/oracles/journal';
import { checkout, cli } from '../support/inner-run';

export const soon = { intervals: [10] };

/** The official client, as an agent's host starts it. `call` gives the structured answer. */
export async function connectMcp(server) {
  const client = new Client({ name: 'test', version: '0' });
  const transport = new StdioClientTransport(server);
  await client.connect(transport);
  const call = async (name, args = {}, options) =>
    (await client.callTool({ name, arguments: args }, undefined, options)).structuredContent;
  return { client, call, pid: transport.pid };
}

export const test = base.extend({
  closing: async ({}, use) => {
    const closing = new Undo();
    await use(closing);
    await closing.run();
  },
  folder: async ({ closing }, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'server-test-'));
    closing.add(() => rmSync(folder, { recursive: true }));
    await use(folder);
  },
  /** Runs the command. `line()` gives the next line of its output. */
  start: ({ closing, folder }, use) =>
    use((...args) => {
      const child = spawn(process.execPath, [cli, ...args], { cwd: folder });
      let stderr = '';
      child.stderr.on('data', (chunk) => (stderr += chunk));
      const ended = once(child, 'close').then(([code]) => ({ code, stderr }));
      closing.add(() => child.kill() && child.kill('SIGCONT') && ended);
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      return { child, ended, line: async () => (await lines.next()).value };
    }),
  mcp: ({ closing, folder }, use) =>
    use(async (...flags) => {
      const mcp = await connectMcp({ command: process.execPath, args: [cli, 'mcp', ...flags], cwd: folder });
      closing.add(() => mcp.client.close());
      return mcp;
    }),
});

export function transcriptIn(file) {
  const { records, problems } = readRecords(file, toolCall);
  expect(problems).toEqual([]);
  return records;
}

export function environmentOf(pid) {
  const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}

/** Launches the GTK 3 fixture through `call`. `state(key)` polls what the app itself says. */
export async function launchThrough(call) {
  const app = join(checkout, 'fixtures/gtk3/app.py');
  const { pid } = await call('launch_app', { name: '/usr/bin/python3', additional_arguments: [app] });
  const journal = new Journal(environmentOf(pid).DESKWRIGHT_JOURNAL);
  const state = (key) => expect.poll(() => journal.state()[key], soon);
  await state('ready').toBe(true);
  return { pid, journal, state };
}

export async function tokenThrough(call, args, label) {
  const { elements } = await call('get_window_state', { ...args, include_screenshot: false });
  return elements.find((element) => element.label === label && /button|textbox/.test(element.role)).element_token;
}

/** Works out 7 × 6 in GNOME Calculator, by tokens alone. */
export async function calculate(call) {
  const { pid } = await call('launch_app', { name: 'gnome-calculator' });
  for (const label of ['7', '×', '6', '='])
    expect(await call('click', { element_token: await tokenThrough(call, { pid }, label) })).toMatchObject({
      sent: true,
    });
  const texts = async () => (await call('get_window_state', { pid })).elements.map(({ text }) => text);
  await expect.poll(texts).toContain('42');
}

'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { testOptions } = require('#src/runner/options');
const { Rig } = require('#src/runner/rig');
const { atMostMore } = require('../goals.js');
const { APPS } = require('../stage.js');

const cli = require.resolve('#src/cli/main');

async function overMcp(closing, ...flags) {
  const client = new Client({ name: 'bench', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp', ...flags] }));
  closing.add(() => client.close());
  return (name, args) => client.callTool({ name, arguments: args });
}

async function startDaemon(closing) {
  const daemon = spawn(process.execPath, [cli, 'serve'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(daemon, 'exit');
  closing.add(() => daemon.kill() && exited);
  return (await createInterface(daemon.stdout)[Symbol.asyncIterator]().next()).value;
}

/** Each way has a desktop of its own, with the same app on it. */
module.exports = {
  id: 'mcp',
  title: 'One call (list_windows), in process and from the official MCP client',
  rounds: 500,
  goal: atMostMore(2),
  async setUp(closing) {
    const rig = await Rig.start(testOptions.parse({}));
    closing.add(() => rig.stop());
    const ways = {
      'Deskwright, in process': (name, args) => rig.session.call(name, args),
      'Deskwright, MCP': await overMcp(closing),
      'Deskwright, via daemon': await overMcp(closing, '--socket', await startDaemon(closing)),
    };
    const [name, ...additional_arguments] = APPS.buttons;
    for (const call of Object.values(ways)) await call('launch_app', { name, additional_arguments });
    return {
      contenders: Object.fromEntries(Object.entries(ways).map(([way, call]) => [way, () => call('list_windows', {})])),
      check: ({ structuredContent }) => structuredContent.windows.map(({ title }) => title),
      expected: ['Deskwright GTK 3 fixture'],
    };
  },
};

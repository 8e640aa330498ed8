// A program: serves a module's `callTool` over MCP on stdio, in the environment of the desktop that it is to drive.
import { Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import type { ToolResult } from '../../contract/records';
import { messageOf } from '../../contract/refusal';
import { Secrets } from '../../contract/secrets';
import type { Door } from '../door';
import { McpConnection } from '../mcp-connection';
import type { ListedTool } from './outside';

/** What a module exports, by name or as its default. */
export interface DriverModule {
  callTool(name: string, args: Record<string, unknown>): Promise<Partial<ToolResult>> | Partial<ToolResult>;
  /** Its tools, as MCP lists them. A cell that needs another is reported as one that it cannot express. */
  listTools?(): Promise<ListedTool[]> | ListedTool[];
}

async function main(file: string): Promise<void> {
  const write = process.stdout.write.bind(process.stdout);
  const protocol = new Writable({ write: (chunk: Buffer, _encoding, done) => write(chunk, done) });
  process.stdout.write = process.stderr.write.bind(process.stderr);

  const exported = (await import(pathToFileURL(file).href)) as Partial<DriverModule> & { default?: DriverModule };
  const driver = exported.callTool ? (exported as DriverModule) : exported.default;
  if (typeof driver?.callTool !== 'function') throw new Error(`${file} exports no function callTool(name, args).`);
  const tools = (await driver.listTools?.()) ?? [];
  const door: Door = {
    listTools: () => tools.map((tool) => ({ ...tool, inputSchema: { ...tool.inputSchema, type: 'object' } })),
    async callTool(name, args = {}) {
      try {
        return { isError: false, structuredContent: {}, content: [], ...(await driver.callTool(name, args)) };
      } catch (error) {
        const structuredContent = { code: (error as { code?: unknown } | null)?.code, message: messageOf(error) };
        return { isError: true, structuredContent, content: [] };
      }
    },
    close: async () => {},
  };
  const serving = { transport: 'module', secrets: new Secrets(), transcript: undefined };
  process.stdin.once('end', () => process.exit());
  await new McpConnection(door, process.stdin, protocol, serving).gone;
}

main(process.argv[2]!).catch((error: unknown) => {
  const hint = /\.[cm]?ts$/.test(process.argv[2]!)
    ? ' If this Node.js cannot run TypeScript, give the module as JavaScript.'
    : '';
  console.error(`${messageOf(error)}${hint}`);
  process.exit(1);
});

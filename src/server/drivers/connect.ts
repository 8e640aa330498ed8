import { resolve } from 'node:path';
import { type DriverChoice, nameOfDriver, spellOut } from '../../contract/driver-choice';
import type { CallRecord } from '../../contract/listener';
import type { Launch } from '../../contract/processes';
import { messageOf, Refusal } from '../../contract/refusal';
import { Undo } from '../../contract/undo';
import { desktopVariable, SharedDesktop } from '../../desktop/sharing';
import { asToolResult, refusalOf } from '../../driver/answers';
import type { Driver } from '../../driver/driver';
import type { Relay } from '../../driver/relay';
import type { McpClient } from '../mcp-client';
import { inexpressible, type Listing, listingOf, normalize } from './outside';
import { cli, DriverProcesses, type Program } from './processes';

/** A driver in other processes, which drives the desktop of `Driver`. */
export interface Connection extends Relay {
  readonly launches: Launch[];
  readonly daemon: { pid: number; socket: string } | undefined;
  close(): Promise<void>;
}

/** Relative paths are from `root`. Gives nothing for the driver that is in this process. */
export async function connectDriver(
  choice: DriverChoice,
  driver: Driver,
  root: string,
): Promise<Connection | undefined> {
  const chosen = spellOut(choice);
  if (chosen === 'in-process') return undefined;
  const { host, secrets } = driver;
  const [own, name] = [chosen === 'mcp', nameOfDriver(choice)];
  const closing = new Undo();
  const processes = new DriverProcesses(host, closing);
  const shared = SharedDesktop.of(host);
  const share = (): void => shared.write(host, driver.guards);
  const common = {
    cwd: own ? process.cwd() : root,
    env: { [desktopVariable]: shared.file, ...(typeof chosen === 'object' && chosen.env) },
  };
  const programOf = (socket: string | undefined): Pick<Program, 'command' | 'args'> => {
    if (typeof chosen === 'object' && 'command' in chosen) return { command: chosen.command, args: chosen.args ?? [] };
    if (socket) return { command: process.execPath, args: [cli, 'mcp', '--socket', socket] };
    const module = typeof chosen === 'object' ? resolve(root, chosen.module) : require.resolve('./cua-driver');
    return { command: process.execPath, args: [require.resolve('./module-host'), module] };
  };

  let client: McpClient;
  let listing: Listing;
  let daemon: Connection['daemon'];
  await closing
    .unlessFails(async () => {
      share();
      closing.add(host.launcher.onChange(share));
      daemon = own ? await processes.startDaemon(common) : undefined;
      const options = { secrets, peer: own ? 'the daemon' : `the driver ${name}` };
      client = await processes.startServer({ ...common, ...programOf(daemon?.socket) }, options);
      closing.add(() => client.close());
      listing = listingOf(own ? undefined : await client.listTools(), own);
    })
    .catch((error: unknown) => {
      const remedy = own
        ? ''
        : '\nThe driver is in-process, mcp, cua-driver, the command of an MCP server, or a module.';
      throw new Refusal('desktop_unavailable', `The driver "${name}" did not start: ${messageOf(error)}${remedy}`);
    });

  const isModule = chosen === 'cua-driver' || (typeof chosen === 'object' && 'module' in chosen);
  return {
    own,
    daemon,
    launches: processes.launches,
    transport: own ? 'mcp' : `${isModule ? 'module' : 'mcp'}:${name}`,
    offers: (tool) => listing.lackOf(tool, {}) === undefined,
    accepts: (tool, argument) => listing.accepts(tool, argument),
    async forward(tool, args, signal) {
      const lack = listing.lackOf(tool, args);
      if (lack) return asToolResult(refusalOf(inexpressible(`${name} ${lack}`)));
      share();
      let told: CallRecord | undefined;
      const result = await client.callTool(tool, args, { signal, onRecord: (record) => (told = record) });
      return { ...normalize(tool, args, result), told };
    },
    async rest(release) {
      if (listing.accepts('rest_input', 'release')) await client.callTool('rest_input', { release, timeout_ms: 2000 });
    },
    close: () => closing.run(),
  };
}

// The processes of a driver are launches of the desktop that it drives, so they end with it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DesktopHost } from '../../contract/desktop';
import { readFrom } from '../../contract/files';
import { packageRoot } from '../../contract/package';
import { describeExit, type Launch, type LaunchRequest } from '../../contract/processes';
import { Progress } from '../../contract/progress';
import { messageOf } from '../../contract/refusal';
import type { Undo } from '../../contract/undo';
import { launchLinked, newSocketPath } from '../../desktop/linked';
import { McpClient, type McpClientOptions } from '../mcp-client';

export const cli = join(packageRoot, 'dist/src/cli/main.js');
const startMs = 30_000;

export type Program = Pick<LaunchRequest, 'command' | 'args' | 'env' | 'cwd'>;

export class DriverProcesses {
  readonly launches: Launch[] = [];

  constructor(
    readonly host: DesktopHost,
    readonly closing: Undo,
  ) {}

  /** Starts `deskwright serve`, and gives its pid and socket. */
  async startDaemon(common: Pick<Program, 'env' | 'cwd'>): Promise<{ pid: number; socket: string }> {
    const socket = newSocketPath(this.host.folder);
    const args = [cli, 'serve', '--socket', socket, '--idle-timeout', '0'];
    const launch = this.#own(
      await this.host.launcher.launch({ ...common, command: process.execPath, args, oracle: true }),
    );
    const listens = await this.host.backend.changes.poll(new Progress(startMs), () =>
      launch.exit ? false : existsSync(socket) || undefined,
    );
    if (!listens) throw failure(launch, 'the daemon did not listen');
    return { pid: launch.pid, socket };
  }

  /** Starts an MCP server, and greets it on its standard input and output. */
  async startServer(program: Program, options: McpClientOptions): Promise<McpClient> {
    const { launch, stream } = await launchLinked(this.host.launcher, this.host.folder, program);
    this.#own(launch);
    this.closing.add(() => stream.destroy());
    return McpClient.over(stream, options, startMs).catch(async (error: unknown) => {
      if (stream.destroyed) await this.host.backend.changes.until(new Progress(1000), () => launch.exit);
      throw failure(launch, `it did not answer as an MCP server (${messageOf(error)})`);
    });
  }

  #own(launch: Launch): Launch {
    this.closing.add(() => launch.end());
    this.launches.push(launch);
    return launch;
  }
}

function failure({ exit, files }: Launch, otherwise: string): Error {
  const output = readFrom(files.stderr, -1500).toString().trim();
  return new Error(`${exit ? `it ${describeExit(exit)}` : otherwise}${output && `: ${output}`}`);
}

// The processes of a driver are launches of the desktop that it drives, so they end with it.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { DesktopHost } from '../../contract/desktop';
import { readFrom } from '../../contract/files';
import { packageRoot } from '../../contract/package';
import { describeExit, type Launch, type LaunchRequest } from '../../contract/processes';
import { Progress } from '../../contract/progress';
import { messageOf } from '../../contract/refusal';
import type { Undo } from '../../contract/undo';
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
    const socket = this.#newPath();
    const args = [cli, 'serve', '--socket', socket, '--idle-timeout', '0'];
    const launch = await this.#launch({ ...common, command: process.execPath, args });
    const listens = await this.host.backend.changes.poll(new Progress(startMs), () =>
      launch.exit ? false : existsSync(socket) || undefined,
    );
    if (!listens) throw failure(launch, 'the daemon did not listen');
    return { pid: launch.pid, socket };
  }

  /** Starts an MCP server, and greets it on its standard input and output. */
  async startServer(program: Program, options: McpClientOptions): Promise<McpClient> {
    const socket = this.#newPath();
    const listener = createServer();
    try {
      await once(listener.listen(socket), 'listening');
      const accepted = once(listener, 'connection') as Promise<[Socket]>;
      const launch = await this.#launch({ ...program, socket });
      const [stream] = await accepted;
      this.closing.add(() => stream.destroy());
      return await McpClient.over(stream, options, startMs).catch(async (error: unknown) => {
        if (stream.destroyed) await this.host.backend.changes.until(new Progress(1000), () => launch.exit);
        throw failure(launch, `it did not answer as an MCP server (${messageOf(error)})`);
      });
    } finally {
      listener.close();
    }
  }

  async #launch(request: Omit<LaunchRequest, 'oracle'>): Promise<Launch> {
    const launch = await this.host.launcher.launch({ ...request, oracle: true });
    this.closing.add(() => launch.end());
    this.launches.push(launch);
    return launch;
  }

  #newPath(): string {
    return join(this.host.folder, `driver-${randomBytes(3).toString('hex')}.sock`);
  }
}

function failure({ exit, files }: Launch, otherwise: string): Error {
  const output = readFrom(files.stderr, -1500).toString().trim();
  return new Error(`${exit ? `it ${describeExit(exit)}` : otherwise}${output && `: ${output}`}`);
}

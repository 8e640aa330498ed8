import type { Duplex } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  type McpError,
} from '@modelcontextprotocol/sdk/types.js';
import type { CallListener } from '../contract/listener';
import { packageVersion } from '../contract/package';
import type { RefusalResult, ToolResult } from '../contract/records';
import { messageOf, Refusal } from '../contract/refusal';
import type { Secrets } from '../contract/secrets';
import { asToolResult, refusalOf } from '../driver/answers';
import { toolNamed } from '../driver/registry';
import type { CallOptions } from '../driver/session';
import { timeoutOf } from '../driver/tool';
import { recordOf } from './call-log';
import { type Door, recordKey, redactedRecord, shifted } from './door';
import type { ListedTool } from './drivers/outside';
import { LineTransport } from './line-transport';
import { connectPrivately } from './socket';

/** How long a daemon may take over a greeting or a ping. */
const patienceMs = 5000;
const betweenPingsMs = 1000;
const longestTimerMs = 2 ** 31 - 1;

export interface McpClientOptions {
  /** Hears every call, those that got no answer too. */
  transcript?: CallListener | undefined;
  /** The name that the transcript gives the way of the calls. */
  transport?: string;
  /** Gets the passwords that the server has seen typed. */
  secrets?: Secrets;
  /** How messages name the server. */
  peer?: string;
}

/** One connection to an MCP server, such as `deskwright serve`. It never connects again and never repeats a call: its sessions end with it. */
export class McpClient implements Door {
  readonly #client: Client;
  readonly #options: McpClientOptions;
  #calls = 0;

  static async connect(socket: string, options: McpClientOptions = {}): Promise<McpClient> {
    const stream = await connectPrivately(socket);
    return McpClient.over(stream, options, patienceMs).catch((error: unknown) => {
      throw new Refusal('desktop_unavailable', `No daemon answers at ${socket} (${messageOf(error)}). Start it again.`);
    });
  }

  static async over(stream: Duplex, options: McpClientOptions, timeout: number): Promise<McpClient> {
    const client = new Client({ name: 'deskwright', version: packageVersion });
    await client.connect(new LineTransport(stream, stream), { timeout });
    return new McpClient(client, options);
  }

  private constructor(client: Client, options: McpClientOptions) {
    this.#client = client;
    this.#options = options;
  }

  /** The daemon's version. */
  get version(): string {
    return this.#client.getServerVersion()!.version;
  }

  async listTools(cursor?: string): Promise<ListedTool[]> {
    const { tools, nextCursor } = await this.#client.request(
      { method: 'tools/list', params: { cursor } },
      ListToolsResultSchema,
    );
    return [...tools, ...(nextCursor ? await this.listTools(nextCursor) : [])];
  }

  readonly callTool = async (
    tool: string,
    args: Record<string, unknown> = {},
    { signal, onRecord }: CallOptions = {},
  ): Promise<ToolResult> => {
    const { transcript, secrets, transport = 'mcp-socket' } = this.#options;
    const asked = { id: ++this.#calls, tool, transport, started: performance.now(), arguments: args };
    const { _meta, ...result } = await this.#ask(tool, args, signal, Boolean(transcript ?? onRecord));
    if (!transcript && !onRecord) return result;
    const { data } = redactedRecord.safeParse(_meta?.[recordKey]);
    for (const secret of data?.secrets ?? []) secrets?.add(secret);
    const record = recordOf(asked, { ...result, structuredContent: data?.result ?? result.structuredContent });
    if (data) Object.assign(record, { arguments: data.arguments, aimed: shifted(data.aimed, -performance.timeOrigin) });
    if (data) onRecord?.(record);
    transcript?.afterCall(record);
    return result;
  };

  close(): Promise<void> {
    return this.#client.close();
  }

  async #ask(
    name: string,
    args: Record<string, unknown>,
    signal: AbortSignal | undefined,
    recorded: boolean,
  ): Promise<ToolResult & { _meta?: Record<string, unknown> }> {
    if (!this.#client.transport) return asToolResult(refusalOf(this.#lost()));
    if (signal?.aborted) return asToolResult(refusalOf(cancelled()));
    const giveUp = new AbortController();
    const cancel = (): void => giveUp.abort(cancelled());
    signal?.addEventListener('abort', cancel);
    const stopWatching = this.#watch(timeoutOf(toolNamed(name), args), giveUp);
    try {
      const params = { name, arguments: args, ...(recorded && { _meta: { [recordKey]: true } }) };
      const options = { signal: giveUp.signal, timeout: longestTimerMs };
      return (await this.#client.request(
        { method: 'tools/call', params },
        CallToolResultSchema,
        options,
      )) as ToolResult;
    } catch (error) {
      return asToolResult(this.#unanswered(name, error as McpError, giveUp.signal));
    } finally {
      stopWatching();
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** A call may rightly outlast its timeout, as long text does. From then on the daemon must show that it is alive. */
  #watch(timeoutMs: number, giveUp: AbortController): () => void {
    let timer: NodeJS.Timeout | undefined;
    const ping = (): void =>
      void this.#client.ping({ timeout: patienceMs }).then(
        () => timer && (timer = setTimeout(ping, betweenPingsMs)),
        () =>
          timer &&
          giveUp.abort(new Refusal('desktop_unavailable', `No answer comes from ${this.#peer}. Start it again.`)),
      );
    timer = setTimeout(ping, Math.min(Math.max(0, timeoutMs), longestTimerMs));
    return () => {
      clearTimeout(timer);
      timer = undefined;
    };
  }

  #unanswered(name: string, error: McpError, givenUp: AbortSignal): RefusalResult {
    const rejection = new Refusal('invalid_arguments', error.message);
    if ([ErrorCode.InvalidRequest, ErrorCode.InvalidParams].includes(error.code)) return refusalOf(rejection);
    const cause: unknown = this.#client.transport ? (givenUp.reason ?? rejection) : this.#lost();
    const harmless = (toolNamed(name)?.kind ?? 'observation') === 'observation';
    return refusalOf(cause, { sent: harmless ? false : 'unknown', route: 'none', delivery: 'none' });
  }

  get #peer(): string {
    return this.#options.peer ?? 'the daemon';
  }

  #lost(): Refusal {
    return new Refusal(
      'desktop_unavailable',
      `The connection to ${this.#peer} has ended. Start it, and connect again.`,
    );
  }
}

function cancelled(): Refusal {
  return new Refusal('aborted', 'The call was cancelled.');
}

import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { type CallToolRequest, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { CallRecord } from '../contract/listener';
import { packageVersion } from '../contract/package';
import { Progress } from '../contract/progress';
import { mapStrings, type Secrets } from '../contract/secrets';
import { SharedDesktop } from '../desktop/sharing';
import { noteProtocolError } from './call-log';
import { type Door, recordKey, type redactedRecord, shifted } from './door';
import { LineTransport } from './line-transport';
import type { Serving } from './served-desktop';

const instructions =
  'Drives apps on a private desktop. Start one with launch_app, read its window with get_window_state, and act on ' +
  'an element by its element_token. Each get_window_state replaces the tokens of that window. Repeat an action only ' +
  'if its answer has sent: false; after outcome_unknown, look first.';

/** The SDK checks a call twice, and the first check would report a client's mistake as an internal error. */
const anyToolCall = z.looseObject({ method: z.literal('tools/call') });

/** Serves the tools behind a door to one MCP client. */
export class McpConnection {
  /** Resolves once the client has gone or been sent away. Then call `close`. */
  readonly gone: Promise<void>;
  readonly #door: Door;
  readonly #transport: LineTransport;
  readonly #calls = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  constructor(door: Door, input: Readable, output: Writable, { transport, secrets, transcript }: Serving) {
    this.#door = door;
    this.#transport = new LineTransport(input, output);
    if (transcript) this.#transport.onProtocolError = (error) => noteProtocolError(transcript, transport, error);

    const server = new Server(
      { name: 'deskwright', version: packageVersion },
      { capabilities: { tools: {} }, instructions },
    );
    server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await door.listTools() }));
    server.setRequestHandler(anyToolCall, async (request, { signal }) => {
      const { params } = request as CallToolRequest;
      let meta: Record<string, unknown> | undefined;
      const onRecord = (record: CallRecord): void => void (meta = { [recordKey]: redact(record, secrets) });
      const wanted = params._meta?.[recordKey] === true;
      const call = door.callTool(params.name, params.arguments, { signal, onRecord: wanted ? onRecord : undefined });
      this.#calls.add(call);
      const result = await call;
      this.#calls.delete(call);
      return { ...result, ...(meta && { _meta: meta }) };
    });
    this.gone = new Promise((resolve, reject) => {
      server.onclose = resolve;
      server.connect(this.#transport).catch(reject);
    });
  }

  /** Gives the calls that are under way this long to finish. */
  async drain(ms: number): Promise<void> {
    await new Progress(ms).race(Promise.all(this.#calls), () => {});
  }

  /** Ends the client's sessions. If it still listens, it learns what became of the calls that this cut short. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    try {
      await this.#door.close();
    } finally {
      await Promise.all(this.#calls);
      // The SDK sends an answer a few promises after its handler has given it.
      await new Promise(setImmediate);
      await this.#transport.close();
    }
  }
}

function redact(record: CallRecord, secrets: Secrets): z.output<typeof redactedRecord> {
  const always = { arguments: record.arguments, aimed: shifted(record.aimed, performance.timeOrigin) };
  if (secrets.size === 0) return always;
  const hidden = mapStrings({ ...always, result: record.structuredContent }, (text) => secrets.redact(text));
  return SharedDesktop.inherited() ? { ...hidden, secrets: secrets.values } : hidden;
}

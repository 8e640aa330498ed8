import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

/** In either direction. The official client hangs up on more than 10 MiB, in which it counts a part of what follows. */
const mostMessageBytes = 10_000_000;
const mostDepth = 100;
/** What a peer may leave unread before it is given up. */
const mostUnreadBytes = 256 * 2 ** 20;
/** How much of each end of a message past the limit is kept, to find its id in. */
const edgeBytes = 256;
const newline = 10;

const withId = z.object({ id: z.union([z.string(), z.number()]) });
const idField = String.raw`\s*"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[ !#-[\]-~]*")\s*`;
const otherField = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const idAtStart = new RegExp(String.raw`^\s*\{(?:${otherField},)*${idField},`);
const idAtEnd = new RegExp(String.raw`,${idField}(?:,${otherField})*\}\s*$`);

export interface ProtocolError {
  code: number;
  message: string;
}

/**
 * JSON-RPC, a message to a line, on a socket or on stdio. The SDK's own transport answers nothing to a malformed line
 * and hangs up on a long one; this one answers each with an error, and reads on.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Hears of each error that is sent to the peer. */
  onProtocolError?: (error: ProtocolError) => void;
  readonly #input: Readable;
  readonly #output: Writable;
  #pieces: Buffer[] = [];
  #bytes = 0;
  #closed = false;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    const close = (): void => void this.close();
    this.#output.on('error', close).on('close', close);
    this.#input.on('error', close).on('data', (chunk: Buffer) => this.#read(chunk));
    // The last line may lack its end.
    this.#input.on('end', () => this.#endLine());
    if (this.#output.destroyed) close();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('error' in message) return this.#refuse(message.id, message.error);
    const line = Buffer.from(`${JSON.stringify(message)}\n`);
    if (!('result' in message) || line.length <= mostMessageBytes) return this.#write(line);
    const remedy = 'Ask for less: with max_elements, visible_only or include_screenshot, for example.';
    this.#refuse(message.id, {
      code: ErrorCode.InternalError,
      message: `${pastLimit('answer', line.length)} ${remedy}`,
    });
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    this.#input.destroy();
    this.onclose?.();
  }

  #write(line: Buffer | string): void {
    if (this.#closed || !this.#output.writable) return;
    this.#output.write(line);
    if (this.#output.writableLength > mostUnreadBytes) void this.close();
  }

  #refuse(id: RequestId | undefined, error: ProtocolError): void {
    this.onProtocolError?.(error);
    this.#write(`${JSON.stringify({ jsonrpc: '2.0', id: id ?? null, error })}\n`);
  }

  #read(chunk: Buffer): void {
    let from = 0;
    for (let end; (end = chunk.indexOf(newline, from)) >= 0; from = end + 1) {
      this.#keep(chunk.subarray(from, end));
      this.#endLine();
    }
    if (from < chunk.length) this.#keep(chunk.subarray(from));
  }

  #keep(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#bytes += piece.length;
    if (this.#bytes <= mostMessageBytes) return;
    const kept = Buffer.concat(this.#pieces);
    this.#pieces = [Buffer.concat([kept.subarray(0, edgeBytes), kept.subarray(-edgeBytes)])];
  }

  #endLine(): void {
    // Trimming takes a byte order mark and a carriage return too.
    const [line, bytes] = [Buffer.concat(this.#pieces).toString().trim(), this.#bytes];
    [this.#pieces, this.#bytes] = [[], 0];
    if (this.#closed) return;
    if (bytes > mostMessageBytes) {
      const [, id] = idAtStart.exec(line) ?? idAtEnd.exec(line) ?? [];
      const message = `${pastLimit('message', bytes)} Send text in parts, and give an image by its path.`;
      this.#refuse(id && (JSON.parse(id) as RequestId), { code: ErrorCode.InvalidRequest, message });
    } else if (line !== '') this.#parse(line);
  }

  /** No error quotes the line, which may hold a password. */
  #parse(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      const message = `A line of ${line.length} characters is not JSON. Send one JSON-RPC message on each line.`;
      return this.#refuse(undefined, { code: ErrorCode.ParseError, message });
    }
    const { data } = JSONRPCMessageSchema.safeParse(value);
    if (data && !('method' in data && isDeeperThan(mostDepth, data))) return this.onmessage?.(data);
    // Two ends that answered each other's errors would never stop.
    if (isAnswer(value)) return;
    const message = data
      ? `The message is nested more than ${mostDepth} deep. Flatten it.`
      : 'That is not a JSON-RPC 2.0 message. Send one object with jsonrpc, id, method and params.';
    this.#refuse(withId.safeParse(value).data?.id, { code: ErrorCode.InvalidRequest, message });
  }
}

function pastLimit(what: string, bytes: number): string {
  return `The ${what} has ${bytes} bytes, and the limit is ${mostMessageBytes / 1e6} MB.`;
}

function isAnswer(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !('method' in value) && ('error' in value || 'result' in value);
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

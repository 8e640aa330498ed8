import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { CallListener, CallRecord } from '../contract/listener';
import type { ToolResult } from '../contract/records';
import { messageOf, Refusal } from '../contract/refusal';
import type { Secrets } from '../contract/secrets';
import { forTheRecord, imagesOf, refusalOf } from '../driver/answers';
import { toolNamed } from '../driver/registry';
import { Clock } from '../evidence/clock';
import { Transcript } from '../evidence/transcript';
import type { ProtocolError } from './line-transport';

export function openTranscript(file: string, secrets: Secrets): Transcript {
  try {
    mkdirSync(dirname(resolve(file)), { recursive: true });
    return new Transcript(file, new Clock(), secrets);
  } catch (error) {
    throw new Refusal('invalid_arguments', `Cannot write the transcript: ${messageOf(error)}. Give another file.`);
  }
}

type Asked = Pick<CallRecord, 'id' | 'tool' | 'transport' | 'started' | 'arguments'>;

/** The record of a call that no session in this process has seen. What may be a password is withheld. */
export function recordOf(asked: Asked, result: ToolResult): CallRecord {
  const { isError, structuredContent } = result;
  const tool = toolNamed(asked.tool);
  return {
    ...asked,
    kind: tool?.kind ?? 'observation',
    ended: performance.now(),
    arguments: forTheRecord(asked.arguments, tool?.sensitive),
    isError,
    structuredContent,
    images: imagesOf(result),
    aimed: { path: [] },
  };
}

export function noteProtocolError(listener: CallListener, transport: string, { code, message }: ProtocolError): void {
  const structuredContent = refusalOf(new Refusal('invalid_arguments', message, { protocol_error: code }));
  const asked = { id: 0, tool: '(protocol)', transport, started: performance.now(), arguments: {} };
  listener.afterCall(recordOf(asked, { isError: true, structuredContent, content: [] }));
}

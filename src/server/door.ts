import { z } from 'zod';
import type { Aimed } from '../contract/listener';
import type { ToolResult } from '../contract/records';
import type { CallOptions } from '../driver/session';

/** One client's way to the tools, wherever they run. */
export interface Door {
  /** The answer to `tools/list`. */
  listTools(): Promise<object[]> | object[];
  /** Never rejects: a failure on the way is a refusal too. */
  callTool(name: string, args?: Record<string, unknown>, options?: CallOptions): Promise<ToolResult>;
  /** Cuts its calls short, and frees what its sessions own. */
  close(): Promise<void>;
}

/**
 * Only the driver knows what is a secret. A client that keeps a transcript sets this key in a request's `_meta`, and
 * finds under it in the answer's what may be written down.
 */
export const recordKey = 'deskwright/record';

export const redactedRecord = z.object({
  arguments: z.unknown(),
  result: z.record(z.string(), z.unknown()).optional().describe('Left out if there is no secret.'),
  aimed: z.custom<Aimed>().describe('Its times are in milliseconds since 1970.'),
  secrets: z.array(z.string()).optional().describe('Given only to the test whose desktop it is.'),
});

/** The same aim on a clock that is `ms` ahead. */
export function shifted(aimed: Aimed, ms: number): Aimed {
  return { ...aimed, path: aimed.path.map((step) => ({ ...step, time: step.time + ms })) };
}

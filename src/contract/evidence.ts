// The records of an evidence directory. Each carries the version of its format.
import { z } from 'zod';

export const formatVersion = 1;
export const version = z.literal(formatVersion);

/** A line of `tool-calls.jsonl`. */
export const toolCall = z.object({
  version,
  id: z.int(),
  time: z.iso.datetime(),
  offset_ms: z.number(),
  duration_ms: z.number(),
  transport: z.string(),
  tool: z.string(),
  arguments: z.unknown(),
  is_error: z.boolean(),
  result: z.record(z.string(), z.unknown()),
  images: z.array(z.object({ length: z.int(), sha256: z.string() })),
  folded: z
    .int()
    .optional()
    .describe('How many calls before this one had the same request and answer, and are left out.'),
});

/** `processes.json`: every process that a test's desktop is known to have held. */
export const ownedProcesses = z.object({
  version,
  processes: z.array(
    z.object({ boot_id: z.string(), pid_namespace: z.string(), uid: z.int(), pid: z.int(), start_time: z.number() }),
  ),
});

/** `fixture-state.json`: the merged journal of each app that kept one. */
export const fixtureState = z.object({
  version,
  apps: z.array(
    z.object({ command: z.string(), state: z.record(z.string(), z.unknown()), problem: z.string().optional() }),
  ),
});

export type ToolCall = z.output<typeof toolCall>;

import { z } from 'zod';
import { argumentsOf, defineTool } from '../tool';

export const sessionTools = {
  start_session: defineTool({
    kind: 'lifecycle',
    description:
      'Starts an empty session, with tokens, held keys and buttons, and a recording of its own. Calls join it by giving its name as session. Optional: calls without a name share an unnamed session.',
    input: argumentsOf({}),
    output: z.object({
      session: z.string().optional(),
      active: z.literal(true),
      created: z.boolean().describe('False if it was running already, and is unchanged.'),
      idle_timeout_ms: z.number().optional().describe('It ends after this long without a call.'),
    }),
    outsideSessions: true,
    run: async ({ client: { sessions } }, { session }) => ({
      session,
      active: true as const,
      created: sessions.start(session),
      idle_timeout_ms: sessions.idleMs,
    }),
  }),

  end_session: defineTool({
    kind: 'lifecycle',
    description:
      'Ends a session once its calls have finished: revokes its tokens, releases its keys and buttons, and stops its recording. Apps go on running.',
    input: argumentsOf({}),
    output: z.object({
      session: z.string().optional(),
      active: z.literal(false),
      ended: z.boolean().describe('False if no such session was running.'),
    }),
    outsideSessions: true,
    run: async ({ client: { sessions } }, { session }) => ({
      session,
      active: false as const,
      ended: await sessions.end(session),
    }),
  }),
};

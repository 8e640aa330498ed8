import { z } from 'zod';
import { argumentsOf, defineTool } from '../tool';

export const sessionTools = {
  start_session: defineTool({
    kind: 'lifecycle',
    description:
      'Starts an empty session, with tokens, held keys and buttons, and a recording of its own. Calls join it by giving its name as session. Optional: calls without a name share an unnamed session.',
    input: argumentsOf({
      idle_timeout_ms: z.int().min(1).max(1e9).optional().describe('Ends it after this long without a call.'),
    }),
    output: z.object({
      session: z.string().optional(),
      active: z.literal(true),
      created: z.boolean().describe('False if it was running already.'),
      idle_timeout_ms: z.number().optional().describe('It ends after this long without a call.'),
    }),
    outsideSessions: true,
    run: async ({ client: { sessions } }, { session, idle_timeout_ms }) => ({
      session,
      active: true as const,
      ...sessions.start(session, idle_timeout_ms),
    }),
  }),

  rest_input: defineTool({
    kind: 'lifecycle',
    description: 'Undoes at once what background input keeps up for a moment after a gesture.',
    input: argumentsOf({
      release: z.boolean().default(false).describe('Also lets go of the keys and buttons that this client holds.'),
    }),
    output: z.object({}),
    outsideSessions: true,
    async run({ client, driver }, { release }) {
      if (release) await client.sessions.releaseAll();
      await driver.rest();
      return {};
    },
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

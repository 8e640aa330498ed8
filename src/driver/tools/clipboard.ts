import { z } from 'zod';
import { actionResult } from '../../contract/records';
import { argumentsOf, defineTool } from '../tool';

export const clipboardTools = {
  clipboard_read: defineTool({
    kind: 'observation',
    description: "Gives the clipboard's text, which is empty if it holds none.",
    input: argumentsOf({ include_text: z.boolean().default(true) }),
    output: z.object({ text: z.string().optional(), length: z.int() }),
    async run(call, { include_text }) {
      // A copy that was just pressed has happened once its app has read the keys.
      await Promise.all(call.driver.apps.all.map((app) => call.catchUp(app)));
      const text = await call.backend.clipboard.read(call.progress);
      return { text: include_text ? text : undefined, length: text.length };
    },
  }),

  clipboard_write: defineTool({
    kind: 'action',
    description: 'Puts text on the clipboard, and serves it until an app copies something else.',
    input: argumentsOf({ text: z.string().max(64 * 1024 * 1024) }),
    output: actionResult,
    async run(call, { text }) {
      await call.backend.clipboard.checkWrite?.();
      await call.send('clipboard', 'background', () => call.backend.clipboard.write(text));
      return call.done();
    },
  }),
};

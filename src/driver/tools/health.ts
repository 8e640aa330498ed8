import { z } from 'zod';
import { packageVersion } from '../../contract/package';
import { messageOf } from '../../contract/refusal';
import type { Call } from '../call';
import { argumentsOf, defineTool } from '../tool';

const check = z.object({ name: z.string(), status: z.enum(['pass', 'fail']), detail: z.string() });
type Check = z.output<typeof check>;

/** Each asks the desktop something, changes nothing, and says what it found. */
const probes = {
  async windows({ driver }: Call): Promise<string> {
    return `${(await driver.scene()).windows.length} windows were listed`;
  },
  async accessibility({ accessibility, progress }: Call): Promise<string> {
    const problem = await accessibility.probe(progress);
    if (problem !== undefined) throw new Error(problem);
    return 'the accessibility bus answered';
  },
  async screen_capture({ backend }: Call): Promise<string> {
    const { width, height } = await backend.capture.screen();
    return `a picture of ${width}×${height} was taken`;
  },
  async pointer({ backend }: Call): Promise<string> {
    const { x, y } = await backend.input.pointer();
    return `the pointer is at (${x}, ${y}); no input was sent`;
  },
};

function probe(call: Call, name: keyof typeof probes): Promise<Check> {
  return probes[name](call).then(
    (detail) => ({ name, status: 'pass', detail }),
    (error: unknown) => ({ name, status: 'fail', detail: messageOf(error) }),
  );
}

export const healthTools = {
  get_config: defineTool({
    kind: 'observation',
    description: "Gives the driver's version, and the settings that hold for this client.",
    input: argumentsOf({}),
    output: z.object({
      version: z.string(),
      platform: z.string(),
      transport: z.string(),
      screen: z.object({ width: z.int(), height: z.int() }),
      delivery_mode: z.enum(['auto', 'background', 'foreground']),
      deliveries: z.array(z.enum(['background', 'foreground'])),
      recording: z.boolean(),
    }),
    run: async ({ backend, client, start }) => ({
      version: packageVersion,
      platform: process.platform,
      transport: start.transport,
      screen: backend.windows.screen,
      delivery_mode: client.delivery,
      deliveries: [...backend.input.deliveries],
      recording: client.recording !== undefined,
    }),
  }),

  health_report: defineTool({
    kind: 'observation',
    description: 'Probes the windows, the accessibility bus, capture and the pointer, and says what each answered.',
    input: argumentsOf({}),
    output: z.object({ version: z.string(), ok: z.boolean(), checks: z.array(check) }),
    async run(call) {
      const checks = await Promise.all(
        (Object.keys(probes) as (keyof typeof probes)[]).map((name) => probe(call, name)),
      );
      return { version: packageVersion, ok: checks.every(({ status }) => status === 'pass'), checks };
    },
  }),

  check_permissions: defineTool({
    kind: 'observation',
    description: 'Tries reading accessibility and capturing the screen, and says whether each was allowed.',
    input: argumentsOf({}),
    output: z.object({ accessibility: z.boolean(), screen_capture: z.boolean(), checks: z.array(check) }),
    async run(call) {
      const checks = await Promise.all([probe(call, 'accessibility'), probe(call, 'screen_capture')]);
      return { accessibility: checks[0].status === 'pass', screen_capture: checks[1].status === 'pass', checks };
    },
  }),
};

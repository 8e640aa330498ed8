import { z } from 'zod';
import type { CallStart } from '../contract/listener';
import type { Call } from './call';

/** A tool, defined once. The typed methods, the transports and the reference page all come from this. */
export interface Tool<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  kind: CallStart['kind'];
  description: string;
  input: Input;
  output: Output;
  /** It does not wait its turn behind other calls for the same app: it asks the app nothing, or takes turns itself. */
  unordered?: boolean;
  /** It starts or ends the session that it names, and so runs in none. */
  outsideSessions?: boolean;
  /** Its argument of this name may be a password, and is written down only once the call has shown that it is not. */
  sensitive?: string;
  /** How long it may wait for an app, unless `timeout_ms` says otherwise. */
  timeoutMs?: number;
  run(call: Call, args: z.output<Input>): Promise<z.output<Output>>;
  /** The answer as text, for readers that want less than its JSON. */
  summarize?(output: z.output<Output>): string;
}

export function timeoutOf(tool: Tool | undefined, { timeout_ms }: Record<string, unknown>): number {
  return typeof timeout_ms === 'number' ? timeout_ms : (tool?.timeoutMs ?? 10_000);
}

export function defineTool<Input extends z.ZodType, Output extends z.ZodType>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}

/** The arguments of a tool. Unknown ones are refused. */
export function argumentsOf<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & typeof everyTool, z.core.$strict> {
  return z.strictObject({ ...shape, ...everyTool });
}

export const sessionName = z.string().min(1).max(100);

export const everyTool = {
  timeout_ms: z
    .number()
    .min(0)
    .max(2 ** 31)
    .optional()
    .describe('How long to wait for the app.'),
  session: sessionName.optional().describe('A name given to start_session. Without it, the unnamed session.'),
};

export const windowArguments = {
  pid: z.int().positive().optional().describe('Any process of the launch. Alone, it serves if the app has one window.'),
  window_id: z.int().positive().optional(),
};

export const deliveryArgument = {
  delivery_mode: z.enum(['auto', 'background', 'foreground']).optional(),
};

export const elementArguments = { ...windowArguments, element_token: z.string().max(200), ...deliveryArgument };

export const targetArguments = {
  ...windowArguments,
  ...deliveryArgument,
  element_token: z.string().max(200).optional(),
  x: z
    .number()
    .optional()
    .describe("From the window's corner; from the element's with a token; from the screen's with scope desktop."),
  y: z.number().optional(),
  scope: z
    .enum(['window', 'desktop'])
    .optional()
    .describe('With desktop, the input is aimed at no window, and goes in the foreground.'),
  snapshot_id: z
    .string()
    .nullable()
    .optional()
    .describe('The observation that x and y were read from: by default the latest of the window, and none if null.'),
};

export type TargetArguments = z.output<z.ZodObject<typeof targetArguments>>;

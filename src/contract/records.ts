// The shapes that tools answer with.
import { z } from 'zod';
import { ariaElement } from './aria';
import { refusalCodes } from './refusal';
import { roles } from './roles';

export const rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export const exit = z.object({ code: z.int().nullable(), signal: z.string().nullable() });

export const windowRecord = z.object({
  pid: z.int(),
  window_id: z.int(),
  title: z.string(),
  kind: z.enum(['normal', 'dialog', 'popup', 'hint']),
  bounds: rect.describe('The area that the app draws, in screen pixels.'),
  z_index: z.int().describe('Higher is nearer the top.'),
  active: z.boolean(),
  modal: z.boolean(),
  minimized: z.boolean(),
  maximized: z.boolean(),
  is_on_screen: z.boolean(),
  covered: z.boolean().describe('A window of another app hides some of it.'),
});

/** The `native_role` of what was found by its pixels. Its states mean nothing. */
export const sightingRole = 'pixels';

export const elementRecord = z.object({
  element_token: z.string(),
  window_id: z.int().optional(),
  role: z.enum(roles),
  native_role: z.string(),
  label: z.string(),
  text: z.string().optional().describe('Never given for a password field.'),
  value: z.number().optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  frame: rect.optional().describe('In screen pixels.'),
  depth: z.int(),
  visible: z.boolean(),
  enabled: z.boolean(),
  may_be_disabled: z.literal(true).optional().describe('Its toolkit calls it enabled in either case.'),
  focused: z.boolean(),
  editable: z.boolean(),
  selected: z.boolean(),
  checked: z.union([z.boolean(), z.literal('mixed')]).optional(),
  pressed: z.boolean().optional(),
  expanded: z.boolean().optional(),
  password: z.literal(true).optional(),
  unlisted: z.literal(true).optional().describe('It has more children than are listed.'),
  attributes: z.record(z.string(), z.string()).optional(),
  actions: z.array(z.string()).optional(),
  outline: z.string().optional(),
  aria: z
    .array(z.union([z.string(), ariaElement]))
    .optional()
    .describe('The outline, as data.'),
});

export const pictureRecord = z.object({
  width: z.int(),
  height: z.int(),
  scale: z.number().describe('Pixels of the picture for each pixel of the screen.'),
  exact_window: z.boolean().describe("It holds that window's own pixels and no other app's."),
  freshness: z
    .enum(['changed', 'unchanged', 'covered'])
    .describe("Against this client's last picture of the same thing."),
});

export const actionResult = z.object({
  sent: z.union([z.boolean(), z.literal('unknown')]),
  effect: z.enum(['confirmed', 'unverifiable', 'partial', 'refused']),
  route: z.enum(['input', 'accessibility', 'window_manager', 'clipboard', 'shell', 'none']),
  delivery: z.enum(['foreground', 'background', 'none']),
});

const refusalResult = actionResult.extend({ code: z.enum(refusalCodes), message: z.string() }).loose();

export type WindowRecord = z.output<typeof windowRecord>;
export type ElementRecord = z.output<typeof elementRecord>;
export type PictureRecord = z.output<typeof pictureRecord>;
export type ActionResult = z.output<typeof actionResult>;
export type RefusalResult = z.output<typeof refusalResult>;

/** A tool's answer, as MCP carries it. */
export interface ToolResult<Output = Record<string, unknown>> {
  isError: boolean;
  structuredContent: Output;
  content: ({ type: 'text'; text: string } | { type: 'image'; mimeType: 'image/png'; data: string })[];
}

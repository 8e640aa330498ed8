// What an outside driver can be asked, and how its answers read in our terms.
import { z } from 'zod';
import { actionResult, type ToolResult } from '../../contract/records';
import { Refusal, refusalCodes } from '../../contract/refusal';
import { toolNamed } from '../../driver/registry';

export interface ListedTool {
  name: string;
  inputSchema?: { properties?: Record<string, unknown>; required?: string[]; additionalProperties?: unknown };
}

export interface Listing {
  accepts(tool: string, argument: string): boolean;
  /** Why the call cannot be put to this driver, if it cannot. */
  lackOf(tool: string, args: Record<string, unknown>): string | undefined;
}

/** The refusal of a call that the driver has no words for. It says nothing of how well the driver works. */
export function inexpressible(why: string): Refusal {
  return new Refusal('unsupported', `${why}.`, { inexpressible: true });
}

/** A driver that lists no tools is taken to have ours. */
export function listingOf(tools: ListedTool[] | undefined, own: boolean): Listing {
  const schemas = new Map(tools?.map(({ name, inputSchema }) => [name, inputSchema ?? {}]));
  const inOurs = (tool: string, argument: string): boolean => {
    const input = toolNamed(tool)?.input;
    return input instanceof z.ZodObject && argument in input.shape && (own || argument === 'delivery_mode');
  };
  return {
    accepts: (tool, argument) =>
      schemas.get(tool)?.properties ? argument in schemas.get(tool)!.properties! : inOurs(tool, argument),
    lackOf(tool, args) {
      if (schemas.size === 0) return undefined;
      if (!schemas.has(tool)) return `has no tool ${tool}`;
      const { properties, additionalProperties } = schemas.get(tool)!;
      const closed = properties && Object.keys(properties).length > 0 && !additionalProperties;
      // An argument that no driver has is the caller's mistake, and the driver's to refuse.
      const input = toolNamed(tool)?.input;
      const lacking = Object.keys(args).filter(
        (name) => closed && !(name in properties) && input instanceof z.ZodObject && name in input.shape,
      );
      return lacking.length > 0 ? `has no argument ${lacking.join(' or ')} for ${tool}` : undefined;
    },
  };
}

/** Gives an answer the fields that ours have. Those of its own that this replaces are kept under `original`. */
export function normalize(tool: string, args: Record<string, unknown>, result: Partial<ToolResult>): ToolResult {
  const { isError = false, content = [] } = result;
  const given = result.structuredContent ?? {};
  const isAction = toolNamed(tool)?.kind === 'action';
  if (!isError && !isAction) return { isError, content, structuredContent: given };

  const code = z.enum(refusalCodes).safeParse(given.code).data;
  const refused = isError && (!isAction || (code !== undefined && code !== 'outcome_unknown'));
  const { sent, effect, route, delivery } = actionResult.shape;
  const asked = delivery.catch('none').parse(args.delivery_mode);
  const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  const ours: Record<string, unknown> = {
    sent: sent.catch(isError ? !refused && 'unknown' : true).parse(given.sent),
    effect: effect.catch(refused ? 'refused' : 'unverifiable').parse(given.effect),
    route: route.catch('none').parse(given.route),
    delivery: delivery.catch(refused ? 'none' : asked).parse(given.delivery),
    ...(isError && {
      code: code ?? (isAction ? 'outcome_unknown' : 'internal_error'),
      message: z
        .string()
        .catch(text || 'The driver gave no reason.')
        .parse(given.message),
    }),
  };
  const replaced = Object.entries(given).filter(([key, value]) => key in ours && ours[key] !== value);
  const original = replaced.length > 0 && { original: Object.fromEntries(replaced) };
  return { isError, content, structuredContent: { ...given, ...ours, ...original } };
}

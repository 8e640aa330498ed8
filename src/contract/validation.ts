import type { z } from 'zod';
import { Refusal } from './refusal';

/** Checks input from a user. `what` names it in the refusal, which lists the valid keys or values. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(input, { error: listValidKeys });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new Refusal('invalid_arguments', `Invalid ${what}. ${problems.join('; ')}`);
}

function listValidKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `${JSON.stringify(issue.input)} is not one of: ${issue.values.join(', ')}`;
  if (issue.code !== 'unrecognized_keys') return undefined;
  const valid = Object.keys((issue.inst as z.ZodObject).shape);
  return `Unknown ${issue.keys.map((key) => JSON.stringify(key)).join(', ')}. Valid: ${valid.join(', ') || 'none'}`;
}

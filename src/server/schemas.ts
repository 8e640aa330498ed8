import { z } from 'zod';
import { tools } from '../driver/registry';
import { shellTools } from '../driver/tools/shell';
import type { Tool } from '../driver/tool';

export type Schema = z.core.JSONSchema.JSONSchema;

export const everyToolByName = Object.entries(tools) as [string, Tool][];

/**
 * JSON Schema in the subset that every draft, and every model's tool interface, takes: no `$ref`, `oneOf`, `const`
 * or list of types.
 * A type that holds itself is spelled out once, and is loose within itself; the driver still checks all of it.
 */
export function plainSchema(type: z.ZodType, io: 'input' | 'output'): Schema {
  const { $defs = {}, $schema: _draft, ...root } = z.toJSONSchema(type, { io });
  const plain = (schema: Schema, within: string[]): Schema => {
    const { $ref, oneOf, anyOf = oneOf, const: only, propertyNames: _names, ...rest } = schema;
    if ($ref) {
      const target = $defs[$ref.replace('#/$defs/', '')]!;
      if (!within.includes($ref)) return plain({ ...target, ...rest }, [...within, $ref]);
      const description = 'Of the same form as the one that holds it.';
      return { type: target.type, ...(target.type === 'array' && { items: { type: 'object' } }), description };
    }
    const inner = (each: unknown): Schema => plain(each as Schema, within);
    if (anyOf) rest.anyOf = anyOf.map(inner);
    if (Array.isArray(rest.type)) {
      rest.anyOf = rest.type.map((each) => ({ type: each }));
      delete rest.type;
    }
    if (only !== undefined) rest.enum = [only];
    if (rest.items) rest.items = inner(rest.items);
    if (typeof rest.additionalProperties === 'object') rest.additionalProperties = inner(rest.additionalProperties);
    if (rest.properties)
      rest.properties = Object.fromEntries(Object.entries(rest.properties).map(([key, each]) => [key, inner(each)]));
    // These say only that it is an integer.
    if (rest.minimum === Number.MIN_SAFE_INTEGER) delete rest.minimum;
    if (rest.maximum === Number.MAX_SAFE_INTEGER) delete rest.maximum;
    return rest;
  };
  return plain(root, []);
}

/** The answer to `tools/list`. It has no output schemas, as clients hold refusals to them too. */
export function listTools(withShell = true): object[] {
  return everyToolByName
    .filter(([name]) => withShell || !(name in shellTools))
    .map(([name, { kind, description, input }]) => ({
      name,
      description,
      inputSchema: plainSchema(input, 'input'),
      annotations: { readOnlyHint: kind === 'observation' },
    }));
}

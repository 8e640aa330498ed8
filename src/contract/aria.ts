// A tree as Playwright's ARIA snapshots see it, and its YAML.
import { z } from 'zod';

export const ariaElement = z.object({
  role: z.string(),
  name: z.string(),
  /** Each state is absent from an element that cannot have it. */
  checked: z.union([z.boolean(), z.literal('mixed')]).optional(),
  disabled: z.boolean().optional(),
  expanded: z.boolean().optional(),
  active: z.boolean().optional(),
  invalid: z.boolean().optional(),
  level: z.number().optional(),
  pressed: z.union([z.boolean(), z.literal('mixed')]).optional(),
  required: z.boolean().optional(),
  selected: z.boolean().optional(),
  url: z.string().optional(),
  placeholder: z.string().optional(),
  get children() {
    return z.array(z.union([z.string(), ariaElement]));
  },
});

export type AriaElement = z.output<typeof ariaElement>;
/** A string is a run of text. */
export type AriaNode = AriaElement | string;

/** Those in brackets, in the order in which they are written. `active`, the focus, is matched but never written. */
export const ariaStates = [
  'checked',
  'disabled',
  'expanded',
  'invalid',
  'level',
  'pressed',
  'required',
  'selected',
] as const;
export const ariaProperties = ['url', 'placeholder'] as const;

/** YAML allows a key no more than 1024 characters. */
const longestName = 900;

export function yamlOf(nodes: readonly AriaNode[]): string {
  return nodes.flatMap((node) => linesOf(node, '')).join('\n');
}

function linesOf(node: AriaNode, indent: string): string[] {
  if (typeof node === 'string') return [`${indent}- text: ${scalarOf(node)}`];
  const head = `${indent}- ${keyOf(node)}`;
  const properties = ariaProperties.flatMap((name) =>
    node[name] ? `${indent}  - /${name}: ${scalarOf(node[name])}` : [],
  );
  const [first, ...rest] = node.children;
  if (properties.length === 0 && first === undefined) return [head];
  if (properties.length === 0 && typeof first === 'string' && rest.length === 0) return [`${head}: ${scalarOf(first)}`];
  return [`${head}:`, ...properties, ...node.children.flatMap((child) => linesOf(child, `${indent}  `))];
}

function keyOf(element: AriaElement): string {
  const { role, name } = element;
  const quoted = JSON.stringify(name);
  const states = ariaStates.map((state) => {
    const value = element[state];
    return !value ? '' : value === true ? ` [${state}]` : ` [${state}=${value}]`;
  });
  const keyWith = (named: string): string => {
    const key = `${role}${named}${states.join('')}`;
    return needsQuotes(key) ? `'${key.replaceAll("'", "''")}'` : key;
  };
  const key = keyWith(name && ` ${quoted}`);
  return name.length > longestName || key.length > 1000 ? keyWith('') : key;
}

function scalarOf(text: string): string {
  return needsQuotes(text) ? JSON.stringify(text) : text;
}

/** Whether any version of YAML could read it as something other than this text. */
function needsQuotes(text: string): boolean {
  return (
    /^[-?&*[\],!>|@"'#%\s]|\s$|:(\s|$)|\s#|[\p{Cc}\p{Cs}{}`]/u.test(text) ||
    /^(y|n|yes|no|true|false|on|off|null|~|\+?\.(inf|nan))$/i.test(text) ||
    !Number.isNaN(Number(text))
  );
}

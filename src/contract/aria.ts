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
  const lines: string[] = [];
  for (const node of nodes) addLines(lines, node, '');
  return lines.join('\n');
}

function addLines(lines: string[], node: AriaNode, indent: string): void {
  if (typeof node === 'string') return void lines.push(`${indent}- text: ${scalarOf(node)}`);
  const { children } = node;
  const head = `${indent}- ${keyOf(node)}`;
  const properties = ariaProperties.filter((name) => node[name]);
  if (properties.length === 0 && children.length === 0) return void lines.push(head);
  if (properties.length === 0 && children.length === 1 && typeof children[0] === 'string')
    return void lines.push(`${head}: ${scalarOf(children[0])}`);
  lines.push(`${head}:`);
  for (const name of properties) lines.push(`${indent}  - /${name}: ${scalarOf(node[name]!)}`);
  for (const child of children) addLines(lines, child, `${indent}  `);
}

function keyOf(element: AriaElement): string {
  const { role, name } = element;
  let states = '';
  for (const state of ariaStates) {
    const value = element[state];
    if (value) states += value === true ? ` [${state}]` : ` [${state}=${value}]`;
  }
  const key = name && name.length <= longestName ? asKey(`${role} ${JSON.stringify(name)}${states}`) : undefined;
  return key && key.length <= 1000 ? key : asKey(role + states);
}

function asKey(text: string): string {
  return needsQuotes(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function scalarOf(text: string): string {
  return needsQuotes(text) ? JSON.stringify(text) : text;
}

/** Whether any version of YAML could read it as something other than this text. */
function needsQuotes(text: string): boolean {
  // Most are words with a space among them.
  if (/^[a-zA-Z]+ [\w "[\]]*[\w"\]]$/.test(text)) return false;
  return (
    /^[-?&*[\],!>|@"'#%\s]|\s$|:(\s|$)|\s#|[\p{Cc}\p{Cs}{}`]/u.test(text) ||
    /^(y|n|yes|no|true|false|on|off|null|~|\+?\.(inf|nan))$/i.test(text) ||
    !Number.isNaN(Number(text))
  );
}

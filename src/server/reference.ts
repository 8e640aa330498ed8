import { everyTool, timeoutOf, type Tool } from '../driver/tool';
import { everyToolByName, plainSchema, type Schema } from './schemas';

/** A longer list of values is left to the schema itself. */
const mostValuesShown = 12;

const code = (value: unknown): string => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;
const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const fieldsOf = (schema: Schema): [string, Schema][] => Object.entries(schema.properties ?? {}) as [string, Schema][];

/** The page docs/tools.md. */
export function referencePage(): string {
  const common = plainSchema(everyToolByName[0]![1].input, 'input');
  return `${[
    '# Tools',
    'Made from the registry by `npm run docs`. [The driver](driver.md) explains targets, tokens, outcomes and error codes,\nand [MCP](mcp.md) the servers. `tools/list` gives the whole schema of each input.',
    everyToolByName.map(([name]) => `[${code(name)}](#${name})`).join(', '),
    'Every tool takes these, and refuses arguments that it does not know:',
    tableOf('Argument', common, (name) => name in everyTool),
    ...everyToolByName.flatMap(([name, tool]) => sectionOf(name, tool)),
  ]
    .filter(Boolean)
    .join('\n\n')}\n`;
}

function sectionOf(name: string, tool: Tool): string[] {
  const output = plainSchema(tool.output, 'output');
  const isOutcome = (field: string): boolean =>
    'sent' in (output.properties ?? {}) && /^(sent|effect|route|delivery)$/.test(field);
  const outcome = isOutcome('sent') ? ' Answers with an [outcome](driver.md#outcomes).' : '';
  return [
    `## ${name}`,
    tool.description,
    `Kind: ${tool.kind}. Default timeout: ${timeoutOf(tool, {}) / 1000} s.${outcome}`,
    tableOf('Argument', plainSchema(tool.input, 'input'), (field) => !(field in everyTool)),
    tableOf('Answer', output, (field) => !isOutcome(field)),
  ];
}

function tableOf(heading: 'Argument' | 'Answer', schema: Schema, shown: (name: string) => boolean): string {
  const rows = fieldsOf(schema)
    .filter(([name]) => shown(name))
    .map(([name, field]) => {
      const required = schema.required?.includes(name);
      const notes = [
        heading === 'Argument' ? required && 'Required.' : !required && 'Not always given.',
        field.description,
        field.default !== undefined && `Default: \`${JSON.stringify(field.default)}\`.`,
      ];
      return row([code(name), typeOf(field), notes.filter(Boolean).join(' ')]);
    });
  return rows.length === 0 ? '' : [row([heading, 'Type', 'Notes']), '|---|---|---|', ...rows].join('\n');
}

function typeOf(schema: Schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(' or ');
  if (schema.enum && schema.enum.length <= mostValuesShown) return schema.enum.map(code).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items as Schema)}`;
  const fields = fieldsOf(schema).map(([name, { enum: values }]) =>
    name === 'by' && values ? `by: ${values.join('/')}` : name,
  );
  if (fields.length > 0) return code(`{ ${fields.join(', ')} }`);
  const { type = 'any', minimum, maximum } = schema;
  const range = `${minimum === undefined ? '' : ` from ${minimum}`}${maximum === undefined ? '' : ` up to ${maximum}`}`;
  return `${String(type)}${range}`;
}

import type { ToolResult } from '../contract/records';
import { type ToolInput, type ToolName, type ToolOutput, tools } from '../driver/registry';
import type { Context } from './context';

type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Rest}`
  ? `${Head}${Capitalize<CamelCase<Rest>>}`
  : Name;

type Method<Name extends ToolName> = (
  ...args: Record<string, never> extends ToolInput<Name> ? [args?: ToolInput<Name>] : [args: ToolInput<Name>]
) => Promise<ToolOutput<Name> & { png?: Buffer }>;

/** The driver's tools. Each is a method, under its own name and in camel case, that throws a `Refusal`. */
export type Driver = { [Name in ToolName as Name | CamelCase<Name>]: Method<Name> } & {
  /** Calls a tool, and answers as MCP does: a refusal is an answer with `isError`, not an exception. */
  // oxlint-disable-next-line typescript/no-explicit-any -- the shape depends on the tool and on `isError`
  call(tool: ToolName | (string & {}), args?: unknown): Promise<ToolResult<Record<string, any>>>;
};

export function typedDriver(context: Context): Driver {
  const methods = (Object.keys(tools) as ToolName[]).flatMap((name) => {
    const method = (args: ToolInput<ToolName> = {}): Promise<unknown> =>
      context.step(`driver.${name}`, () => context.session.run(name, args, { direct: true }));
    return [name, name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())].map((alias) => [alias, method]);
  });
  const call = (tool: string, args?: unknown): Promise<ToolResult> =>
    context.step(`driver.${tool}`, async () => {
      const result = await context.session.call(tool, args, { direct: true });
      context.tell(result.structuredContent.code);
      return result;
    });
  return { ...Object.fromEntries(methods), call } as Driver;
}

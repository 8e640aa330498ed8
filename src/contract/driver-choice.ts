import { basename } from 'node:path';
import { z } from 'zod';
import { slugOf } from './text';

const word = z.string().min(1);
const shared = { name: word.optional(), env: z.record(z.string(), z.string()).optional() };
const builtIn = ['in-process', 'mcp', 'cua-driver'] as const;

/** Which driver carries out a test's calls. A string may also be a command line, or the path of a module. */
export const driverChoice = z.union(
  [
    word,
    z.strictObject({ command: word, args: z.array(z.string()).optional(), ...shared }),
    z.strictObject({ module: word, ...shared }),
  ],
  `expected ${builtIn.map((name) => `'${name}'`).join(', ')}, { command, args } for an MCP server, or { module }`,
);

export type DriverChoice = (typeof builtIn)[number] | (string & {}) | Exclude<z.input<typeof driverChoice>, string>;

/** The choice with nothing left to its spelling. */
export function spellOut(choice: DriverChoice): (typeof builtIn)[number] | Exclude<DriverChoice, string> {
  if (typeof choice !== 'string') return choice;
  const known = builtIn.find((name) => name === choice);
  if (known) return known;
  if (/^\S+\.[cm]?[jt]s$/.test(choice)) return { module: choice };
  return { command: '/bin/sh', args: ['-c', choice], name: slugOf(choice.replace(/\S*\//g, '')) || 'command' };
}

/** How reports name a driver. */
export function nameOfDriver(choice: DriverChoice): string {
  const driver = spellOut(choice);
  if (typeof driver === 'string') return driver;
  return driver.name ?? ('module' in driver ? basename(driver.module).replace(/\.\w+$/, '') : basename(driver.command));
}

export function isOwnDriver(choice: DriverChoice): boolean {
  return choice === 'in-process' || choice === 'mcp';
}

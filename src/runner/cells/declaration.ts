import { basename } from 'node:path';
import { z } from 'zod';
import { type DriverChoice, driverChoice } from '../../contract/driver-choice';
import { type CellFacts, cellFacts } from '../../contract/run';
import { slugOf } from '../../contract/text';
import { validate } from '../../contract/validation';
import { type LaunchOptions, launchOptions } from '../../locators/options';
import type { FixtureName } from './fixture-apps';

/** What a cell does, and what it expects. */
export interface CellDeclaration<Targeting = CellFacts['targeting']> {
  /** A fixture app, a program, or a launch. `name` stands for it in the cell's id. */
  app: FixtureName | (string & {}) | ({ command: string; name?: string } & LaunchOptions);
  /** Options for a fixture app, or arguments for a program. */
  args?: string[];
  /** The action's name in the cell's id. */
  action: string;
  /** By an element's token, or by a pixel. */
  targeting: Targeting;
  /** In the background, the cell runs under the sentinel. */
  delivery: CellFacts['delivery'];
  /** Delivery, or the exact codes of the refusal. */
  expected: CellFacts['expected'];
  /** The report that the cell is about, such as `trycua/cua#3761`. `--grep` finds it. */
  upstream?: string;
  /** Ends the cell's id, to tell it from one that declares the same. */
  variant?: string;
  /** The driver that it runs on where the option `driver` is not set. */
  driver?: DriverChoice;
  /** Playwright's tags. */
  tag?: string | string[];
}

const word = z.string().min(1);
const declaration = z.strictObject({
  ...cellFacts.pick({ targeting: true, delivery: true, expected: true, upstream: true }).shape,
  app: z.union(
    [word, launchOptions.extend({ command: word, name: word.optional() })],
    'expected a name, or { command, args }',
  ),
  args: z.array(z.string()).optional(),
  action: word,
  variant: word.optional(),
  driver: driverChoice.optional(),
  tag: z.union([word, z.array(word)]).optional(),
});

export function factsOf(given: CellDeclaration): CellFacts {
  const { app, action, targeting, delivery, expected, upstream, variant } = validate(declaration, given, 'cell');
  const name = typeof app === 'string' ? basename(app) : (app.name ?? basename(app.command));
  const cell_id = [
    'linux',
    slugOf(name),
    slugOf(action),
    targeting,
    delivery,
    ...(variant ? [slugOf(variant)] : []),
  ].join('-');
  return { cell_id, app: name, action, targeting, delivery, expected, upstream };
}

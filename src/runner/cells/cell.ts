import type { CellFacts } from '../../contract/run';
import type { App } from '../../locators/app';
import type { Desktop } from '../../locators/desktop';
import type { Driver } from '../../locators/typed-driver';
import type { Journal } from '../../oracles/journal';
import { atCallerOf } from '../at-caller';
import { withInternals } from '../fixtures';
import type { CellDeclaration } from './declaration';
import type { Target } from './targets';

/** What the body of a cell is given. */
export interface CellContext<Targeting = CellFacts['targeting']> {
  driver: Driver;
  /** Aims at a control, named by its accessible name, its test id, or its id in the journal's `layout`. */
  target: (name: string) => Promise<Target<Targeting>>;
  journal: Journal;
  app: App;
  desktop: Desktop;
}

export type CellBody<Targeting = CellFacts['targeting']> = (context: CellContext<Targeting>) => Promise<void>;

/**
 * Declares a test of one action on one app, with one targeting and one delivery. It passes only if what is observed is
 * what it expects: a refusal never passes for delivery, nor the reverse.
 */
export function cell<Targeting extends CellFacts['targeting']>(
  declaration: CellDeclaration<Targeting>,
  body: CellBody<Targeting>,
): void {
  const { annotations } = require('../../contract/run') as typeof import('../../contract/run');
  const { factsOf } = require('./declaration') as typeof import('./declaration');
  const facts = factsOf(declaration);
  if (typeof body !== 'function') throw new Error(`The cell ${facts.cell_id} has no body. Pass an async function.`);
  const tag = [declaration.tag ?? [], facts.upstream ? `@${facts.upstream.replace(/\s+/g, '-')}` : []].flat();
  const details = { tag, annotation: { type: annotations.cell, description: JSON.stringify(facts) } };
  const test: Parameters<typeof withInternals>[2] = ({ _deskwrightRunning: running, _deskwrightRig: rig }) =>
    (require('./run') as typeof import('./run')).runCell(running.attempt, rig, declaration, facts, body as CellBody);
  atCallerOf(cell)(withInternals, facts.cell_id, details, test);
}

import { z } from 'zod';
import { ancestorsOf, type AxNode, flatten } from '../../contract/accessibility';
import type { WindowInfo } from '../../contract/backend';
import { union } from '../../contract/geometry';
import { actionResult } from '../../contract/records';
import { allSteps, selector, type Step, textMatch } from '../../contract/selector';
import { normalize } from '../../contract/text';
import type { Call } from '../call';
import { itemsIn, ListHunt } from '../list-hunt';
import { type Found, search } from '../search';
import { withNode } from '../steps';
import { argumentsOf, defineTool, deliveryArgument, windowArguments } from '../tool';
import { appOf } from './queries';

const fewestRows = 5;
const rowRoles = /^(option|listitem|row|cell|gridcell|treeitem)$/;

/** The innermost panes that may have rows beyond those in the tree. */
async function virtualPanes(call: Call, { reading }: Found): Promise<AxNode[]> {
  const panes: AxNode[] = [];
  const lists = flatten(reading.roots).filter(
    (node) => node.children.length >= fewestRows && !/^(menu|tablist|toolbar)/.test(node.role),
  );
  for (const pane of new Set(lists.toReversed().flatMap((list) => [list, ...ancestorsOf(list).slice(0, 3)]))) {
    const inside = flatten([pane]);
    // The wheel would change these, were one to pass under the pointer.
    if (inside.some((node) => panes.includes(node) || /^(slider|spinbutton|combobox)$/.test(node.role))) continue;
    if (pane.unlisted || (await reachesBeyond(call, pane, reading.scene.windows))) panes.push(pane);
  }
  return panes;
}

async function reachesBeyond(call: Call, pane: AxNode, windows: WindowInfo[]): Promise<boolean> {
  const items = itemsIn(pane);
  const range =
    items.length >= fewestRows ? await call.accessibility.scrollRange(pane, 'y', windows, call.progress) : undefined;
  if (!range) return false;
  const ends = [items[0]!, items.at(-1)!];
  await call.accessibility.load([pane, ...ends], ['bounds'], call.progress);
  const reach = union(ends.flatMap(({ bounds }) => bounds ?? []))?.height ?? Infinity;
  // A page may leave out of its tree the spacer that gives a list its length. Rows that just overfill the view are the sign.
  const overfills =
    pane.children.some(({ role }) => rowRoles.test(role)) &&
    (pane.flicks === true || reach < 3 * (pane.bounds?.height ?? 0));
  return range.max - range.min > reach || overfills;
}

function wantedText(steps: Step[]): string | undefined {
  const matches = allSteps(steps).flatMap((step) =>
    step.by === 'role' ? (step.name ?? []) : 'match' in step ? step.match : [],
  );
  const last = matches.at(-1);
  return last && normalize('text' in last ? last.text : last.pattern.replace(/\\b|[\^$\\]/g, ''));
}

export const virtualListTools = {
  scroll_to_find: defineTool({
    kind: 'action',
    description: 'Turns the wheel over each virtual list until a selector matches. A list with no match is put back.',
    input: argumentsOf({ ...windowArguments, ...deliveryArgument, window_title: textMatch.optional(), selector }),
    output: actionResult.extend({ found: z.boolean(), lists: z.int().describe('How many were scrolled.') }),
    timeoutMs: 30_000,
    async run(call, args) {
      const deadline = call.progress;
      const app = await appOf(call, args);
      const look = (): Promise<Found> => search(call, app, args, args.selector, { items: true });
      const first = await look();
      let found = first.nodes.length > 0;
      let lists = 0;
      const { scene } = first.reading;
      for (const pane of found ? [] : await virtualPanes(call, first)) {
        const window = scene.topLevelOf(pane.surface!);
        if (found || scene.blockerOf(window)) continue;
        lists++;
        found = await new ListHunt(
          call,
          withNode({ app, window, scene }, pane),
          look,
          args.delivery_mode,
          deadline,
        ).run(wantedText(args.selector));
      }
      return { ...call.done(found ? 'confirmed' : 'unverifiable'), found, lists };
    },
  }),
};

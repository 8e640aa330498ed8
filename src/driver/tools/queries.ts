import { z } from 'zod';
import { flatten } from '../../contract/accessibility';
import { yamlOf } from '../../contract/aria';
import { elementRecord } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { roles } from '../../contract/roles';
import { selector, type Step, textMatch } from '../../contract/selector';
import type { App } from '../apps';
import type { Call } from '../call';
import { nearestTo } from '../candidates';
import { recordOf } from '../elements';
import { tokenOf } from '../observations';
import { ariaOf, loadOutlines } from '../outline';
import { actorOf } from '../rows';
import { search } from '../search';
import { resolveWindow } from '../targets';
import { argumentsOf, defineTool, windowArguments } from '../tool';

/** A dump of a failed search stays quick on any tree. */
const diagnosis = { hidden: true, items: false, maxMs: 1500, maxNodes: 5000 };

export async function appOf(
  call: Call,
  args: { pid?: number | undefined; window_id?: number | undefined },
): Promise<App> {
  return args.pid === undefined ? (await resolveWindow(call, args)).app : call.driver.apps.require(args.pid);
}

export const queryTools = {
  find_elements: defineTool({
    kind: 'observation',
    description:
      "Finds elements in all of an app's windows or in one, and gives each a token. It makes no other token stale.",
    input: argumentsOf({
      ...windowArguments,
      window_title: textMatch.optional(),
      role: z.enum(roles).optional(),
      name: z.string().optional().describe('With role, a part of the name; alone, a part of the text.'),
      selector: selector
        .optional()
        .describe('The steps of a locator, in place of role and name. With none of the three, the windows.'),
      read: z
        .array(z.enum(['text', 'value', 'bounds', 'attributes', 'actions', 'outline', 'aria']))
        .default(['bounds']),
      limit: z.int().min(0).max(100_000).default(100),
      diagnose: z
        .boolean()
        .default(false)
        .describe('Also gives the nearest candidates, from a bounded reading of the tree.'),
    }),
    output: z.object({
      elements: z.array(elementRecord),
      count: z.int().describe('Of all matches, those beyond the limit too.'),
      incomplete: z
        .string()
        .optional()
        .describe('Why there may be matches that were not seen. Without it, there are none.'),
      app_exited: z.boolean(),
      nearest: z.array(z.string()).optional(),
    }),
    async run(call, args) {
      if (args.selector && (args.role ?? args.name) !== undefined)
        throw new Refusal('invalid_arguments', 'Give selector, or role and name, not both.');
      const name = args.name === undefined ? undefined : { text: args.name };
      const steps: Step[] =
        args.selector ??
        (args.role ? [{ by: 'role', role: args.role, name }] : name ? [{ by: 'text', match: name }] : []);
      const app = await appOf(call, args);
      const reads = new Set(args.read);
      const wantsOutline = reads.has('outline') || reads.has('aria');
      const wantsContent = reads.has('text') || wantsOutline;
      const { nodes, query, reading, lines, gap, exited } = await search(
        call,
        app,
        args,
        steps,
        args.diagnose ? diagnosis : { purpose: args.read.join(), ...(wantsContent && { items: true }) },
      );

      const given = nodes.slice(0, args.limit);
      await Promise.all([
        query.load(
          given,
          args.read.filter((read) => read !== 'text' && read !== 'outline' && read !== 'aria'),
        ),
        wantsContent && query.loadText(given),
        wantsOutline && loadOutlines(query.load, given),
      ]);
      const windowIds = given.map(({ surface }) => surface && reading.scene.topLevelOf(surface).id);
      const kept = given.map(actorOf).map((node) => node.alone?.() ?? node);
      const observation =
        given.length > 0
          ? call.client.observations.publish({ app, windowId: undefined, nodes: kept, windowIds })
          : undefined;
      const elements = given.map((node, index) => ({
        ...recordOf(node, tokenOf(observation!, index), windowIds[index]),
        ...(reads.has('text') && !node.password && { text: query.content.of(node) }),
        ...(reads.has('text') && flatten([node]).some(({ unlisted }) => unlisted) && { unlisted: true as const }),
        ...(reads.has('attributes') && { attributes: node.attributes }),
        ...(reads.has('actions') && { actions: node.actions ?? [] }),
        ...(reads.has('outline') && { outline: yamlOf(ariaOf(node, query.content)) }),
        ...(reads.has('aria') && { aria: ariaOf(node, query.content) }),
      }));
      const unlisted =
        wantsContent && !args.diagnose && flatten(given).some((node) => node.unlisted)
          ? 'a view in it has too many items to list'
          : undefined;
      return {
        elements,
        count: nodes.length,
        incomplete: gap ?? unlisted,
        app_exited: exited,
        nearest: args.diagnose ? nearestTo(steps, [...reading.roots, ...lines]) : undefined,
      };
    },
  }),
};

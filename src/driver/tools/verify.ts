import { z } from 'zod';
import type { AxNode } from '../../contract/accessibility';
import { rect } from '../../contract/records';
import { isRefusal } from '../../contract/refusal';
import { roles } from '../../contract/roles';
import { matcherOf, type Step } from '../../contract/selector';
import type { App } from '../apps';
import type { Call } from '../call';
import { search } from '../search';
import { argumentsOf, defineTool, windowArguments } from '../tool';
import { appOf } from './queries';

const elementExpectation = z.strictObject({
  selector: z.strictObject({ role: z.enum(roles).optional(), label_contains: z.string().min(1).optional() }),
  exists: z.boolean().default(true),
  enabled: z.boolean().optional(),
  selected: z.boolean().optional(),
  checked: z.boolean().optional(),
  value_equals: z.string().optional(),
});

const windowExpectation = z.strictObject({
  exists: z.boolean().default(true),
  title_contains: z.string().optional(),
  bounds: z.strictObject({ ...rect.shape, tolerance_px: z.number().min(0).default(0) }).optional(),
});

const status = z.enum(['satisfied', 'unsatisfied', 'unknown']);
const verdict = z.object({ status, reason: z.string().optional() });
type Verdict = z.output<typeof verdict>;

const judged = (holds: boolean, reason: string): Verdict =>
  holds ? { status: 'satisfied' } : { status: 'unsatisfied', reason };
const unknown = (reason: string): Verdict => ({ status: 'unknown', reason });

async function checkElement(
  call: Call,
  app: App,
  window_id: number | undefined,
  wanted: z.output<typeof elementExpectation>,
): Promise<Verdict> {
  const { role, label_contains } = wanted.selector;
  const name = label_contains === undefined ? undefined : { text: label_contains };
  const steps: Step[] = role ? [{ by: 'role', role, name }] : [{ by: 'visible', visible: true }];
  const found = await search(call, app, { window_id }, steps, role ? {} : { items: true });
  const named = name ? matcherOf(name) : (): boolean => true;
  // A control and the label inside it are one thing to a person.
  const nodes = found.nodes.filter(
    (node) => named(node.name) && (role !== undefined || node.role !== 'text' || node.parent?.name !== node.name),
  );
  if (nodes.length === 0) return found.gap ? unknown(found.gap) : judged(!wanted.exists, 'no element matches');
  if (!wanted.exists) return judged(false, `${nodes.length} elements match`);

  const { enabled, selected, checked, value_equals } = wanted;
  if ([enabled, selected, checked, value_equals].every((part) => part === undefined)) return { status: 'satisfied' };
  const [node] = nodes as [AxNode];
  if (nodes.length > 1) return unknown(`${nodes.length} elements match`);
  if (enabled !== undefined && node.mayBeDisabled) return unknown('its toolkit does not say whether it is disabled');
  if (value_equals !== undefined && node.password) return unknown('a password field is never read');
  await Promise.all([found.query.loadText([node]), call.accessibility.load([node], ['value'], call.progress)]);
  const text = found.query.content.of(node);
  const sameValue =
    value_equals === undefined ||
    text === value_equals ||
    (value_equals !== '' && node.value?.now === Number(value_equals));
  const sameStates = Object.entries({ enabled, selected, checked }).every(
    ([key, value]) => value === undefined || node.states[key as 'enabled'] === value,
  );
  return judged(sameValue && sameStates, `it is ${JSON.stringify({ ...node.states, text, value: node.value?.now })}`);
}

async function checkWindow(
  call: Call,
  app: App,
  window_id: number | undefined,
  wanted: z.output<typeof windowExpectation>,
): Promise<Verdict> {
  const { exists, title_contains = '', bounds } = wanted;
  const windows = (await call.driver.scene())
    .of(app)
    .filter(({ id, kind, title }) => (window_id ?? id) === id && kind !== 'popup' && title.includes(title_contains));
  if (windows.length === 0) await app.exitedCleanly(call.progress);
  if (windows.length === 0 || !exists || !bounds)
    return judged(exists === windows.length > 0, `${windows.length} windows match`);
  if (windows.length > 1) return unknown(`${windows.length} windows match`);
  const actual = windows[0]!.bounds;
  const near = (['x', 'y', 'width', 'height'] as const).every(
    (key) => Math.abs(actual[key] - bounds[key]) <= bounds.tolerance_px,
  );
  return judged(near, `its bounds are ${JSON.stringify(actual)}`);
}

export const verifyTools = {
  verify_state: defineTool({
    kind: 'observation',
    description:
      'Waits until every expectation holds, or the time is up. What cannot be read is unknown, and unknown is never success.',
    input: argumentsOf({
      ...windowArguments,
      expect: z
        .array(
          z.union([z.strictObject({ element: elementExpectation }), z.strictObject({ window: windowExpectation })]),
        )
        .min(1)
        .max(16),
    }),
    output: z.object({ status, satisfied: z.boolean(), results: z.array(verdict) }),
    unordered: true,
    timeoutMs: 2000,
    async run(waiting, args) {
      const app = await appOf(waiting, args);
      let results: Verdict[] = [];
      await waiting.backend.changes.until(waiting.progress, async () => {
        // The last try starts near the deadline, and the app must still have time to answer it.
        const call = waiting.withDeadline(Math.max(waiting.progress.remaining, 1000));
        const check = (one: (typeof args.expect)[number]): Promise<Verdict> =>
          call
            .inTurn(app, () =>
              'element' in one
                ? checkElement(call, app, args.window_id, one.element)
                : checkWindow(call, app, args.window_id, one.window),
            )
            .catch((error: unknown) => {
              if (!isRefusal(error) || error.code === 'aborted') throw error;
              return unknown(`${error.code}: ${error.message}`);
            });
        results = await Promise.all(args.expect.map(check));
        return results.every((result) => result.status === 'satisfied') || undefined;
      });
      const overall = status.options.findLast((each) => results.some((result) => result.status === each))!;
      return {
        status: results.some((result) => result.status === 'unsatisfied') ? ('unsatisfied' as const) : overall,
        satisfied: overall === 'satisfied',
        results,
      };
    },
  }),
};

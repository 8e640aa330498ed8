import type { ExpectMatcherState } from '@playwright/test';
import { z } from 'zod';
import { type AriaNode, yamlOf } from '../../contract/aria';
import { Refusal } from '../../contract/refusal';
import { mapStrings } from '../../contract/secrets';
import { validate } from '../../contract/validation';
import type { App } from '../../locators/app';
import { Locator } from '../../locators/locator';
import { timeoutOptions } from '../../locators/options';
import { Search } from '../../locators/search';
import { assertAnswers } from '../../locators/values';
import type { Wait } from '../../locators/wait';
import { Window } from '../../locators/window';
import { forbidsAny, matchesTree } from '../snapshots/aria-match';
import { parseTemplate, tidy } from '../snapshots/aria-template';
import {
  baselineFile,
  expectConfig,
  ignoresSnapshots,
  type SnapshotResult,
  Updating,
  writeFile,
} from '../snapshots/baseline';
import { Steadiness } from '../snapshots/steadiness';
import type { Timeout } from './elements';
import { Plain, retry } from './retry';

const matcher = 'toMatchAriaSnapshot';
/** How long a tree must not change before it is taken for a first baseline. */
const steadyMs = 400;
const mostWindows = 1000;

const fileOptions = timeoutOptions.extend({ name: z.string().optional() });

type Subject = Locator | Window | App;

interface Tree {
  nodes: AriaNode[];
  /** Why there may be more. */
  incomplete: string | undefined;
}

export async function toMatchAriaSnapshot(
  this: ExpectMatcherState,
  receiver: Subject,
  textOrOptions: string | z.input<typeof fileOptions> = {},
  moreOptions: Timeout = {},
): Promise<SnapshotResult> {
  const inline = typeof textOrOptions === 'string' ? textOrOptions : undefined;
  const [schema, given] = inline === undefined ? [fileOptions, textOrOptions] : [timeoutOptions, moreOptions];
  const { name, timeout }: z.output<typeof fileOptions> = validate(schema, given, `options for ${matcher}`);
  if (ignoresSnapshots()) return { name: matcher, pass: !this.isNot, message: () => '' };
  const file = inline === undefined ? baselineFile('aria', name) : undefined;
  const text = inline ?? file?.content?.toString() ?? '';
  const expected = tidy(text).trim();
  const updating = new Updating(expected === '', this.isNot);
  const absence = file ? `A snapshot doesn't exist at ${file.path}` : 'A snapshot is not provided';
  const refusal = updating.refusal(matcher, absence);
  if (refusal) return refusal;
  const template = expected ? updating.readable(() => parseTemplate(text, file?.path ?? 'The snapshot')) : undefined;
  if (template) template.mode ??= expectConfig().toMatchAriaSnapshot?.children;

  const search = receiver instanceof Locator ? receiver.search : new Search(receiver.scope, []);
  const { context } = search.scope;
  const redact = (words: string): string => context.secrets.redact(words);
  const steadiness = new Steadiness<Tree>((earlier, later) => yamlOf(earlier.nodes) === yamlOf(later.nodes));
  let last = undefined as (Tree & { matched: boolean }) | undefined;
  const result = await retry(this, {
    name: matcher,
    context,
    subject: [
      receiver instanceof Locator ? 'locator' : receiver instanceof Window ? 'window' : 'app',
      search.description || 'all its windows',
    ],
    expected: new Plain(file?.path ?? 'the inline snapshot'),
    timeout,
    async look(wait) {
      last = undefined;
      const tree = await steadiness.watch(() => treeOf(receiver, search, wait));
      if (!tree) return { holds: undefined, received: new Plain('<element(s) not found>') };
      // A baseline is written with its secrets redacted, and must still match.
      const nodes = mapStrings(tree.nodes, redact);
      const matched = !!template && [tree.nodes, nodes].some((each) => matchesTree(each, template));
      last = { ...tree, nodes, matched };
      if (tree.incomplete && (!template || !matched || forbidsAny(template)))
        return { holds: undefined, received: new Plain(`<unknown: ${tree.incomplete}>`) };
      const holds = template ? matched : steadiness.ms >= steadyMs;
      return { holds, received: new Plain(matched ? 'a tree that matches' : 'another tree') };
    },
    diagnose: async (wait) => {
      if (!last) return search.diagnose(wait);
      const actual = yamlOf(last.nodes);
      return `\n\n${last.matched ? `Received:\n${actual}` : this.utils.diff(redact(expected), actual)}`;
    },
  });

  const actual = last && !last.incomplete && updating.writes(last.matched) ? yamlOf(last.nodes) : undefined;
  if (actual === undefined || actual === expected) return result;
  if (actual === '') throw new Error(`${search.description} shows nothing that a snapshot could hold.`);
  if (file) writeFile(file.path, `${actual}\n`);
  const cause = expected ? `${file?.path ?? 'The inline snapshot'} is not the same` : absence;
  return {
    ...updating.written(matcher, `${cause}, ${file ? 'writing actual' : 'generating new baseline'}.`),
    ...(!file && { suggestedRebaseline: literalOf(actual) }),
  };
}

async function treeOf(receiver: Subject, search: Search, wait: Wait): Promise<Tree | undefined> {
  if (receiver instanceof Window) await receiver.require();
  const { elements, incomplete, app_exited } = await (receiver instanceof Locator
    ? search.strictly(wait, ['aria'])
    : search.all(wait, ['aria'], mostWindows));
  if (app_exited) throw new Refusal('app_exited', 'The app has exited.');
  if (elements[0]) assertAnswers(elements[0], matcher);
  else if (!incomplete) return undefined;
  return { nodes: elements.flatMap(({ aria = [] }) => aria), incomplete };
}

/** A template literal. Playwright puts the indentation of the call in the place of each `{indent}`. */
function literalOf(yaml: string): string {
  const escaped = yaml.replace(/[\\`]|\$\{/g, '\\$&').replaceAll('{indent}', '{indent\\}');
  return `\`\n${escaped.replace(/^/gm, '{indent}  ')}\n{indent}\``;
}

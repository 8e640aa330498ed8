import type { Progress } from '../../src/contract/progress';
import type { Role } from '../../src/contract/roles';
import type { App } from './app';
import { nativeRolesOfControls } from './aria-roles';
import { type NativeRole, nativeRoles, nullPath, type Reference } from './protocol';

/** Beyond this, the bulk answer is the faster. */
const mostMatches = 200;
const [matchAll, matchAny, inDocumentOrder] = [1, 2, 1];
const deepest = 512;

/** For each node above a match, those of its children that lead to one, in order. */
export type Ways = Map<string, string[]>;

/**
 * Has a large page search itself for controls of some roles. `undefined` where that would be no gain, or where the
 * tree changed meanwhile.
 */
export async function waysTo(
  roles: readonly Role[],
  app: App,
  frames: string[],
  progress: Progress,
): Promise<Ways | undefined> {
  const natives = nativeRolesOfControls(roles);
  const matches = natives && (await matchesIn(app, frames, natives, mostMatches + 1, progress));
  if (!matches || matches.length > mostMatches) return undefined;

  const parents = new Map<string, Promise<string | undefined>>();
  const lineageOf = async (path: string, depth = 0): Promise<string[] | undefined> => {
    if (frames.includes(path)) return [path];
    const parent = await parents.getOrInsertComputed(path, () =>
      app.get<Reference>(progress, path, 'Accessible', 'Parent').then((reference) => reference?.[1]),
    );
    const above = parent && parent !== nullPath && depth < deepest ? await lineageOf(parent, depth + 1) : undefined;
    return above && [...above, path];
  };
  const ways: Ways = new Map(frames.map((frame) => [frame, []]));
  for (const lineage of await Promise.all(matches.map((match) => lineageOf(match)))) {
    if (!lineage) return undefined;
    for (const [index, path] of lineage.slice(0, -1).entries())
      ways.set(path, [...new Set([...(ways.get(path) ?? []), lineage[index + 1]!])]);
  }
  for (const match of matches) ways.delete(match);
  return ways;
}

/**
 * The first nodes of these roles under each frame, by the app's own search. `undefined` if it has none. Hidden ones are
 * among them: a rule with a state has the app work out the states of every node, which takes half as long again.
 */
export async function matchesIn(
  app: App,
  frames: string[],
  roles: NativeRole[],
  most: number,
  progress: Progress,
): Promise<string[] | undefined> {
  const rule = [
    [],
    matchAll,
    [],
    matchAll,
    bitSet(roles.map((role) => nativeRoles.indexOf(role))),
    matchAny,
    [],
    matchAll,
    false,
  ];
  const found = await Promise.all(
    frames.map((frame) =>
      app.ask<Reference[]>(
        progress,
        frame,
        'Collection',
        'GetMatches',
        '(aiia{ss}iaiiasib)uib',
        rule,
        inDocumentOrder,
        most,
        true,
      ),
    ),
  );
  return found.includes(undefined) ? undefined : found.flatMap((list) => list!.map(([, path]) => path));
}

function bitSet(bits: number[]): number[] {
  const words = [0, 0, 0, 0, 0];
  for (const bit of bits) words[bit >> 5]! |= 1 << (bit & 31);
  return words;
}

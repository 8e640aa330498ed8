import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import {
  files,
  manifest,
  sentinelEvent,
  timing,
  toolCall,
  trajectory,
  type TreeRecord,
  turnRecord,
} from '../../src/contract/evidence';
import { shorten } from '../../src/contract/text';
import { type Named, RoleIndex } from '../../src/driver/suggest';
import { filesIn, readRecords } from '../../src/evidence/records';
import { describeSelector } from '../../src/locators/describe';
import type { DesktopData, Entry, TreeData } from './data';

const mostOfEachKind = 10_000;
const longestAnswer = 4000;

/** Reads whatever there is of an attempt's evidence: one part for each desktop that it used. */
export function attemptData(root: string, folder: string): DesktopData[] {
  const present = existsSync(join(root, folder)) ? filesIn(join(root, folder)) : [];
  const desktops = present.filter((name) => /^((hook|desktop)-\d+\/)?[^/]+$/.test(name)).map(dirname);
  return [...new Set(['.', ...desktops])]
    .filter((inner) => inner !== '.' || desktops.length === 0 || desktops.includes('.'))
    .map((inner) => desktopData(root, join(folder, inner)));
}

function desktopData(root: string, folder: string): DesktopData {
  const present = existsSync(join(root, folder)) ? filesIn(join(root, folder)) : [];
  const missing: string[] = [];
  const read = <T>(name: string, schema: z.ZodType<T>): T[] => {
    if (!present.includes(name)) return [];
    const { records, problems } = readRecords(join(root, folder, name), schema);
    missing.push(...problems.slice(0, 5).map((problem) => `${name} ${problem}.`));
    return records;
  };
  const [listing] = read(files.manifest, manifest);
  if (!listing) missing.push('The test ended before its evidence was whole. This is what it had saved by then.');
  else if (!listing.recorded) missing.push('The option evidence kept no transcript, pictures or video of this test.');
  const lost = Object.keys(listing?.files ?? {}).filter((name) => !present.includes(name));
  if (lost.length > 0) missing.push(`Missing: ${shorten(lost.join(', '), 400)}`);

  const turns = present
    .filter((name) => /^turn-\d+\/action\.json$/.test(name))
    .flatMap((name) => read(name, turnRecord));
  const inTurns = new Set(turns.map(({ id }) => id));
  const calls = read(files.transcript, toolCall).filter(({ id }) => !inTurns.has(id));
  const [times] = read(files.timing, timing);
  const timed = (name: string, entryOf: (line: string) => Omit<Entry, 'offset'>): Entry[] => {
    const marks = times?.files[name] ?? [];
    let mark = 0;
    return readFileSync(join(root, folder, name), 'utf8')
      .split('\n', mostOfEachKind + 1)
      .flatMap((line, index) => {
        while (mark < marks.length - 1 && marks[mark]![1] <= index) mark++;
        return line.trim() === '' ? [] : { ...entryOf(line), offset: marks[mark]?.[0] ?? 0 };
      });
  };
  const kinds: Entry[][] = [
    calls.map(({ tool, offset_ms, is_error, arguments: args, result, transport }) => ({
      kind: 'call',
      offset: offset_ms,
      title: tool,
      failed: is_error,
      detail: { transport, request: args, response: bounded(result) },
    })),
    read(files.sentinelEvents, sentinelEvent).flatMap((event): Entry | [] =>
      event.event === 'heartbeat'
        ? []
        : { kind: 'sentinel', offset: event.offset_ms, title: event.event, detail: event },
    ),
    present
      .filter((name) => name.endsWith('.journal.jsonl'))
      .flatMap((name) =>
        timed(name, (line) => ({ kind: 'journal', title: shorten(line, 160), detail: shorten(line, longestAnswer) })),
      ),
    present
      .filter((name) => /\.std(out|err)\.txt$/.test(name))
      .flatMap((name) => timed(name, (line) => ({ kind: 'output', title: shorten(line, 500), detail: name }))),
  ];
  for (const [first] of kinds.filter((entries) => entries.length > mostOfEachKind))
    missing.push(`Only the first ${mostOfEachKind} lines of the kind "${first!.kind}" are shown. The files have all.`);
  return {
    folder,
    screen: read(files.trajectory, trajectory)[0]?.screen ?? listing?.setting.desktop?.desktopSize,
    turns: turns.sort((a, b) => a.offset_ms - b.offset_ms),
    entries: kinds.flatMap((entries) => entries.slice(0, mostOfEachKind)),
    files: present.filter((name) => !name.includes('/')),
    missing,
  };
}

function bounded(result: unknown): unknown {
  const json = JSON.stringify(result);
  return json.length > longestAnswer ? `${shorten(json, longestAnswer)} (${files.transcript} has all of it)` : result;
}

export function withLocators(tree: TreeRecord): TreeData {
  const way: (Named & { depth: number })[] = [];
  const nodes = tree.nodes.map((node) => {
    while (way.length > 0 && way.at(-1)!.depth >= node.depth) way.pop();
    way.push({ ...node, parent: way.at(-1) });
    return way.at(-1)!;
  });
  const index = new RoleIndex(nodes);
  const locatorOf = (node: (typeof nodes)[number]): string =>
    `app.${describeSelector(index.unique(node) ?? index.byPosition(node))}`;
  return { ...tree, nodes: tree.nodes.map((node, at) => ({ ...node, locator: locatorOf(nodes[at]!) })) };
}

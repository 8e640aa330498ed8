import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatVersion, type Shot, type TreeRecord, type TurnRecord, type TurnSummary } from '../contract/evidence';
import type { CallRecord } from '../contract/listener';
import { actionResult } from '../contract/records';
import { mapStrings, type Secrets } from '../contract/secrets';
import type { Clock } from './clock';
import { toJson, toJsonLines } from './records';
import { Sources } from './sources';
import type { TreeNote } from './tree-notes';

/** Later actions are in the transcript and the video, but get no folder. */
const mostTurns = 5000;

export interface Turn {
  name: string;
  before?: Shot;
  tree?: TreeNote | undefined;
  /** Set when the action has ended. */
  record?: CallRecord;
}

/** Numbers the actions of a recording, and words their records. */
export class Turns {
  readonly summaries: TurnSummary[] = [];
  omitted = 0;
  readonly #folder: string;
  readonly #clock: Clock;
  readonly #secrets: Secrets;
  readonly #sources = new Sources();
  readonly #treeFiles: string[] = [];
  #lastTree = { text: '', file: '' };
  #count = 0;
  #secretsAtFirstTurn: number | undefined;

  constructor(folder: string, clock: Clock, secrets: Secrets) {
    this.#folder = folder;
    this.#clock = clock;
    this.#secrets = secrets;
  }

  next(): Turn | undefined {
    if (this.#count < mostTurns) return { name: `turn-${String(++this.#count).padStart(3, '0')}` };
    this.omitted++;
    return undefined;
  }

  path({ name }: { name: string }, file: string): string {
    return join(this.#folder, name, file);
  }

  /** Gives the turn's files. */
  complete(turn: Turn, after: Shot): { file: string; text: string }[] {
    const record = turn.record!;
    const { path, ...aimed } = record.aimed;
    const { code } = record.structuredContent;
    const summary: TurnSummary = {
      turn: turn.name,
      ...this.#clock.stamp(record),
      tool: record.tool,
      ...actionResult.parse(record.structuredContent),
      code: record.isError ? String(code) : undefined,
    };
    this.summaries.push(summary);
    this.#secretsAtFirstTurn ??= this.#secrets.size;
    const tree = turn.tree && this.#redacted(turn.tree.record());
    const isNew = tree !== undefined && tree !== this.#lastTree.text;
    if (isNew) this.#treeFiles.push((this.#lastTree = { text: tree, file: `${turn.name}/tree.json` }).file);
    const action: TurnRecord = {
      version: formatVersion,
      ...summary,
      arguments: record.arguments,
      result: record.structuredContent,
      aimed,
      pointer: path.map(({ time, ...step }) => ({ ...step, offset_ms: this.#clock.offsetOf(time) })),
      before: turn.before!,
      after,
      step: record.step && this.#sources.describe(record.step),
      tree: turn.tree && { file: this.#lastTree.file, offset_ms: this.#clock.offsetOf(turn.tree.time) },
    };
    const own = { file: this.path(turn, 'action.json'), text: this.#serialize(action) };
    return isNew ? [own, { file: this.path(turn, 'tree.json'), text: tree }] : [own];
  }

  /** Call once the files are written. A secret may have been in one before it was known to be a secret. */
  redactAgain(): void {
    if (this.#secrets.size <= (this.#secretsAtFirstTurn ?? Infinity)) return;
    for (const { turn } of this.summaries) {
      const file = this.path({ name: turn }, 'action.json');
      writeFileSync(file, this.#serialize(JSON.parse(readFileSync(file, 'utf8')) as TurnRecord));
    }
    for (const file of this.#treeFiles.map((name) => join(this.#folder, name)))
      writeFileSync(file, this.#redacted(JSON.parse(readFileSync(file, 'utf8')) as TreeRecord));
  }

  #redacted(tree: TreeRecord): string {
    const nodes =
      this.#secrets.size === 0
        ? tree.nodes
        : tree.nodes.map((node) => ({ ...node, name: this.#secrets.redact(node.name) }));
    return toJsonLines([{ ...tree, nodes }]);
  }

  #serialize(action: TurnRecord): string {
    const { arguments: args, result, aimed, step } = action;
    return toJson({
      ...action,
      ...mapStrings({ arguments: args, result, aimed, step }, (text) => this.#secrets.redact(text)),
    });
  }
}

// Playwright's trace viewer shows pictures only through its private format, so this knows one version of that.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestResult } from '@playwright/test/reporter';
import { unzipSync, type Zippable, zipSync } from 'fflate';
import { files, trajectory, turnRecord, type TurnRecord } from '../src/contract/evidence';
import { messageOf } from '../src/contract/refusal';
import { readRecords, toJsonLines } from '../src/evidence/records';

const knownVersion = 10;
const ownTrace = 'desktop-trace.trace';
const pageId = 'page@desktop';

interface TraceEvent {
  type: string;
  version?: number;
  wallTime: number;
  monotonicTime: number;
  callId: string;
  method?: string;
  startTime: number;
  endTime: number;
}

/** Leaves the trace as it is if its format is another, or anything goes wrong. */
export function addPicturesToTrace({ attachments }: TestResult): void {
  const trace = attachments.find(
    ({ name, contentType }) => name === 'trace' && contentType === 'application/zip',
  )?.path;
  const recording = attachments.find(({ name }) => name === files.trajectory)?.path;
  if (!trace || !recording || !existsSync(trace)) return;
  try {
    const entries = unzipSync(readFileSync(trace));
    const added =
      ownTrace in entries
        ? undefined
        : picturesFor(Buffer.from(entries['test.trace'] ?? []).toString(), dirname(recording));
    if (!added) return;
    const zipped: Zippable = {};
    for (const [name, data] of Object.entries({ ...entries, ...added }))
      zipped[name] = [data, { level: /\.(trace|network|stacks)$/.test(name) ? 6 : 0 }];
    writeFileSync(`${trace}.new`, zipSync(zipped));
    renameSync(`${trace}.new`, trace);
  } catch (error) {
    console.warn(`The desktop's pictures were not added to ${trace}: ${messageOf(error)}`);
  }
}

function picturesFor(testTrace: string, folder: string): Record<string, Buffer> | undefined {
  const events = testTrace.split('\n').flatMap((line) => (line ? (JSON.parse(line) as TraceEvent) : []));
  const [context] = events;
  const [record] = readRecords(join(folder, files.trajectory), trajectory).records;
  if (context?.type !== 'context-options' || context.version !== knownVersion || !record) return undefined;
  const start = Date.parse(record.started) - context.wallTime + context.monotonicTime;
  const ends = new Map(events.filter(({ type }) => type === 'after').map(({ callId, endTime }) => [callId, endTime]));
  const steps = events.filter(({ type, method }) => type === 'before' && method === 'test.step');
  // The two clocks are tied together only to a millisecond or two, so a call is placed by its middle.
  const stepOf = ({ offset_ms, duration_ms }: TurnRecord): string | undefined => {
    const middle = start + offset_ms + duration_ms / 2;
    return steps.findLast(({ callId, startTime }) => startTime <= middle && middle <= (ends.get(callId) ?? Infinity))
      ?.callId;
  };

  const added: Record<string, Buffer> = {};
  const own: object[] = [{ ...context, origin: 'library', options: { viewport: record.screen } }];
  for (const { turn } of record.turns) {
    const [action] = readRecords(join(folder, turn, 'action.json'), turnRecord).records;
    for (const side of action ? (['before', 'after'] as const) : []) {
      const [shot, source, file] = [
        action![side],
        join(folder, turn, `${side}.png`),
        `screenshots/${turn}-${side}.png`,
      ];
      if ('missing' in shot || !existsSync(source)) continue;
      added[file] = readFileSync(source);
      const [timestamp, callId] = [start + shot.offset_ms, stepOf(action!)];
      own.push({ type: 'screencast-frame', pageId, file, ...record.screen, timestamp });
      const phases = side === 'before' ? ['before', 'action'] : ['after'];
      if (callId) own.push(...phases.map((phase) => ({ type: 'screenshot', callId, phase, pageId, timestamp, file })));
    }
  }
  return { ...added, [ownTrace]: Buffer.from(toJsonLines(own)), 'desktop-trace.network': Buffer.alloc(0) };
}

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  files,
  fixtureState,
  type Manifest,
  manifest,
  sentinelEvent,
  toolCall,
  trajectory,
  turnRecord,
} from '../../contract/evidence';
import type { AttemptRecord, ResultRecord } from '../../contract/run';
import { filesIn } from '../records';
import type { Inspection } from './inspection';

/** Checks the evidence of a case's last attempt. */
export function checkAttempt(
  inspection: Inspection,
  result: ResultRecord,
  { folder, manifests, retry }: AttemptRecord,
): void {
  const isCell = result.action !== undefined;
  if (folder === undefined) {
    if (isCell && result.test_status === 'pass') inspection.report(result.case_id, 'passed, but has no evidence');
    return;
  }
  if (!inspection.require(folder)) return;
  inspection.compare(folder, manifests);
  const strays = new Set(filesIn(join(inspection.root, folder)).map((name) => join(folder, name)));
  if (Object.keys(manifests).length === 0) {
    inspection.report(folder, 'has no manifest: the test ended before its evidence was whole');
    if (strays.has(join(folder, files.transcript))) inspection.read(join(folder, files.transcript), toolCall);
    return;
  }
  for (const name of Object.keys(manifests).map((inner) => join(folder, inner))) {
    strays.delete(name);
    for (const listing of inspection.read(name, manifest)) {
      if (listing.retry !== retry) inspection.report(name, `is of attempt ${listing.retry + 1}, not ${retry + 1}`);
      for (const file of Object.keys(listing.files)) strays.delete(join(dirname(name), file));
      checkDesktop(inspection, dirname(name), listing);
      const guarded = result.delivery === 'background' && result.test_status === 'pass' && dirname(name) === folder;
      if (guarded && listing.recorded)
        for (const file of [files.sentinelEvents, files.observation]) inspection.require(join(folder, file));
    }
  }
  for (const name of strays) inspection.report(name, 'is in no manifest of this attempt');
}

function checkDesktop(inspection: Inspection, folder: string, listing: Manifest): void {
  inspection.compare(folder, listing.files);
  inspection.checkProcesses(join(folder, files.processes));
  if (files.sentinelEvents in listing.files) inspection.read(join(folder, files.sentinelEvents), sentinelEvent);
  if (files.fixtureState in listing.files) {
    const name = join(folder, files.fixtureState);
    for (const { problem } of inspection.read(name, fixtureState).flatMap(({ apps }) => apps))
      if (problem) inspection.report(name, problem);
  }
  if (!listing.recorded) return;
  const calls = inspection.read(join(folder, files.transcript), toolCall);
  checkRecording(inspection, folder, new Set(calls.map(({ id }) => id)));
}

/** `calls` holds the ids of the transcript, if there is one. */
export function checkRecording(inspection: Inspection, folder: string, calls?: Set<number>): void {
  const [record] = inspection.read(join(folder, files.trajectory), trajectory);
  const video = join(folder, files.video);
  if (inspection.require(video)) inspection.videos.push({ name: video, durationMs: record?.video_ms });
  if (record?.error) inspection.report(folder, `the recording failed: ${record.error}`);
  for (const { turn, id } of record?.turns ?? []) {
    const name = join(folder, turn, 'action.json');
    if (calls && !calls.has(id)) inspection.report(name, `is of call ${id}, which is not in the transcript`);
    const [action] = inspection.read(name, turnRecord);
    for (const side of ['before', 'after'] as const) {
      const [shot, picture] = [action?.[side], join(folder, turn, `${side}.png`)];
      if (shot && 'missing' in shot) inspection.report(picture, `was not taken: ${shot.missing}`);
      else inspection.require(picture);
    }
  }
}

/** Of an earlier attempt, only that its processes are gone. */
export function checkEarlierAttempt(inspection: Inspection, { folder = '', manifests }: AttemptRecord): void {
  for (const inner of Object.keys(manifests)) {
    const name = join(folder, dirname(inner), files.processes);
    if (existsSync(join(inspection.root, name))) inspection.checkProcesses(name);
  }
}

// What the viewer's page is given. A page that is opened from disk can load only scripts, so each is a call to `dw`.
import type { TreeRecord, TurnRecord } from '../../src/contract/evidence';
import type { Size } from '../../src/contract/geometry';
import type { Case, EnvironmentNote, Result } from '../../src/evidence/run/directory';

export const viewerFolder = 'viewer';
export const runScript = `${viewerFolder}/run.js`;

export const attemptScript = (caseId: string, retry: number): string => `${viewerFolder}/${caseId}.${retry + 1}.js`;

/** A line of the timeline that is no action. */
export interface Entry {
  kind: 'call' | 'journal' | 'sentinel' | 'output';
  offset: number;
  title: string;
  detail: unknown;
  failed?: boolean;
}

export interface DesktopData {
  /** From the run's directory. */
  folder: string;
  screen: Size | undefined;
  turns: (TurnRecord & { treeScript?: string | undefined })[];
  entries: Entry[];
  files: string[];
  /** A line for each thing that should be there and is not. */
  missing: string[];
}

export type TreeData = Omit<TreeRecord, 'nodes'> & { nodes: (TreeRecord['nodes'][number] & { locator: string })[] };

export interface Feed {
  cases(cases: Case[]): void;
  result(result: Result): void;
  note(note: EnvironmentNote): void;
  end(errors: string[]): void;
  /** What the script at `path` holds. */
  loaded(path: string, data: DesktopData[] | TreeData): void;
}

export function scriptOf<Name extends keyof Feed>(name: Name, ...args: Parameters<Feed[Name]>): string {
  // A browser reads JSON in a string much faster than the same as code.
  return `dw.${name}(...JSON.parse(${JSON.stringify(JSON.stringify(args))}));\n`;
}

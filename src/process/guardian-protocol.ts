import type { Exit, ProcessIdentity } from '../contract/processes';
import type { Leftover } from './remove-files';

export interface Command {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string | undefined;
  /** Files that the output is appended to. */
  stdout: string;
  stderr: string;
  /** A Unix socket, whose connection is its standard input and output. */
  socket?: string | undefined;
  /** The program writes one line to descriptor 3 when it is ready. */
  announces?: boolean;
}

export type Order =
  | ({ type: 'start'; id: number } & Command)
  /** The files and folders to remove if the owner dies. */
  | { type: 'guard'; files: Leftover[] }
  | { type: 'end'; graceMs: number; removeFiles: boolean };

export type Report =
  | { type: 'started'; id: number; identity: ProcessIdentity }
  | { type: 'failed'; id: number; code: string | undefined; message: string }
  | { type: 'announced'; pid: number; line: string }
  | { type: 'exited'; pid: number; exit: Exit }
  /** No process is left. */
  | { type: 'empty' }
  /** The answer to `end`, with every process that had to be ended. */
  | { type: 'ended'; processes: ProcessIdentity[] };

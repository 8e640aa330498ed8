import type { Point, Rect } from './geometry';

export interface CallStart {
  /** Unique on its desktop. */
  id: number;
  tool: string;
  /** An `action` may change an app; a `lifecycle` call starts or ends something. */
  kind: 'observation' | 'action' | 'lifecycle';
  transport: string;
  /** When it was asked for, on the clock of `performance.now()`. */
  started: number;
  /** The call of the public API that it is a part of. */
  step?: ApiStep | undefined;
}

export interface ApiStep {
  title: string;
  location: { file: string; line: number; column: number } | undefined;
}

/** Where an action was aimed, in screen pixels. */
export interface Aimed {
  window_id?: number;
  /** As it was when it was last read. */
  element?: { role: string; label: string };
  frame?: Rect;
  path: PointerStep[];
}

/** A place that the pointer went to, or was pressed at. */
export interface PointerStep extends Point {
  /** On the clock of `performance.now()`. */
  time: number;
  pressed: boolean;
}

export interface CallRecord extends CallStart {
  ended: number;
  /** As given, but for what must not be written down. Declared secrets are still in it. */
  arguments: unknown;
  isError: boolean;
  structuredContent: Record<string, unknown>;
  images: Buffer[];
  aimed: Aimed;
}

/** Watches a session's calls. A listener never changes a call, and must not throw. */
export interface CallListener {
  /** A call has passed its first checks, and has yet to change anything. The call waits for this. */
  beforeAction?(call: CallStart, element?: { ref: string; frame: Rect }): Promise<void>;
  pointerMoved?(step: PointerStep): void;
  afterCall(record: CallRecord): void;
}

export interface RecordingRequest {
  /** An absolute path. */
  folder: string;
  video: boolean;
}

/** Saves pictures of the calls that it listens to. */
export interface Recording extends CallListener {
  readonly folder: string;
  /** Resolves once the encoder runs. Calls can be recorded before that. */
  readonly started: Promise<void>;
  /** Resolves once every file is final, and rejects if any could not be made. */
  stop(): Promise<{ turns: number; video: string | undefined }>;
}

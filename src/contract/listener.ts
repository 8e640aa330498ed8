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
}

/** Where an action was aimed, in screen pixels. */
export interface Aimed {
  window_id?: number;
  frame?: Rect;
  /** Each place that the pointer went to, and when, on the clock of `performance.now()`. */
  path: (Point & { time: number; pressed: boolean })[];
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
  /** An action has passed its first checks, and has yet to send anything. The action waits for this. */
  beforeAction?(call: CallStart): Promise<void>;
  afterCall(record: CallRecord): void;
}

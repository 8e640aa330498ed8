// What the tap and its clients say to each other, in lines of JSON.
import type { Point, Rect, Size } from '../../../src/contract/geometry';

/** A window or popup that has something to show. Its units are its surface's. */
export interface Shown {
  id: number;
  pid: number;
  role: 'toplevel' | 'popup' | 'hint';
  parent: number | undefined;
  size: Size;
  /** The part of the surface that is no shadow. */
  geometry: Rect;
  /** Of a popup's geometry, from that of its parent. */
  position: Point;
  grabs: boolean;
}

/** A buffer in shared memory, and its place on its window's surface. */
export interface Layer extends Rect {
  file: string;
  offset: number;
  stride: number;
  translucent: boolean;
}

export interface Answers {
  list: Shown[];
  layers: Layer[];
  /** Comes once the window's app has read all that the compositor has sent it, or has gone. */
  ping: true;
}

export interface Question {
  serial: number;
  ask: keyof Answers;
  window?: number;
}

export type Notice = { serial: number; answer: unknown } | { changed: true } | { painted: number; area: Rect };

/** Sway's tree gives the tap's pid for every app, so each window's id travels at the end of its app id. */
export const appIdOf = (own: string, id: number): string => `${own.slice(0, 200)}#${id}`;

export const idInAppId = (appId: string | null | undefined): number => Number(/#(\d+)$/.exec(appId ?? '')?.[1]);

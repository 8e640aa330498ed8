// The studio is a thread that turns raw pixels into files, so that the test's own thread only grabs them.
import type { Patch } from '../../contract/backend';
import type { Point, Size } from '../../contract/geometry';

/** The pointer at a moment of the video. */
export interface PointerMark extends Point {
  offsetMs: number;
  pressed: boolean;
}

/** Its parts are carried out in this order. */
export interface Order {
  /** The encoder is to connect to `socket`. */
  open?: { size: Size; socket: string | undefined };
  patches?: Patch[];
  /** Files to save the screen to. */
  pictures?: string[];
  texts?: { file: string; text: string }[];
  frame?: { offsetMs: number; pointer: PointerMark[]; last: boolean };
}

/** Each order gets one, in turn. */
export interface Receipt {
  error?: string;
}

// What a kind of desktop must provide. Nothing above these interfaces knows which platform it runs on.
import type { AccessibilityBackend } from './accessibility';
import type { Changes } from './changes';
import type { Point, Rect, Size } from './geometry';
import type { Progress } from './progress';
import type { NotificationBackend, TrayBackend } from './shell';

export interface WindowInfo {
  id: number;
  pid: number;
  title: string;
  /** A `popup` is a menu or dropdown. A `hint` (a tooltip, a drag icon) takes no input. */
  kind: 'normal' | 'dialog' | 'popup' | 'hint';
  /** The area that the app draws, in screen pixels. */
  bounds: Rect;
  /** `bounds` without the shadow that an app may draw around itself. */
  content: Rect;
  /** What takes the pointer: `content` with the window manager's decorations. */
  frame: Rect;
  /** The window that this one is a dialog or popup of. */
  owner: number | undefined;
  modal: boolean;
  minimized: boolean;
  maximized: boolean;
  alwaysOnTop: boolean;
  active: boolean;
  /** Some windows, such as palettes, never take the keyboard. */
  focusable: boolean;
  /** Its app is not told where it is on the screen, and measures from a corner of its own choosing. */
  placeless?: boolean;
  /** It is not the test's. It has no title and no pid, and counts only for the room and the focus that it takes. */
  foreign?: boolean;
  /** Lower is older. */
  age: number;
}

/** A key for what is remembered about a window. Its id alone is given out again once its app has gone. */
export function identityOf({ pid, id }: WindowInfo): string {
  return `${pid}:${id}`;
}

export type WindowChange =
  | { type: 'activate' | 'minimize' | 'maximize' | 'restore' | 'close' }
  | { type: 'frame'; bounds: Partial<Rect> }
  | { type: 'alwaysOnTop'; on: boolean };

export interface WindowBackend {
  readonly screen: Size;
  /** Every window as of now, from the bottom of the stack to the top. */
  list(): Promise<WindowInfo[]>;
  /** The window that really has the keyboard, whatever the window manager says. */
  focused(): Promise<number | undefined>;
  /** Asks for a change. `list` tells whether it was made. */
  request(window: WindowInfo, change: WindowChange): Promise<void>;
  /**
   * Resolves once the window's app has read all input sent so far, or the window is gone.
   * `never` means that the app has no way to say so.
   */
  acknowledge(window: WindowInfo, progress: Progress): Promise<'read' | 'late' | 'never'>;
  /** Milliseconds since the app last drew in this part of the screen. */
  sincePainted(window: WindowInfo, area: Rect): number;
  /** Makes the next drawing in a window count as a change. Drawing is too frequent to wake every wait. */
  wakeOnPaint?(window: WindowInfo): void;
}

export type Button = 'left' | 'middle' | 'right';
export type Direction = 'up' | 'down' | 'left' | 'right';
export type Delivery = 'foreground' | 'background';

export interface Aim {
  delivery: Delivery;
  /** The windows that get the input, the keyboard's first. Empty for input aimed at no window. */
  targets: WindowInfo[];
  /** In the background, the windows that the input must pass through. */
  covers: WindowInfo[];
}

/** The input of one action. Events are queued in order; `flush` proves that the desktop has taken them. */
export interface Gesture {
  /** Whether a person has pressed a key or a button, or turned the wheel, since the gesture began. */
  readonly interrupted: boolean;
  move(to: Point): void;
  button(button: Button, down: boolean): void;
  wheel(direction: Direction): void;
  /**
   * Makes the first of `keys` ready to press, and as many after it as it can; gives how many.
   * Refuses if it could not do so for all of them in turn.
   */
  prepare(keys: string[], progress: Progress): Promise<number>;
  key(key: string, down: boolean): void;
  flush(): Promise<void>;
  /**
   * Keeps every other program from changing the focus or a window until the result is called. Nothing may be flushed meanwhile.
   * Absent where that cannot be done, or would hold up a person.
   */
  readonly pin?: (() => () => void) | undefined;
  /** Undoes every temporary change. */
  finish(): Promise<void>;
}

/** What a person did. A key is `undefined` if it is not known which it was. */
export type Seen = { modifiers: string[] } & (
  | { button: Button; down: boolean; at: Point }
  | { key: string | undefined; pointer: Point }
);

export interface InputBackend {
  readonly deliveries: readonly Delivery[];
  /** The farthest apart that any toolkit here takes two presses for a double click. */
  readonly doubleClickPixels: number;
  begin(aim: Aim, progress: Progress): Promise<Gesture>;
  /** Ends what background input keeps up between gestures, so that windows can be opened or changed as usual. */
  rest(): Promise<void>;
  pointer(): Promise<Point>;
  /** Whether an app has taken the pointer for itself, as an open menu does. */
  grabbed(delivery: Delivery): Promise<boolean>;
}

/** Four bytes for each pixel, in the order blue, green, red, unused. */
export interface Frame extends Size {
  pixels: Buffer;
}

/** A part of the screen, and its place there. */
export interface Patch extends Frame, Point {}

/** The screen, for one reader that keeps a copy of it. */
export interface ScreenFeed {
  /**
   * Reads what has been drawn since the last time, and at first everything, into the memory that `reserve` gives.
   * Gives nothing if nothing has been drawn.
   */
  take(reserve: (bytes: number) => Buffer): Promise<Patch | undefined>;
  /** Makes the next patch the whole screen. */
  invalidate(): void;
  close(): void;
}

export interface CaptureBackend {
  follow(): ScreenFeed;
  screen(): Promise<Frame>;
  /** The window's own pixels, whatever covers it, with `popups` drawn over them. */
  window(window: WindowInfo, popups: WindowInfo[]): Promise<Frame>;
}

export interface ClipboardBackend {
  read(progress: Progress): Promise<string>;
  /** Refuses if a write would destroy what is not ours. */
  checkWrite?(): Promise<void>;
  write(text: string): Promise<void>;
  /** Runs `body` with `text` on the clipboard, then puts back what was there, in all its formats. */
  lend<T>(text: string, progress: Progress, body: () => Promise<T>): Promise<T>;
}

export interface Backend {
  /** Fires on any event of the windows, the accessibility trees or the launched processes. */
  changes: Changes;
  windows: WindowBackend;
  accessibility: AccessibilityBackend;
  input: InputBackend;
  capture: CaptureBackend;
  clipboard: ClipboardBackend;
  tray?: TrayBackend;
  notifications?: NotificationBackend;
}

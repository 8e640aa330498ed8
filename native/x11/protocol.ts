// Numbers from the X11 core protocol, and the names that ICCCM and EWMH give to properties.

export const EventType = {
  KeyPress: 2,
  KeyRelease: 3,
  ButtonPress: 4,
  ButtonRelease: 5,
  MotionNotify: 6,
  FocusIn: 9,
  FocusOut: 10,
  CreateNotify: 16,
  DestroyNotify: 17,
  UnmapNotify: 18,
  MapNotify: 19,
  ReparentNotify: 21,
  ConfigureNotify: 22,
  CirculateNotify: 26,
  PropertyNotify: 28,
  SelectionClear: 29,
  SelectionRequest: 30,
  SelectionNotify: 31,
  ClientMessage: 33,
  Generic: 35,
} as const;

export const EventMask = {
  StructureNotify: 1 << 17,
  SubstructureNotify: 1 << 19,
  SubstructureRedirect: 1 << 20,
  FocusChange: 1 << 21,
  PropertyChange: 1 << 22,
} as const;

/** XInput 2 events that are reported whichever window or grab takes the input. */
export const RawEvent = { KeyPress: 13, KeyRelease: 14, ButtonPress: 15, ButtonRelease: 16, Motion: 17 } as const;

export const inputShape = 2;
export const corePointer = 2;
export const coreKeyboard = 3;

export const atomNames = [
  'ATOM',
  'AT_SPI_BUS',
  'CLIPBOARD',
  'Comm',
  'INCR',
  'INTEGER',
  'InterpRegistry',
  '_XKB_RULES_NAMES',
  'MULTIPLE',
  'SAVE_TARGETS',
  'DELETE',
  'STRING',
  'TARGETS',
  'TEXT',
  'TIMESTAMP',
  'TK_APPLICATION',
  'UTF8_STRING',
  'WM_CHANGE_STATE',
  'WM_HINTS',
  'WM_NAME',
  'WM_TAKE_FOCUS',
  'WM_PROTOCOLS',
  'WM_TRANSIENT_FOR',
  'WM_WINDOW_ROLE',
  '_DESKWRIGHT_TRANSFER',
  '_GTK_FRAME_EXTENTS',
  '_NET_ACTIVE_WINDOW',
  '_NET_CLIENT_LIST',
  '_NET_CLIENT_LIST_STACKING',
  '_NET_CLOSE_WINDOW',
  '_NET_FRAME_EXTENTS',
  '_NET_MOVERESIZE_WINDOW',
  '_NET_REQUEST_FRAME_EXTENTS',
  '_NET_SUPPORTED',
  '_NET_SUPPORTING_WM_CHECK',
  '_NET_WM_CM_S0',
  '_NET_WM_NAME',
  '_NET_WM_PING',
  '_NET_WM_STATE',
  '_NET_WM_STATE_ABOVE',
  '_NET_WM_STATE_HIDDEN',
  '_NET_WM_STATE_MAXIMIZED_HORZ',
  '_NET_WM_STATE_MAXIMIZED_VERT',
  '_NET_WM_STATE_MODAL',
  '_NET_WM_WINDOW_TYPE',
  '_NET_WM_WINDOW_TYPE_DIALOG',
  '_NET_WM_WINDOW_TYPE_DND',
  '_NET_WM_WINDOW_TYPE_SPLASH',
  '_NET_WM_WINDOW_TYPE_TOOLTIP',
  'text/plain',
  'text/plain;charset=utf-8',
] as const;

export type AtomName = (typeof atomNames)[number];

/** Synthetic events have the top bit set. */
export function typeOf(event: Buffer): number {
  return event[0]! & 0x7f;
}

export function wordsOf(data: Buffer): number[] {
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
}

/** An event whose fields, after the four bytes of its header, are all 32 bits wide. */
export function encodeEvent(type: number, detail: number, words: number[]): Buffer {
  const event = Buffer.alloc(32);
  event[0] = type;
  event[1] = detail;
  words.forEach((word, index) => event.writeUInt32LE(word >>> 0, 4 + index * 4));
  return event;
}

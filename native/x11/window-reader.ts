import type { WindowInfo } from '../../src/contract/backend';
import { intersect, type Rect, translate, union } from '../../src/contract/geometry';
import { ignoreXError, type XConnection } from './connection';
import { readProperty, readWords, textOf } from './properties';
import { type AtomName, inputShape, wordsOf } from './protocol';
import {
  getGeometry,
  getShape,
  getWindowAttributes,
  queryClientIds,
  queryTree,
  translateCoordinates,
} from './requests';

export interface XWindow extends WindowInfo {
  /** The child of the root that holds it: the window manager's frame, or the window itself. */
  top: number;
  topBounds: Rect;
  advertisesPing: boolean;
  /** Chromium, and so Electron, ignores keys from every master keyboard but the last. */
  hearsLastKeyboardOnly: boolean;
}

/** A change to any of these may change what `readWindows` gives. */
export const watchedProperties: AtomName[] = [
  '_NET_CLIENT_LIST',
  '_NET_ACTIVE_WINDOW',
  '_NET_SUPPORTING_WM_CHECK',
  '_NET_WM_NAME',
  'WM_NAME',
  'WM_HINTS',
  '_NET_WM_STATE',
  '_NET_WM_WINDOW_TYPE',
  'WM_TRANSIENT_FOR',
  'WM_PROTOCOLS',
  '_GTK_FRAME_EXTENTS',
  '_NET_FRAME_EXTENTS',
];

const viewable = 2;
const inputOutput = 1;
const inputHint = 1;

/** Reads every managed window and every popup, bottom first. `watch` is called on each before it is read. */
export async function readWindows(x: XConnection, watch: (id: number) => void): Promise<XWindow[]> {
  const [tree, clients, [active]] = await Promise.all([
    x.ask(queryTree, x.root),
    readWords(x, x.root, '_NET_CLIENT_LIST'),
    readWords(x, x.root, '_NET_ACTIVE_WINDOW'),
  ]);
  const stack = wordsOf(tree.subarray(32));

  const managed = clients.map(async (id, age) => {
    watch(id);
    const top = (await ancestry(x, id)).at(-1)!;
    return { ...(await readWindow(x, id, top, true)), age, active: id === active };
  });
  const popups = stack.map(async (id, index) => {
    const attributes = await x.ask(getWindowAttributes, id);
    const overrideRedirect = attributes[27];
    if (!overrideRedirect || attributes[26] !== viewable || attributes.readUInt16LE(12) !== inputOutput)
      return undefined;
    watch(id);
    const [popup, shape] = await Promise.all([readWindow(x, id, id, false), x.ask(getShape, id, inputShape)]);
    const { bounds } = popup;
    // Toolkits keep tiny or off-screen helper windows, which they use for grabs.
    if (bounds.width <= 1 || bounds.height <= 1 || !intersect(bounds, { x: 0, y: 0, ...x.screen })) return undefined;
    // GTK 4 gives its popups no type. A tooltip takes no input, and a popover none in its shadow.
    const input = extentOf(shape.subarray(32));
    const frame = input ? translate(input, bounds) : bounds;
    return { ...popup, frame, kind: input ? popup.kind : 'hint', age: clients.length + index, active: false };
  });

  const windows: (XWindow | undefined)[] = await Promise.all(
    [...managed, ...popups].map((reading) => reading.catch(ignoreXError)),
  );
  // Some window managers' frames are made as popups are.
  const frames = new Set(windows.slice(0, managed.length).map((window) => window?.top));
  return windows
    .filter(
      (window, index): window is XWindow => window !== undefined && (index < managed.length || !frames.has(window.id)),
    )
    .sort((a, b) => stack.indexOf(a.top) - stack.indexOf(b.top));
}

/** A window and its ancestors, up to the child of the root. */
export async function ancestry(x: XConnection, id: number): Promise<number[]> {
  const parent = (await x.ask(queryTree, id)).readUInt32LE(12);
  return parent === x.root || parent === 0 ? [id] : [id, ...(await ancestry(x, parent))];
}

async function readWindow(
  x: XConnection,
  id: number,
  top: number,
  managed: boolean,
): Promise<Omit<XWindow, 'age' | 'active'>> {
  const words = (name: AtomName): Promise<number[]> => readWords(x, id, name);
  const [bounds, topBounds, pid, title, state, type, [owner], protocols, shadow, hints, role] = await Promise.all([
    boundsOf(x, id),
    boundsOf(x, top),
    pidOf(x, id),
    titleOf(x, id),
    words('_NET_WM_STATE'),
    words('_NET_WM_WINDOW_TYPE'),
    words('WM_TRANSIENT_FOR'),
    words('WM_PROTOCOLS'),
    words('_GTK_FRAME_EXTENTS'),
    words('WM_HINTS'),
    readProperty(x, id, 'WM_WINDOW_ROLE'),
  ]);
  const has = (atoms: number[], ...names: AtomName[]): boolean => names.some((name) => atoms.includes(x.atoms[name]));
  const [left = 0, right = 0, above = 0, below = 0] = shadow;
  const content = {
    x: bounds.x + left,
    y: bounds.y + above,
    width: bounds.width - left - right,
    height: bounds.height - above - below,
  };
  const [hintFlags = 0, wantsInput] = hints;
  const hint = has(type, '_NET_WM_WINDOW_TYPE_TOOLTIP', '_NET_WM_WINDOW_TYPE_DND', '_NET_WM_WINDOW_TYPE_SPLASH');
  const dialog = has(type, '_NET_WM_WINDOW_TYPE_DIALOG') || Boolean(owner);
  return {
    id,
    top,
    topBounds,
    pid,
    title,
    kind: hint ? 'hint' : !managed ? 'popup' : dialog ? 'dialog' : 'normal',
    bounds,
    content,
    frame: shadow.some(Boolean) ? content : topBounds,
    owner: owner && owner !== x.root ? owner : undefined,
    // Nothing tells a modal child window of Electron's from any other, and a click that it blocks is lost in silence.
    modal: has(state, '_NET_WM_STATE_MODAL') || (Boolean(owner) && role.data.toString() === 'browser-window'),
    minimized: has(state, '_NET_WM_STATE_HIDDEN'),
    maximized: has(state, '_NET_WM_STATE_MAXIMIZED_HORZ') && has(state, '_NET_WM_STATE_MAXIMIZED_VERT'),
    alwaysOnTop: has(state, '_NET_WM_STATE_ABOVE'),
    focusable: !(hintFlags & inputHint) || wantsInput !== 0 || has(protocols, 'WM_TAKE_FOCUS'),
    hearsLastKeyboardOnly: /^(browser|browser-window|pop-up|app)$/.test(role.data.toString()),
    advertisesPing: has(protocols, '_NET_WM_PING'),
  };
}

async function boundsOf(x: XConnection, id: number): Promise<Rect> {
  const [geometry, origin] = await Promise.all([x.ask(getGeometry, id), x.ask(translateCoordinates, id, x.root, 0, 0)]);
  return {
    x: origin.readInt16LE(12),
    y: origin.readInt16LE(14),
    width: geometry.readUInt16LE(16),
    height: geometry.readUInt16LE(18),
  };
}

function extentOf(rectangles: Buffer): Rect | undefined {
  const rects = Array.from({ length: rectangles.length / 8 }, (_, index) => ({
    x: rectangles.readInt16LE(index * 8),
    y: rectangles.readInt16LE(index * 8 + 2),
    width: rectangles.readUInt16LE(index * 8 + 4),
    height: rectangles.readUInt16LE(index * 8 + 6),
  }));
  return union(rects);
}

async function titleOf(x: XConnection, id: number): Promise<string> {
  const [utf8, legacy] = await Promise.all([readProperty(x, id, '_NET_WM_NAME'), readProperty(x, id, 'WM_NAME')]);
  return textOf(x, utf8.type ? utf8 : legacy);
}

/** The server has this from the kernel. `_NET_WM_PID` is only the app's claim: absent in Tk, wrong in a sandbox. */
export async function pidOf(x: XConnection, id: number): Promise<number> {
  const localClientPid = 2;
  const reply = await x.ask(queryClientIds, 1, Uint32Array.of(id, localClientPid));
  return reply.length >= 48 ? reply.readUInt32LE(44) : 0;
}

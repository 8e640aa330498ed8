import type { WindowInfo } from '../contract/backend';
import { contains, intersect, type Point, type Rect, type Size } from '../contract/geometry';
import type { WindowRecord } from '../contract/records';
import { Refusal } from '../contract/refusal';
import type { App } from './apps';

/** A window that a call can be aimed at by id, as opposed to a popup or a tooltip. */
export function isTopLevel({ kind, foreign }: WindowInfo): boolean {
  return !foreign && (kind === 'normal' || kind === 'dialog');
}

/** A window as the subject of a sentence. */
export function titleOf({ title, foreign }: WindowInfo): string {
  return foreign ? "A window that is not the test's" : `The window ${JSON.stringify(title)}`;
}

/** All windows at one moment, bottom first, and the app of each. */
export class Scene {
  readonly screen: Rect;

  constructor(
    readonly windows: WindowInfo[],
    readonly owners: ReadonlyMap<number, App>,
    size: Size,
  ) {
    this.screen = { x: 0, y: 0, ...size };
  }

  get active(): WindowInfo | undefined {
    return this.windows.find(({ active }) => active);
  }

  find(id: number | undefined): WindowInfo | undefined {
    return this.windows.find((window) => window.id === id);
  }

  require(id: number): WindowInfo {
    const window = this.find(id);
    if (window) return window;
    throw new Refusal(
      'window_not_found',
      `There is no window ${id}; it may have closed. list_windows gives those that are open.`,
    );
  }

  appOf({ id }: WindowInfo): App {
    return this.owners.get(id)!;
  }

  of(app: App): WindowInfo[] {
    return this.windows.filter((window) => this.appOf(window) === app && window.kind !== 'hint');
  }

  /** The popups that count as part of a window. Few say whose they are; those are taken to be the front window's. */
  popupsOf(window: WindowInfo): WindowInfo[] {
    return this.of(this.appOf(window)).filter((popup) => popup.kind === 'popup' && this.topLevelOf(popup) === window);
  }

  topLevelOf(window: WindowInfo): WindowInfo {
    if (isTopLevel(window) || window.foreign) return window;
    const candidates = this.of(this.appOf(window)).filter(isTopLevel);
    return (
      candidates.find(({ id }) => id === window.owner) ??
      candidates.find(({ active }) => active) ??
      candidates.findLast(({ frame, minimized }) => !minimized && intersect(frame, window.frame)) ??
      candidates.at(-1) ??
      window
    );
  }

  /** The modal dialog that keeps input from a window, if there is one. */
  blockerOf(window: WindowInfo): WindowInfo | undefined {
    const ownedBy = (dialog: WindowInfo, owner: WindowInfo, depth = 0): boolean => {
      const parent = depth < 16 ? this.find(dialog.owner) : undefined;
      return parent !== undefined && (parent === owner || ownedBy(parent, owner, depth + 1));
    };
    // Toolkits block all of an app's windows, but for those that the dialog itself opened.
    return this.of(this.appOf(window)).findLast(
      (dialog) =>
        dialog.modal &&
        dialog !== window &&
        !dialog.minimized &&
        !ownedBy(window, dialog) &&
        (ownedBy(dialog, window) || (dialog.pid === window.pid && dialog.age > window.age)),
    );
  }

  /** The windows above one that take the pointer, bottom first. */
  above(window: WindowInfo): WindowInfo[] {
    return this.windows
      .slice(this.windows.indexOf(window) + 1)
      .filter(({ kind, minimized }) => kind !== 'hint' && !minimized);
  }

  at(point: Point): WindowInfo | undefined {
    return this.windows.findLast(
      ({ kind, minimized, frame }) => kind !== 'hint' && !minimized && contains(frame, point),
    );
  }

  isOnScreen(window: WindowInfo): boolean {
    return !window.minimized && intersect(window.content, this.screen) !== undefined;
  }

  assertOnScreen(window: WindowInfo): void {
    if (this.isOnScreen(window)) return;
    const [state, remedy] = window.minimized ? ['minimised', 'Activate it'] : ['outside the screen', 'Move it back'];
    throw new Refusal(
      'window_not_visible',
      `The window "${window.title}" is ${state}. ${remedy} first, or use an accessibility action.`,
    );
  }

  isCovered(window: WindowInfo): boolean {
    return this.above(window).some(
      (other) => this.appOf(other) !== this.appOf(window) && intersect(other.frame, window.content),
    );
  }

  describe(window: WindowInfo): WindowRecord {
    const { pid, id, title, kind, bounds, active, modal, minimized, maximized } = window;
    const seen = { is_on_screen: this.isOnScreen(window), covered: !minimized && this.isCovered(window) };
    return {
      pid,
      window_id: id,
      title,
      kind,
      bounds,
      z_index: this.windows.indexOf(window),
      active,
      modal,
      minimized,
      maximized,
      ...seen,
    };
  }
}

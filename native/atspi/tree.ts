import { type AxTree, flatten, type WalkOptions } from '../../src/contract/accessibility';
import { identityOf, type WindowInfo } from '../../src/contract/backend';
import type { Progress } from '../../src/contract/progress';
import type { App } from './app';
import type { Apps } from './apps';
import { isOutage } from './bus';
import { Node } from './node';
import { type Reference, rootPath } from './protocol';
import { isQuickWindow } from './quick';
import { placeFrames, placePopups } from './surfaces';
import { traitsOf } from './traits';
import { interpretOffline, Walk } from './walk';
import { matchesIn } from './ways';

/** How long after a window first appears its page may still be on its way. */
const pageDueMs = 10_000;

/** Reads the trees of windows. */
export class TreeReader {
  readonly #apps: Apps;
  /** When each window was first seen without a page; -Infinity once it has had one. */
  readonly #pageAwaited = new Map<string, number>();

  constructor(apps: Apps) {
    this.#apps = apps;
  }

  /** `onSilence` is called if an app gives no first answer by the deadline. */
  async read(
    wanted: WindowInfo[],
    all: WindowInfo[],
    options: WalkOptions,
    progress: Progress,
    onSilence: () => never,
  ): Promise<AxTree> {
    const pids = [...new Set(wanted.map(({ pid }) => pid))];
    const roots: Node[] = [];
    let walk: Walk | undefined;
    let failed: string | undefined;
    try {
      const tops = await progress.race(
        Promise.all(
          pids.map((pid) =>
            this.#topLevelsOf(
              pid,
              all.filter((window) => window.pid === pid),
              progress,
            ),
          ),
        ),
        onSilence,
      );
      const budget = progress.within(options.maxMs);
      const subject = wanted.flatMap(({ kind, id }) => (kind === 'popup' ? [] : id)).sort((a, b) => a - b);
      const current = (walk = new Walk(this.#apps, options, budget, subject.join()));
      const reading = Promise.all(
        pids.map((pid, index) =>
          this.#readProcess(
            current,
            tops[index]!,
            all.filter((window) => window.pid === pid),
            wanted,
            roots,
            budget,
          ),
        ),
      );
      await budget.race(reading, () => (current.truncated = 'time'));
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (walk && error.kind === 'Late') walk.truncated = 'time';
      else failed = `the app left the accessibility bus (${error.message})`;
    }
    if (failed || walk?.truncated === 'time') interpretOffline(flatten(roots));

    const missing = wanted.filter((window) => {
      const root = roots.find(({ surface }) => surface === window);
      return window.kind !== 'popup' && window.kind !== 'hint' && (!root || this.#awaitsPage(root, window));
    });
    if (missing.length > 0) this.#apps.changed();
    return {
      roots: roots.sort((a, b) => a.surface!.age - b.surface!.age),
      truncated: walk?.truncated,
      narrowed: walk?.narrowed,
      failed,
      missing,
      rest: walk?.rest,
    };
  }

  /** The node of one window, by its title and size. */
  async frameOf(window: WindowInfo, progress: Progress): Promise<Node | undefined> {
    const tops = await this.#topLevelsOf(window.pid, [window], progress);
    const nodes = await Promise.all(
      tops.flatMap(([app, paths]) => paths.map((path) => Node.read(app, path, progress))),
    );
    const frames = nodes.filter((node): node is Node => node?.is('showing') === true || node?.is('visible') === true);
    await Promise.all(frames.map((frame) => frame.loadExtents(progress)));
    // An only frame would be taken for it, and is that of the app's first window.
    if (frames.length > 1) placeFrames(frames.reverse(), [window]);
    return frames.find(({ placement }) => placement);
  }

  async #topLevelsOf(pid: number, windows: WindowInfo[], progress: Progress): Promise<[App, string[]][]> {
    const tops = (await this.#apps.ofProcess(pid)).map(async (app): Promise<[App, string[]][]> => {
      await app.introduce();
      const paths = (await app.call<Reference[]>(progress, rootPath, 'Accessible', 'GetChildren')).map(
        ([, path]) => path,
      );
      if (!app.awake && (await this.#hasWaitedEnough(app, paths, windows, progress))) await app.wake();
      return byToolkit(app, paths, progress);
    });
    return (await Promise.all(tops)).flat().filter(([, paths]) => paths.length > 0);
  }

  async #readProcess(
    walk: Walk,
    tops: [App, string[]][],
    windows: WindowInfo[],
    wanted: WindowInfo[],
    roots: Node[],
    progress: Progress,
  ): Promise<void> {
    const showing = async (app: App, paths: string[]): Promise<Node[]> => {
      const nodes = await Promise.all(paths.map(async (path) => walk.read(app, path)));
      // A minimised window is visible but not showing.
      const frames = nodes.filter(
        (node): node is Node => node !== undefined && (node.is('showing') || node.is('visible')),
      );
      await Promise.all(frames.map((frame) => frame.loadExtents(progress)));
      return frames;
    };
    const take = async (frames: Node[], candidates: WindowInfo[]): Promise<Node[]> => {
      placeFrames(frames, candidates);
      const placed = frames.filter(({ surface }) => surface && wanted.includes(surface));
      for (const frame of placed) frame.visible = true;
      roots.push(...placed);
      await walk.expand(placed);
      return placed;
    };

    // What fills a popup is found by its place, for which the whole tree is needed.
    const mayNarrow = ({ traits }: App): boolean =>
      windows.every(
        (window) =>
          window.kind !== 'popup' &&
          (window.kind !== 'normal' || !traits.latePage || this.#pageAwaited.get(identityOf(window)) === -Infinity),
      );
    await Promise.all(tops.map(([app, paths]) => walk.open(app, paths, mayNarrow(app))));
    const frames = (await Promise.all(tops.map(([app, paths]) => showing(app, paths)))).flat();
    const own = await take(frames, windows);

    // Chromium has an empty frame for the list of a <select>, whose options stay in the page.
    const isEmpty = (frame: Node): boolean =>
      !!frame.app.traits.web && flatten([frame]).every(({ nativeName }) => !nativeName);
    let popups = windows.filter(
      (window) => window.kind === 'popup' && !frames.some((frame) => frame.surface === window && !isEmpty(frame)),
    );
    if (popups.length > 0) popups = await placePopups(own, popups, progress);
    if (popups.length > 0) {
      const shown = await Promise.all(
        tops.map(([app]) =>
          showing(
            app,
            app.lastShown.filter((path) => !walk.has(app, path)),
          ),
        ),
      );
      const strays = shown
        .flat()
        .filter(({ nativeRole }) => /menu$|^list|^table|^tree|^window|^frame|^filler/.test(nativeRole));
      // A submenu is announced too, but belongs under the menu that opened it.
      for (let popup; (popup = popups.shift());) {
        const found = await take(
          strays.filter((stray) => !walk.has(stray.app, stray.path)),
          [popup],
        );
        own.push(...found);
        popups = await placePopups(found, popups, progress);
      }
    }
    for (const [app] of tops) app.size = Math.max(app.size, walk.size);
    await walk.interpret(own);
  }

  /** Whether no page is still on its way: one has loaded, or none is due. */
  async #hasWaitedEnough(app: App, frames: string[], windows: WindowInfo[], progress: Progress): Promise<boolean> {
    const due = windows.every(
      (window) =>
        window.kind !== 'dialog' &&
        performance.now() - (this.#pageAwaited.get(identityOf(window)) ?? Infinity) <= pageDueMs,
    );
    if (!due) return true;
    const pages = await matchesIn(app, frames, ['document web'], 16, progress);
    const loaded = async (path: string): Promise<boolean> => {
      const page = await Node.read(app, path, progress);
      return (
        page?.is('visible') === true &&
        !page.is('busy') &&
        Boolean(await page.get<number>(progress, 'Accessible', 'ChildCount'))
      );
    };
    return !pages || (await Promise.all(pages.map(loaded))).includes(true);
  }

  /** A window whose page never comes has its accessibility off, and says nothing of what the page holds. */
  #awaitsPage(root: Node, window: WindowInfo): boolean {
    const since = this.#pageAwaited.get(identityOf(window)) ?? performance.now();
    if (!root.app.traits.latePage || window.kind !== 'normal' || since === -Infinity) return false;
    // A page that stays empty is taken at its word in the end.
    const overdue = performance.now() - since > pageDueMs;
    const there = flatten([root]).some(
      (node) =>
        node.nativeRole === 'document web' && node.visible && !node.is('busy') && (overdue || node.children.length > 0),
    );
    this.#pageAwaited.set(identityOf(window), there ? -Infinity : since);
    return !there;
  }
}

/** Sorts an app's windows by what draws them. */
async function byToolkit(app: App, paths: string[], progress: Progress): Promise<[App, string[]][]> {
  const { quickWindows, gtkDialogs } = app.traits;
  if (quickWindows) {
    const quick = await Promise.all(paths.map((path) => isQuickWindow(app, path, progress)));
    return [...Map.groupBy(paths, (_, index) => (quick[index] ? app.as(quickWindows) : app))];
  }
  const dialogs = gtkDialogs ? [...app.announcedWindows].filter((path) => !paths.includes(path)) : [];
  return [
    [app, paths],
    [app.as(traitsOf('gtk', '3')), dialogs],
  ];
}

// On a person's desktop, all that the driver and the evidence get to see of other windows is the room that they take.
import type { CaptureBackend, Frame, ScreenFeed, WindowBackend, WindowInfo } from '../contract/backend';
import { blankFrame, drawOver } from '../contract/frames';
import { tolerate } from '../contract/refusal';
import type { Display } from './kind';

const grey = 0x50;

export function ownWindowsOnly(backend: Display['backend'], owns: (pid: number) => boolean): Display['backend'] {
  const { windows: all, capture } = backend;
  const veiled = new WeakMap<WindowInfo[], WindowInfo[]>();
  const veil = (window: WindowInfo): WindowInfo =>
    owns(window.pid) ? window : { ...window, foreign: true, pid: 0, title: '', owner: undefined, modal: false };
  const windows: WindowBackend = {
    screen: all.screen,
    async list() {
      const listed = await all.list();
      return veiled.getOrInsertComputed(listed, () => listed.map(veil));
    },
    focused: () => all.focused(),
    request: (window, change) => all.request(window, change),
    acknowledge: (window, progress) => all.acknowledge(window, progress),
    sincePainted: (window, area) => all.sincePainted(window, area),
    wakeOnPaint: (window) => all.wakeOnPaint?.(window),
  };
  return { ...backend, windows, capture: ownPictures(capture, windows) };
}

/** The screen is never read. Its picture is put together from the test's own windows. */
function ownPictures(capture: CaptureBackend, windows: WindowBackend): CaptureBackend {
  const shown = async (): Promise<WindowInfo[]> =>
    (await windows.list()).filter(({ foreign, minimized }) => !foreign && !minimized);
  const compose = async (own: WindowInfo[], reserve?: (bytes: number) => Buffer): Promise<Frame> => {
    const pictures = await Promise.all(
      own.map((window) =>
        capture.window(window, []).catch(tolerate('window_not_found', 'window_not_visible', 'unsupported')),
      ),
    );
    const screen = blankFrame(windows.screen, grey, reserve);
    for (const [index, picture] of pictures.entries()) if (picture) drawOver(screen, picture, own[index]!.bounds);
    return screen;
  };
  const follow = (): ScreenFeed => {
    let last: { layout: string; time: number } | undefined;
    return {
      async take(reserve) {
        const own = await shown();
        const now = { layout: JSON.stringify(own.map(({ id, bounds }) => [id, bounds])), time: performance.now() };
        const painted = (window: WindowInfo): boolean =>
          windows.sincePainted(window, window.bounds) <= performance.now() - last!.time;
        if (now.layout === last?.layout && !own.some(painted)) return undefined;
        last = now;
        return { x: 0, y: 0, ...(await compose(own, reserve)) };
      },
      invalidate: () => (last = undefined),
      close: () => {},
    };
  };
  return {
    follow,
    screen: async () => compose(await shown()),
    window: (window, popups) => capture.window(window, popups),
  };
}

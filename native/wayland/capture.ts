import { closeSync, openSync, readSync } from 'node:fs';
import type { CaptureBackend, Frame, WindowInfo } from '../../src/contract/backend';
import { blankFrame, crop, drawOver, type Image, withPopups } from '../../src/contract/frames';
import { takeMemory } from '../../src/contract/memory';
import { Refusal } from '../../src/contract/refusal';
import type { Screencopy } from './screencopy';
import type { Layer } from './tap/protocol';
import type { WaylandWindows } from './windows';
import type { Xwayland } from './xwayland';

/** A window's picture is read from the memory in which its app has drawn it, so no cover shows in it. */
export function waylandCapture(screencopy: Screencopy, windows: WaylandWindows, xwayland: Xwayland): CaptureBackend {
  const ownPixels = async (window: WindowInfo): Promise<Image> => {
    const layers = (await windows.tap.ask('layers', window.id)).map((layer) => ({ ...layer, ...read(layer) }));
    const { width, height } = window.bounds;
    const [bottom] = layers;
    if (!layers.some((layer) => layer.width === width && layer.height === height)) throw noPicture(window);
    const fills = bottom!.x === 0 && bottom!.y === 0 && bottom!.width === width && bottom!.height === height;
    const picture = fills ? layers.shift()! : { ...blankFrame(window.bounds), translucent: true };
    for (const layer of layers) drawOver(picture, layer, layer);
    return { width, height, pixels: picture.pixels, translucent: picture.translucent };
  };
  const read = ({ file, offset, stride, width, height }: Layer): Frame => {
    const pixels = takeMemory(stride * height);
    const fd = openSync(file, 'r');
    readSync(fd, pixels, 0, pixels.length, offset);
    closeSync(fd);
    const rows = { width: stride / 4, height, pixels };
    return rows.width === width ? rows : crop(rows, { x: 0, y: 0, width, height });
  };
  const ownPixelsOrGone = (window: WindowInfo): Promise<Image> =>
    ownPixels(window).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? noPicture(window) : error;
    });
  return {
    follow: () => screencopy.follow(),
    screen: () => screencopy.screen(),
    window: async (window, popups) =>
      window.placeless
        ? withPopups(window, popups, ownPixelsOrGone)
        : (await xwayland.join()).capture.window(window, popups),
  };
}

function noPicture({ id }: WindowInfo): Refusal {
  return new Refusal('window_not_visible', `Window ${id} is not shown, or is changing size, so it has no picture.`);
}

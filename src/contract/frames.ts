import type { Frame, WindowInfo } from './backend';
import { intersect, type Point, type Rect, type Size } from './geometry';
import { takeMemory } from './memory';
import { tolerate } from './refusal';

export interface Image extends Frame {
  /** The fourth byte is premultiplied alpha. */
  translucent?: boolean;
}

/** A frame's pixels as 0x??RRGGBB, in the same memory. */
export function wordsOf({ width, height, pixels }: Frame): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
}

/** A copy of as much of `wanted` as is in the frame. */
export function crop(frame: Frame, wanted: Rect): Frame {
  const { x = 0, y = 0, width = 0, height = 0 } = intersect({ ...frame, x: 0, y: 0 }, wanted) ?? {};
  const pixels = takeMemory(width * height * 4);
  for (let row = 0; row < height; row++) {
    const from = ((y + row) * frame.width + x) * 4;
    frame.pixels.copy(pixels, row * width * 4, from, from + width * 4);
  }
  return { width, height, pixels };
}

export function blankFrame({ width, height }: Size, level = 0, reserve = takeMemory): Frame {
  return { width, height, pixels: reserve(width * height * 4).fill(level, 0, width * height * 4) };
}

export function drawOver(picture: Frame, layer: Image, at: Point): void {
  const area = intersect({ ...picture, x: 0, y: 0 }, { ...layer, x: at.x, y: at.y });
  if (!area) return;
  for (let y = area.y; y < area.y + area.height; y++) {
    let to = (y * picture.width + area.x) * 4;
    let from = ((y - at.y) * layer.width + area.x - at.x) * 4;
    if (!layer.translucent) {
      layer.pixels.copy(picture.pixels, to, from, from + area.width * 4);
      continue;
    }
    for (const end = to + area.width * 4; to < end; to += 4, from += 4) {
      const below = 1 - layer.pixels[from + 3]! / 255;
      for (let channel = 0; channel < 4; channel++)
        picture.pixels[to + channel] = layer.pixels[from + channel]! + picture.pixels[to + channel]! * below;
    }
  }
}

/** A window's own pixels, with those of its popups that are still there drawn over them. */
export async function withPopups(
  window: WindowInfo,
  popups: WindowInfo[],
  pixelsOf: (window: WindowInfo) => Promise<Image>,
): Promise<Frame> {
  const picture = await pixelsOf(window);
  for (const popup of popups) {
    const layer = await pixelsOf(popup).catch(tolerate('window_not_found', 'window_not_visible'));
    if (layer) drawOver(picture, layer, { x: popup.bounds.x - window.bounds.x, y: popup.bounds.y - window.bounds.y });
  }
  return picture;
}

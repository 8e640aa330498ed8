import { crc32 } from 'node:zlib';
import type { Frame, WindowInfo } from '../contract/backend';
import { crop } from '../contract/frames';
import type { Rect } from '../contract/geometry';
import { returnMemory, takeMemory } from '../contract/memory';
import { encodePng } from '../contract/png';
import type { PictureRecord } from '../contract/records';
import { Refusal } from '../contract/refusal';
import type { Call } from './call';
import type { Scene } from './scene';

/** 8 MiB once it is in base64. */
const mostBytes = 6 * 1024 * 1024;

/** Attaches to the call a picture of a window with its popups, of an `area` of that, or of the screen. */
export async function takePicture(call: Call, scene: Scene, window?: WindowInfo, area?: Rect): Promise<PictureRecord> {
  const { capture } = call.backend;
  if (window?.minimized) scene.assertOnScreen(window);
  const whole = await (window ? capture.window(window, scene.popupsOf(window)) : capture.screen());
  let frame =
    window && area ? crop(whole, { ...area, x: area.x - window.bounds.x, y: area.y - window.bounds.y }) : whole;
  if (frame.width === 0)
    throw new Refusal('element_not_visible', 'The element is outside its window, so it has no picture.');
  let png = await encodePng(frame);
  let scale = 1;
  for (; png.length > mostBytes; scale /= 2) png = await encodePng((frame = halve(frame)));
  returnMemory(whole.pixels);
  call.images.push(png);

  const digest = crc32(png);
  const repeated = call.client.pictures.get(window?.id ?? 0) === digest;
  call.client.pictures.set(window?.id ?? 0, digest);
  const freshness = !repeated ? 'changed' : window && scene.isCovered(window) ? 'covered' : 'unchanged';
  return { width: frame.width, height: frame.height, scale, exact_window: window !== undefined, freshness };
}

/**
 * Makes sure that a window's pixels are up to date: those of a minimised window or a frozen app are only what it last
 * drew. Its next drawing then wakes whoever waits.
 */
export async function awaitDrawing(call: Call, scene: Scene, window: WindowInfo): Promise<void> {
  if (window.minimized) scene.assertOnScreen(window);
  await call.catchUp(scene.appOf(window), window);
  call.backend.windows.wakeOnPaint?.(window);
}

function halve(frame: Frame): Frame {
  const [width, height] = [Math.ceil(frame.width / 2), Math.ceil(frame.height / 2)];
  const pixels = takeMemory(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    pixels.writeUInt32LE(frame.pixels.readUInt32LE((Math.floor(at / width) * frame.width + (at % width)) * 8), at * 4);
  }
  return { width, height, pixels };
}

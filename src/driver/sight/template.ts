import { readFileSync, statSync } from 'node:fs';
import { type Bitmap, decodePng } from '../../contract/bitmap';
import type { Size } from '../../contract/geometry';
import { messageOf, Refusal } from '../../contract/refusal';
import { type ImageStep, mostTemplateBytes } from '../../contract/selector';

const defaultThreshold = 0.1;
/** A pixel that is less opaque shows too much of what is behind it to be compared. */
const leastAlpha = 240;
const remembered = 16;

/** Stands for a transparent pixel, which matches anything. */
export const anything = -1;

/** A picture to look for. */
export interface Template extends Size {
  /** 0xRRGGBB or `anything`, row by row. */
  colors: Int32Array;
  /** A pixel of its rarest colour, and so the one least likely to agree by chance. */
  rarest: number;
  /** How far a channel may be off. */
  tolerance: number;
  /** It has only one colour. */
  plain: boolean;
}

let recent: { png: Buffer; threshold: number; template: Template }[] = [];

export function templateOf({ path, data = '', threshold = defaultThreshold }: ImageStep): Template {
  const png = path === undefined ? Buffer.from(data, 'base64') : readTemplate(path);
  const known = recent.find((entry) => entry.threshold === threshold && entry.png.equals(png));
  if (known) return known.template;
  const what = path === undefined ? 'The image' : `The image ${path}`;
  const template = prepare(decodePng(png, what), threshold, what);
  recent = [{ png, threshold, template }, ...recent.slice(0, remembered - 1)];
  return template;
}

function readTemplate(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > mostTemplateBytes) throw new Error(`it is larger than ${mostTemplateBytes / 2 ** 20} MiB`);
    return readFileSync(path);
  } catch (error) {
    throw new Refusal(
      'invalid_arguments',
      `The image ${path} cannot be read: ${messageOf(error)}. Give the path of a PNG, from the working directory.`,
    );
  }
}

function prepare({ width, height, data }: Bitmap, threshold: number, what: string): Template {
  const colors = new Int32Array(width * height).fill(anything);
  const counts = new Uint32Array(4096);
  const binOf = (color: number): number => ((color >> 12) & 0xf00) | ((color >> 8) & 0xf0) | ((color >> 4) & 0xf);
  const [least, most] = [Uint8Array.of(255, 255, 255), new Uint8Array(3)];
  for (let at = 0; at < colors.length; at++) {
    if (data[at * 4 + 3]! < leastAlpha) continue;
    counts[binOf((colors[at] = data.readUIntBE(at * 4, 3)))]!++;
    for (let channel = 0; channel < 3; channel++) {
      least[channel] = Math.min(least[channel]!, data[at * 4 + channel]!);
      most[channel] = Math.max(most[channel]!, data[at * 4 + channel]!);
    }
  }
  const fewest = Math.min(...counts.filter((count) => count > 0));
  const rarest = colors.findIndex((color) => color !== anything && counts[binOf(color)] === fewest);
  if (rarest < 0)
    throw new Refusal('invalid_arguments', `${what} has no opaque pixel, so it would match anywhere. Give another.`);
  // A faint picture must not match a blank area whose colour lies between its own.
  const contrast = Math.max(...most.map((level, channel) => level - least[channel]!));
  const tolerance = Math.min(Math.floor(threshold * 255), contrast > 0 ? (contrast - 1) >> 1 : 255);
  return { width, height, colors, rarest, tolerance, plain: contrast === 0 };
}

import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { Bitmap } from '../../contract/bitmap';
import type { Size } from '../../contract/geometry';

export interface Tolerance {
  threshold?: number | undefined;
  maxDiffPixels?: number | undefined;
  maxDiffPixelRatio?: number | undefined;
}

/** How two pictures differ, if they do by more than is allowed. It counts as Playwright does, with the same library. */
export function differenceOf(expected: Bitmap, actual: Bitmap, tolerance: Tolerance): string | undefined {
  const { width, height } = expected;
  if (width !== actual.width || height !== actual.height)
    return `Expected an image ${width}px by ${height}px, received ${actual.width}px by ${actual.height}px.`;
  if (expected.data.equals(actual.data)) return undefined;
  const { maxDiffPixels, maxDiffPixelRatio } = tolerance;
  const limits = [
    maxDiffPixels ?? [],
    maxDiffPixelRatio === undefined ? [] : maxDiffPixelRatio * width * height,
  ].flat();
  const count = countDifferent(expected, actual, tolerance);
  if (count <= (limits.length > 0 ? Math.min(...limits) : 0)) return undefined;
  const ratio = Math.ceil((count / (width * height)) * 100) / 100;
  return `${count} pixels (ratio ${ratio.toFixed(2)} of all image pixels) are different.`;
}

/** A picture of where they differ. */
export function diffOf(expected: Bitmap, actual: Bitmap, tolerance: Tolerance): Bitmap {
  const diff = new PNG({
    width: Math.max(expected.width, actual.width),
    height: Math.max(expected.height, actual.height),
  });
  countDifferent(padded(expected, diff), padded(actual, diff), tolerance, diff.data);
  return diff;
}

/** With no alpha channel, and one filter in place of the search for the best. */
export function pngOf({ width, height, data }: Bitmap): Buffer {
  return PNG.sync.write(Object.assign(new PNG(), { width, height, data }), { colorType: 2, filterType: 2 });
}

// pixelmatch 8 measures colours in another space, where the same threshold passes changes that Playwright fails.
function countDifferent(a: Bitmap, b: Bitmap, { threshold = 0.2 }: Tolerance, diff?: Buffer): number {
  return pixelmatch(a.data, b.data, diff, a.width, a.height, { threshold });
}

function padded(picture: Bitmap, { width, height }: Size): Bitmap {
  const larger = new PNG({ width, height });
  PNG.bitblt(picture as PNG, larger, 0, 0, picture.width, picture.height, 0, 0);
  return larger;
}

import { type ExpectMatcherState, test } from '@playwright/test';
import { colord, extend } from 'colord';
import colorNames from 'colord/plugins/names';
import { z } from 'zod';
import { type Bitmap, decodePng } from '../../contract/bitmap';
import { validate } from '../../contract/validation';
import { App } from '../../locators/app';
import type { Context } from '../../locators/context';
import { Desktop } from '../../locators/desktop';
import { Locator } from '../../locators/locator';
import { timeoutOptions } from '../../locators/options';
import type { Wait } from '../../locators/wait';
import type { Window } from '../../locators/window';
import {
  type BaselineFile,
  baselineFile,
  expectConfig,
  ignoresSnapshots,
  type SnapshotResult,
  Updating,
  writeFile,
} from '../snapshots/baseline';
import { differenceOf, diffOf, pngOf, type Tolerance } from '../snapshots/compare-pictures';
import { shoot } from '../snapshots/shoot';
import { Steadiness } from '../snapshots/steadiness';
import { type Assertion, type Look, Plain, retry } from './retry';

extend([colorNames as unknown as Parameters<typeof extend>[0][number]]);

const matcher = 'toHaveScreenshot';
/** How long a picture must not change. A match with the baseline is itself a sign that the app has come to rest. */
const stillMs = { matching: 100, otherwise: 400 };

const snapshotName = z.union([z.string(), z.array(z.string()).min(1)]);
const sharedOptions = timeoutOptions.extend({
  /** How far a pixel's colour may be off before it counts as different, from 0 to 1; 0.2 by default. */
  threshold: z.number().min(0).max(1).optional(),
  maxDiffPixels: z.number().min(0).optional(),
  maxDiffPixelRatio: z.number().min(0).max(1).optional(),
});
const screenshotOptions = sharedOptions.extend({
  name: snapshotName.optional(),
  /** Everything that these match is painted over. */
  mask: z.array(z.instanceof(Locator, { error: 'expected a desktop Locator' })).optional(),
  /** A CSS colour; `#FF00FF` by default. */
  maskColor: z
    .string()
    .refine((color) => colord(color).isValid(), 'expected a CSS colour, such as #00ff00 or black')
    .optional(),
  // The desktop is set up so, and cannot be otherwise for one picture.
  animations: z.literal('disabled').optional(),
  scale: z.literal('device').optional(),
});

export type ToHaveScreenshotOptions = z.input<typeof screenshotOptions>;
type Subject = Locator | Window | App | Desktop;

export async function toHaveScreenshot(
  this: ExpectMatcherState,
  receiver: Subject,
  nameOrOptions: string | readonly string[] | ToHaveScreenshotOptions = {},
  moreOptions: ToHaveScreenshotOptions = {},
): Promise<SnapshotResult> {
  const named = typeof nameOrOptions === 'string' || Array.isArray(nameOrOptions);
  const given = validate(
    screenshotOptions,
    named ? { ...moreOptions, name: nameOrOptions } : nameOrOptions,
    `options for ${matcher}`,
  );
  if (ignoresSnapshots()) return { name: matcher, pass: !this.isNot, message: () => '' };
  const defaults = validate(sharedOptions.strip(), expectConfig().toHaveScreenshot ?? {}, `expect.${matcher}`);
  const options = { ...defaults, ...given };
  const file = baselineFile('screenshot', options.name);
  if (!/\.png$/i.test(file.path)) throw new Error(`The screenshot name "${file.outputName}" must end in .png.`);
  const updating = new Updating(!file.content, this.isNot);
  const absence = `A snapshot doesn't exist at ${file.path}`;
  const refusal = updating.refusal(matcher, absence);
  if (refusal) return refusal;
  const expected = updating.readable(() => file.content && decodePng(file.content, `The baseline ${file.path}`));

  const { context, subject, described } = aimAt(receiver);
  const masking = { mask: options.mask ?? [], color: colord(options.maskColor ?? '#FF00FF').toRgb() };
  const steadiness = new Steadiness<Bitmap>((earlier, later) => !differenceOf(earlier, later, options));
  let last = undefined as { actual: Bitmap; matched: boolean; still: boolean } | undefined;
  const watch = (wait: Wait): Promise<Bitmap | undefined> =>
    steadiness.watch(() => shoot(context, subject, masking, wait));
  const compare = async (wait: Wait): Promise<Look> => {
    last = undefined;
    const actual = await watch(wait);
    if (!actual) return { holds: undefined, received: new Plain('<unknown: what is to be masked could not be seen>') };
    const difference = expected && differenceOf(expected, actual, options);
    const matched = !!expected && !difference;
    const still = steadiness.ms >= (matched ? stillMs.matching : patienceOf(wait.timeout));
    last = { actual, matched, still };
    const notes = [matched ? 'The same picture.' : difference, !still && 'The picture did not stay still.'];
    return { holds: still ? !difference : undefined, received: new Plain(notes.filter(Boolean).join(' ')) };
  };
  const result = await retry(this, {
    name: matcher,
    context,
    subject: described,
    expected: new Plain(file.path),
    timeout: options.timeout,
    async look(wait) {
      last = undefined;
      // Stillness takes two pictures and time between them, however short the timeout is, or slow the pictures are.
      if (steadiness.ms < 0 && (await watch(wait))) await context.progress().pause(stillMs.matching);
      const look = await compare(wait);
      const owedMs = patienceOf(wait.timeout) - steadiness.ms;
      if (look.holds !== undefined || !wait.expired || steadiness.previous || steadiness.ms < 0) return look;
      await context.progress().pause(owedMs);
      return compare(wait);
    },
  });

  if (last?.still && updating.writes(last.matched)) {
    if (expected?.width === last.actual.width && expected.data.equals(last.actual.data)) return result;
    writeFile(file.path, pngOf(last.actual));
    attach(file, { actual: last.actual });
    return updating.written(matcher, `${file.content ? `${file.path} is not the same` : absence}, writing actual.`);
  }
  if (last && result.pass === this.isNot) {
    const previous = last.still ? undefined : steadiness.previous;
    attach(file, withDiff({ expected, previous, actual: last.actual }, options));
  }
  return result;
}

function patienceOf(timeout: number): number {
  return Math.max(stillMs.matching, Math.min(stillMs.otherwise, timeout / 4 || Infinity));
}

function aimAt(receiver: Subject): { context: Context; subject?: Locator | Window; described: Assertion['subject'] } {
  if (receiver instanceof Desktop) return { context: receiver.context, described: ['desktop', 'the whole screen'] };
  if (receiver instanceof Locator)
    return { context: receiver.search.scope.context, subject: receiver, described: ['locator', String(receiver)] };
  const window = receiver instanceof App ? receiver.window() : receiver;
  return { context: window.scope.context, subject: window, described: ['window', String(window)] };
}

type Pictures = Partial<Record<'expected' | 'previous' | 'diff', Bitmap | undefined>> & { actual: Bitmap };

function withDiff(pictures: Pictures, tolerance: Tolerance): Pictures {
  const other = pictures.expected ?? pictures.previous;
  return { ...pictures, diff: other && diffOf(other, pictures.actual, tolerance) };
}

/** The report gives attachments of these names its slider. */
function attach({ outputName }: BaselineFile, pictures: Pictures): void {
  for (const [kind, picture] of Object.entries(pictures)) {
    if (!picture) continue;
    const name = outputName.replace(/\.png$/i, `-${kind}.png`);
    const path = test.info().outputPath(name);
    writeFile(path, pngOf(picture));
    test.info().attachments.push({ name, path, contentType: 'image/png' });
  }
}

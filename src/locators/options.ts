// The options of the public methods, checked at run time too: a misspelt one must not pass for a default.
import { z } from 'zod';
import { roles } from '../contract/roles';
import { type imageOptions, roleStates, textLanguage } from '../contract/selector';

const point = z.strictObject({ x: z.number(), y: z.number() });
const duration = z.number().min(0);
export const textArgument = z.union([z.string(), z.instanceof(RegExp)], 'expected a string or a RegExp');

export const timeoutOptions = z.strictObject({
  /** In milliseconds; 0 for none. By default the `actionTimeout` option. */
  timeout: duration.optional(),
});

export const actionOptions = timeoutOptions.extend({
  /** By default the `delivery` option. */
  delivery: z.enum(['auto', 'background', 'foreground']).optional(),
});

export const hoverOptions = actionOptions.extend({
  modifiers: z.array(z.enum(['Alt', 'Control', 'ControlOrMeta', 'Meta', 'Shift'])).optional(),
  /** From the element's top left corner. By default its middle. */
  position: point.optional(),
  /** Skips the checks that the element is enabled, still and uncovered. */
  force: z.boolean().optional(),
  /** Makes the checks, and sends nothing. */
  trial: z.boolean().optional(),
});

const buttonOptions = z.strictObject({ button: z.enum(['left', 'middle', 'right']).optional() });

const pressOptions = {
  /** How long the button is held down, in milliseconds. */
  delay: duration.optional(),
  ...buttonOptions.shape,
};

export const dblclickOptions = hoverOptions.extend(pressOptions);
export const clickOptions = dblclickOptions.extend({ clickCount: z.int().min(1).optional() });
export const checkOptions = hoverOptions.omit({ modifiers: true });
export const mouseClickOptions = actionOptions.extend({
  ...pressOptions,
  clickCount: clickOptions.shape.clickCount,
  modifiers: hoverOptions.shape.modifiers,
});
export const mouseButtonOptions = actionOptions.extend(buttonOptions.shape);
export const mouseMoveOptions = actionOptions.extend({ steps: z.int().min(1).max(1000).optional() });

export const dragOptions = hoverOptions.omit({ position: true, trial: true }).extend({
  sourcePosition: point.optional(),
  targetPosition: point.optional(),
  steps: z.int().min(1).optional(),
});

export const keyOptions = actionOptions.extend({
  /** For a key, how long it is held; for text, the time between characters. In milliseconds. */
  delay: duration.optional(),
});

export const scrollOptions = actionOptions.extend({
  direction: z.enum(['up', 'down', 'left', 'right']).optional(),
  /** Notches of the wheel; 3 by default. */
  amount: z.int().min(1).optional(),
});

export const screenshotOptions = timeoutOptions.extend({
  /** A file to save the PNG to as well. */
  path: z.string().optional(),
});

export const waitForOptions = timeoutOptions.extend({
  state: z.enum(['attached', 'detached', 'visible', 'hidden']).optional(),
});

export const textOptions = z.strictObject({
  /** Matches the whole text, in the same case. */
  exact: z.boolean().optional(),
});

export const screenTextOptions = textOptions.extend({
  /** Tesseract's code for the language, such as `deu` or `eng+fra`; `eng` by default. */
  language: textLanguage.optional(),
});

export const imageArgument = z.union([z.string(), z.instanceof(Uint8Array)], 'expected the path of a PNG, or a Buffer');

export const roleName = z.enum(roles);
export const roleOptions = textOptions.extend({
  /** The accessible name, or a part of it in any case. */
  name: textArgument.optional(),
  ...roleStates,
  /** Also finds what is not laid out, such as the items of a closed menu. */
  includeHidden: z.boolean().optional(),
});

export const windowOptions = textOptions.extend({ title: textArgument.optional() });

export const launchOptions = timeoutOptions.extend({
  args: z.array(z.string()).optional(),
  /** Added to the desktop's environment. */
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).optional()).optional(),
  cwd: z.string().optional(),
  /** `false` for an app that shows no window at first. */
  waitForWindow: z.boolean().optional(),
});

export type TimeoutOptions = z.input<typeof timeoutOptions>;
export type ActionOptions = z.input<typeof actionOptions>;
export type HoverOptions = z.input<typeof hoverOptions>;
export type ClickOptions = z.input<typeof clickOptions>;
export type CheckOptions = z.input<typeof checkOptions>;
export type DragOptions = z.input<typeof dragOptions>;
export type KeyOptions = z.input<typeof keyOptions>;
export type ScrollOptions = z.input<typeof scrollOptions>;
export type ScreenshotOptions = z.input<typeof screenshotOptions>;
export type WaitForOptions = z.input<typeof waitForOptions>;
export type TextOptions = z.input<typeof textOptions>;
export type ImageOptions = z.input<typeof imageOptions>;
export type ScreenTextOptions = z.input<typeof screenTextOptions>;
export type RoleOptions = z.input<typeof roleOptions>;
export type WindowOptions = z.input<typeof windowOptions>;
export type LaunchOptions = z.input<typeof launchOptions>;
export type MouseClickOptions = z.input<typeof mouseClickOptions>;
export type MouseButtonOptions = z.input<typeof mouseButtonOptions>;
export type MouseMoveOptions = z.input<typeof mouseMoveOptions>;

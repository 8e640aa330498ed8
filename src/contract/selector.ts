import { z } from 'zod';
import { roles } from './roles';
import { normalize } from './text';

export const textMatch = z.union([
  z.strictObject({ text: z.string(), exact: z.boolean().optional() }),
  z
    .strictObject({
      pattern: z.string(),
      flags: z
        .string()
        .regex(/^[dgimsuvy]*$/)
        .optional(),
    })
    .refine(isPattern, 'not a valid regular expression'),
]);

export type TextMatch = z.output<typeof textMatch>;

function isPattern({ pattern, flags }: { pattern: string; flags?: string | undefined }): boolean {
  try {
    return Boolean(new RegExp(pattern, flags));
  } catch {
    return false;
  }
}

/** The states that an element of a role can be asked for by. */
export const roleStates = {
  checked: z.boolean().optional(),
  disabled: z.boolean().optional(),
  expanded: z.boolean().optional(),
  pressed: z.boolean().optional(),
  selected: z.boolean().optional(),
  level: z.int().optional(),
};

const roleStep = z.strictObject({
  by: z.literal('role'),
  role: z.enum(roles),
  name: textMatch.optional(),
  ...roleStates,
  include_hidden: z.boolean().optional(),
});

export const mostTemplateBytes = 32 * 2 ** 20;

export const imageOptions = z.strictObject({
  /** How far each colour channel of a pixel may be off, from 0 to 1; 0.1 by default. */
  threshold: z.number().min(0).max(1).optional(),
});

const imageStep = imageOptions
  .extend({
    by: z.literal('image'),
    path: z.string().optional().describe('Of a PNG file.'),
    data: z
      .string()
      .max(Math.ceil(mostTemplateBytes / 3) * 4, `the image is larger than ${mostTemplateBytes / 2 ** 20} MiB`)
      .optional()
      .describe('A PNG in base64.'),
  })
  .refine(({ path, data }) => (path === undefined) !== (data === undefined), 'give either path or data');

export const textLanguage = z.string().regex(/^\w+(\+\w+)*$/, "expected Tesseract's codes, such as deu or eng+fra");

const screenTextStep = z.strictObject({
  by: z.literal('screen_text'),
  match: textMatch,
  language: textLanguage.optional(),
});

export type ImageStep = z.output<typeof imageStep>;
/** A step that looks at pixels, not at the tree. */
export type SightStep = ImageStep | z.output<typeof screenTextStep>;

export type Step =
  | SightStep
  | z.output<typeof roleStep>
  | { by: 'text' | 'label' | 'placeholder' | 'test_id' | 'has_text' | 'has_not_text'; match: TextMatch }
  | { by: 'nth'; index: number }
  | { by: 'visible'; visible: boolean }
  | { by: 'has' | 'has_not' | 'and' | 'or'; selector: Step[] };

/** Steps that find elements inside those found so far, and steps that narrow them down. */
export const selector: z.ZodType<Step[], Step[]> = z
  .array(
    z.discriminatedUnion('by', [
      roleStep,
      imageStep,
      screenTextStep,
      z.strictObject({
        by: z.enum(['text', 'label', 'placeholder', 'test_id', 'has_text', 'has_not_text']),
        match: textMatch,
      }),
      z.strictObject({ by: z.literal('nth'), index: z.int() }),
      z.strictObject({ by: z.literal('visible'), visible: z.boolean() }),
      z.strictObject({ by: z.enum(['has', 'has_not', 'and', 'or']), selector: z.lazy(() => selector) }),
    ]),
  )
  .max(64);

/** As in Playwright: text matches as a substring in any case, unless it is `exact`. White space does not count. */
export function matcherOf(match: TextMatch): (text: string) => boolean {
  if ('pattern' in match) {
    const pattern = new RegExp(match.pattern, match.flags?.replace(/[gy]/g, ''));
    return (text) => pattern.test(normalize(text));
  }
  const wanted = normalize(match.text);
  if (match.exact) return (text) => normalize(text) === wanted;
  const lowerCase = wanted.toLowerCase();
  return (text) => normalize(text).toLowerCase().includes(lowerCase);
}

export function toTextMatch(value: string | RegExp, exact?: boolean): TextMatch {
  return value instanceof RegExp ? { pattern: value.source, flags: value.flags } : { text: value, exact };
}

/** Whether a selector can be run on pixels alone. */
export function needsNoTree(steps: Step[]): boolean {
  const treeless = /^(image|screen_text|nth|visible|and|or|has(_not)?(_text)?)$/;
  return /^(image|screen_text)$/.test(steps[0]?.by ?? '') && allSteps(steps).every(({ by }) => treeless.test(by));
}

/** Every step, those of nested selectors too. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => ('selector' in step ? [step, ...allSteps(step.selector)] : step));
}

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

export const roleStep = z.strictObject({
  by: z.literal('role'),
  role: z.enum(roles),
  name: textMatch.optional(),
  checked: z.boolean().optional(),
  disabled: z.boolean().optional(),
  expanded: z.boolean().optional(),
  pressed: z.boolean().optional(),
  selected: z.boolean().optional(),
  level: z.int().optional(),
  include_hidden: z.boolean().optional(),
});

export type Step =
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

/** Every step, those of nested selectors too. */
export function allSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => ('selector' in step ? [step, ...allSteps(step.selector)] : step));
}

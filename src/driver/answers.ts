// How a call's end is put to its client, and written down.
import type { ActionResult, RefusalResult, ToolResult } from '../contract/records';
import { isRefusal, messageOf, Refusal, type RefusalCode } from '../contract/refusal';
import { redacted, type Secrets } from '../contract/secrets';

/** Failures after which it is known what was sent. After any other, once something has gone out, it is not. */
const effectAfterSending: Partial<Record<RefusalCode, RefusalResult['effect']>> = {
  text_unconfirmed: 'unverifiable',
  user_interrupted: 'partial',
  focus_lost: 'partial',
  value_mismatch: 'partial',
};

type Outcome = Omit<ActionResult, 'effect'>;
const nothingSent: Outcome = { sent: false, route: 'none', delivery: 'none' };

/** The answer for a call that failed when it had come as far as `outcome`. */
export function refusalOf(error: unknown, { sent, route, delivery } = nothingSent, secrets?: Secrets): RefusalResult {
  const refusal = isRefusal(error)
    ? error
    : new Refusal(
        'internal_error',
        `Deskwright failed: ${messageOf(error)}. Please report this, with the transcript.`,
        { stack: (error as Error).stack },
      );
  const message = secrets?.redact(refusal.message) ?? refusal.message;
  const answer = { ...refusal.details, code: refusal.code, message, route, delivery };
  if (sent === false) return { ...answer, sent, effect: 'refused' };
  const effect = effectAfterSending[refusal.code];
  if (effect) return { ...answer, sent: true, effect };
  const doubt = 'Input may have reached the app, so it was not sent again; look at the app before you repeat it.';
  return {
    ...answer,
    code: 'outcome_unknown',
    cause: refusal.code,
    message: `${message} ${doubt}`,
    sent: 'unknown',
    effect: 'unverifiable',
  };
}

export function asToolResult(refusal: RefusalResult): ToolResult {
  return { isError: true, structuredContent: refusal, content: [{ type: 'text', text: JSON.stringify(refusal) }] };
}

export function imagesOf({ content }: ToolResult): Buffer[] {
  return content.flatMap((part) => (part.type === 'image' ? Buffer.from(part.data, 'base64') : []));
}

/** Environment variables are written down by name only. */
export function forTheRecord(args: unknown, withheld: string | undefined): unknown {
  if (typeof args !== 'object' || args === null) return args;
  const { env } = args as { env?: unknown };
  return {
    ...args,
    ...(withheld !== undefined && withheld in args && { [withheld]: redacted }),
    ...(env !== undefined && { env: typeof env === 'object' && env !== null ? Object.keys(env) : redacted }),
  };
}

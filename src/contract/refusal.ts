/** Every way in which a tool can fail. The reference page says what to do about each. */
export const refusalCodes = [
  'invalid_arguments',
  'unsupported',
  'desktop_unavailable',
  'accessibility_unavailable',
  'launch_failed',
  'app_not_found',
  'app_exited',
  'app_not_responding',
  'window_not_found',
  'ambiguous_window',
  'window_not_visible',
  'window_occluded',
  'stale_token',
  'token_mismatch',
  'element_changed',
  'element_not_visible',
  'element_disabled',
  'element_not_editable',
  'element_obscured',
  'element_unstable',
  'option_not_found',
  'ambiguous_option',
  'value_mismatch',
  'scroll_at_end',
  'background_unavailable',
  'focus_lost',
  'user_interrupted',
  'text_unconfirmed',
  'recording_failed',
  'outcome_unknown',
  'session_ended',
  'aborted',
  'internal_error',
] as const;

export type RefusalCode = (typeof refusalCodes)[number];

/** Whether input went out. Only after `false` is it safe to try again. */
export type Sent = boolean | 'unknown';

export interface RefusalDetails {
  sent?: Sent;
  [detail: string]: unknown;
}

/** A typed failure of a tool. Its message names the cause and the remedy. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: RefusalCode;
  readonly sent: Sent;
  readonly details: Record<string, unknown>;

  constructor(code: RefusalCode, message: string, { sent = false, ...details }: RefusalDetails = {}) {
    super(message);
    this.code = code;
    this.sent = sent;
    this.details = details;
  }
}

export function isRefusal(error: unknown, ...codes: RefusalCode[]): error is Refusal {
  return error instanceof Refusal && (codes.length === 0 || codes.includes(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A rejection handler that turns the named refusals into `undefined` and lets every other error through. */
export function tolerate(...codes: RefusalCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefusal(error, ...codes)) throw error;
    return undefined;
  };
}

/** For a back end whose question to the app of `window` is overdue. */
export function silence(window?: { title: string; pid: number }): never {
  throw new Refusal(
    'app_not_responding',
    `The app${window ? ` of "${window.title}" (pid ${window.pid})` : ''} does not answer. It is frozen, or busy for ` +
      'longer than the time allowed; if it is only slow, raise the timeout.',
  );
}

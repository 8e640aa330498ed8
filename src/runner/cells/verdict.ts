import type { CallListener, CallRecord } from '../../contract/listener';
import type { Progress } from '../../contract/progress';
import type { RefusalResult } from '../../contract/records';
import { isRefusal } from '../../contract/refusal';
import type { CellFacts, CellOutcome } from '../../contract/run';
import type { Journal } from '../../oracles/journal';
import { OracleViolation } from '../../oracles/violation';

/** An app journals these by itself, so they do not show that input arrived. */
const ambient = /^(ready|heartbeat|focus|layout)$/;

export interface Verdict {
  outcome: CellOutcome;
  /** Why the cell fails, if it does. */
  failure: unknown;
}

/** Follows a cell's actions, and judges what they did by the journal, whatever the driver answered. */
export class Judge implements CallListener {
  readonly #facts: CellFacts;
  readonly #journal: Journal;
  readonly #actions: (RefusalResult & { tool: string; isError: boolean })[] = [];
  /** What the app had journalled by the first action is no effect of it. */
  #entriesAtStart: number;
  #begun = false;
  #calls = 0;
  #actionMs = 0;
  #inexpressible: string | undefined;

  constructor(facts: CellFacts, journal: Journal) {
    this.#facts = facts;
    this.#journal = journal;
    this.#entriesAtStart = journal.events().length;
  }

  async beforeAction(): Promise<void> {
    this.#begun = true;
  }

  afterCall({ kind, tool, isError, structuredContent, started, ended }: CallRecord): void {
    this.#calls++;
    if (kind === 'action') this.#actionMs += ended - started;
    if (structuredContent.inexpressible) this.#inexpressible ??= String(structuredContent.message);
    this.#begun ||= kind === 'action';
    if (!this.#begun) this.#entriesAtStart = this.#journal.salvage().events.length;
    // A trial neither sends nor refuses.
    if (kind === 'action' && (isError || structuredContent.sent !== false))
      this.#actions.push({ ...(structuredContent as RefusalResult), tool, isError });
  }

  /** Gives an app that keeps a journal time to report an effect, in case the body has not waited for one. */
  async awaitEffect(progress: Progress): Promise<void> {
    if (this.#facts.expected !== 'observed' && this.#sent.length > 0 && this.#keepsJournal)
      await this.#journal.until(progress, () => this.#hasEffect || undefined);
  }

  /** `thrown` is what the body, or the sentinel around it, threw. */
  judge(thrown: { error: unknown } | undefined): Verdict {
    const error = thrown?.error;
    const inexpressible = isRefusal(error) && error.details.inexpressible ? error.message : this.#inexpressible;
    if (inexpressible) return { outcome: { observed_behavior: 'not_run', inexpressible }, failure: undefined };
    const { outcome, failure } = this.#weigh(thrown);
    return { outcome: { ...outcome, action_ms: Math.round(this.#actionMs * 10) / 10 }, failure };
  }

  #weigh(thrown: { error: unknown } | undefined): Verdict {
    const error = thrown?.error;
    const last = this.#actions.at(-1);
    if (error instanceof OracleViolation) {
      const violated_oracles = [...new Set(error.violations.map(({ oracle }) => oracle))];
      return { outcome: { observed_behavior: 'error', violated_oracles }, failure: error };
    }
    const { delivery, expected } = this.#facts;
    if (expected === 'observed') return this.#judgeObservation(thrown);
    if (last?.effect === 'refused') return this.#judgeRefusal(last, thrown);
    const failed = (observed_behavior: CellOutcome['observed_behavior'], why: string): Verdict => ({
      outcome: { observed_behavior },
      failure: error ?? new Error(why),
    });
    if (!last)
      return failed(
        thrown ? 'error' : 'no_effect',
        "The cell sent no action, so it shows nothing. If it only observes, declare expected: 'observed'.",
      );
    if (last.isError) return failed('error', `${last.tool} failed with ${last.code}: ${last.message}`);
    if (thrown)
      return failed(error instanceof Error && 'matcherResult' in error ? 'no_effect' : 'error', 'The cell failed.');
    if (this.#keepsJournal && !this.#hasEffect)
      return failed('no_effect', `${last.tool} answered that it was sent, but the app's journal shows no effect.`);
    if (!this.#sent.some((action) => action.delivery === delivery))
      return failed('error', `The cell declares ${delivery} delivery, but none of its actions went that way.`);
    if (expected === 'delivered') return { outcome: { observed_behavior: 'delivered' }, failure: undefined };
    return failed(
      'delivered',
      `The cell expects a refusal (${expected.refused.join(', ')}), but ${last.tool} was delivered.`,
    );
  }

  /** The body's own assertions decide. */
  #judgeObservation(thrown: { error: unknown } | undefined): Verdict {
    if (thrown)
      return { outcome: { observed_behavior: 'error' }, failure: thrown.error ?? new Error('The cell failed.') };
    if (this.#calls > 0) return { outcome: { observed_behavior: 'observed' }, failure: undefined };
    return {
      outcome: { observed_behavior: 'no_effect' },
      failure: new Error('The cell made no call, so it shows nothing.'),
    };
  }

  #judgeRefusal(
    { tool, code, message }: RefusalResult & { tool: string },
    thrown: { error: unknown } | undefined,
  ): Verdict {
    const { expected } = this.#facts;
    const outcome = { observed_behavior: 'refused', refusal_code: code } as const;
    if (this.#sent.length === 0 && this.#hasEffect) {
      const failure = new Error(
        `${tool} answered that nothing was sent (${code}), but the app's journal shows an effect.`,
      );
      return { outcome: { ...outcome, observed_behavior: 'error' }, failure };
    }
    if (typeof expected === 'string' || !expected.refused.includes(code)) {
      const wanted = typeof expected === 'string' ? 'delivery' : `a refusal with ${expected.refused.join(' or ')}`;
      const why = `The cell expects ${wanted}, but ${tool} was refused with ${code}: ${message}`;
      return { outcome, failure: new Error(why, { cause: thrown?.error }) };
    }
    // A locator tries until its time is up, and then gives the refusal's code.
    const isThatRefusal =
      isRefusal(thrown?.error, code) || (thrown?.error as { code?: unknown } | undefined)?.code === code;
    return { outcome, failure: !thrown || isThatRefusal ? undefined : (thrown.error ?? new Error('The cell failed.')) };
  }

  get #sent(): RefusalResult[] {
    return this.#actions.filter(({ sent }) => sent !== false);
  }

  get #keepsJournal(): boolean {
    return this.#journal.salvage().events.length > 0;
  }

  get #hasEffect(): boolean {
    const ofWindows = this.#sent.some(({ route }) => route === 'window_manager');
    const entries = this.#journal.salvage().events.slice(this.#entriesAtStart);
    return entries.some(({ event }) => ofWindows || !ambient.test(String(event)));
  }
}

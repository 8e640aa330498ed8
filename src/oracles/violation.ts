import type { Violation } from '../contract/desktop';
import { messageOf } from '../contract/refusal';

/** The user was disturbed, or it could not be shown that they were not. */
export class OracleViolation extends Error {
  override readonly name = 'OracleViolation';

  constructor(
    readonly violations: Violation[],
    cause: unknown,
  ) {
    const lines = violations.map(({ oracle, detail }) => `  - ${oracle}: ${detail}`);
    const also = cause === undefined ? '' : `\n\nThe guarded body failed too: ${messageOf(cause)}`;
    super(`The sentinel's oracles were violated:\n${lines.join('\n')}${also}`, { cause });
  }
}

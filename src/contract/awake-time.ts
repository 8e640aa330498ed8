const tickMs = 500;

let last = performance.now();
let lostMs = 0;

/**
 * `performance.now()`, but a stretch in which this process was held up counts for a second at most. While a test sits
 * in `execFileSync` or at a breakpoint, our questions are not sent and no answer is read, and no peer is to blame.
 */
export function awakeTime(): number {
  const now = performance.now();
  lostMs += Math.max(0, now - last - 2 * tickMs);
  last = now;
  return now - lostMs;
}

setInterval(awakeTime, tickMs).unref();

// Scrolls a pane that the wheel sets gliding. The figures are Qt Quick's.
import type { Call } from './call';

export const loneNotchPixels = 72;
/** A notch of a burst goes this far at most, and a longer burst goes no farther. */
const burstNotchPixels = 300;
export const longestFlick = 8;
/** A glide shows within this time, and has ended if nothing moves for as long. */
const glideStepMs = 80;
const mostFlicks = 100;

/**
 * Flicks back (0) or on (1), short of the goal, and lets each glide end. It stops when `measure` gives 0 or the pane
 * is at its end, and gives whether anything moved.
 */
export async function flickTo(
  call: Call,
  flick: (way: 0 | 1, notches: number) => Promise<void>,
  measure: () => Promise<number>,
): Promise<boolean> {
  const start = await measure();
  let distance = start;
  for (let round = 0, before = NaN; distance !== 0 && distance !== before && round < mostFlicks; round++) {
    before = distance;
    const notches = Math.floor(Math.abs(distance) / burstNotchPixels);
    await flick(distance < 0 ? 0 : 1, Math.min(Math.max(1, notches), longestFlick));
    for (let last = NaN; distance !== last;) {
      await call.progress.pause(glideStepMs);
      [last, distance] = [distance, await measure()];
    }
  }
  return distance !== start;
}

// Chromium answers a hit test at once, with a guess or with its last true result, and has the page work out the next.
// That result is lost where it is the text of an element that lists no children, and the last one then stays.
import type { Point } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import type { Node } from './node';

const hidesItsText = /^(menuitem\w*|option|tab|checkbox|radio|switch|combobox)$/;
/** Above and below a line of text, nearest last. */
const besideText = [-18, 18, -14, 14, -11, 11];
const mostRemembered = 64;

type Ask = (at: Point) => Promise<string | undefined>;

/** What is known of one app's last true result. */
export class LateHits {
  /** The point that was tested last, until the tree changes. */
  #settledAt: string | undefined;
  /** The paths that the last true result may be. */
  readonly #mayBeKept = new Set<string | undefined>();

  forgetPoint(): void {
    this.#settledAt = undefined;
  }

  /**
   * Has the page test a point of `node`, so that the next answer for it is the true one. No event marks the end.
   * Gives whether other points were tested too. The answer may then be one of theirs, until the page has had time again.
   */
  async settle(node: Node, at: Point, ask: Ask, lagMs: number, progress: Progress): Promise<boolean> {
    if (this.#settledAt === `${at.x},${at.y}`) return false;
    this.#settledAt = `${at.x},${at.y}`;
    const isLast = this.#mayBeKept.has(await ask(at));
    // Whatever has come over that result since is found beside its text.
    if (isLast) await Promise.all(around(node, at).map(ask)).then(() => ask(at));
    await progress.pause(lagMs);
    return isLast;
  }

  note(node: Node, hit: string | undefined, covered: boolean): void {
    const surelyKept = !covered && !hidesItsText.test(node.role) && node.nativeRole !== 'toggle button';
    if (surelyKept || this.#mayBeKept.size >= mostRemembered) this.#mayBeKept.clear();
    this.#mayBeKept.add(hit);
    if (covered) this.forgetPoint();
  }
}

function around({ extents, role }: Node, at: Point): Point[] {
  if (!extents) return [];
  const { x, y, width, height } = extents;
  const ends = hidesItsText.test(role) ? [x + 3, x + width - 4].map((end) => ({ x: end, y: at.y })) : [];
  const rows = besideText.map((offset) => Math.min(Math.max(at.y + offset, y + 1), y + height - 2));
  return [...ends, ...[...new Set(rows)].map((row) => ({ x: at.x, y: row }))];
}

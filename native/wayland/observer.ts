import { Changes } from '../../src/contract/changes';
import type { Observer, Violation } from '../../src/contract/desktop';
import type { Progress } from '../../src/contract/progress';
import { WatchLog } from '../../src/contract/watch-log';
import { Sway, type SwayNode, type WindowEvent } from './sway';

const nameOf = ({ name, id }: SwayNode): string => `${JSON.stringify(name)} (${id})`;

/**
 * Judges by Sway's events. Sway tells of no change of order, but draws nothing over a fullscreen window, so the cover
 * is on top for as long as it is that. It tells of no pointer either: the cover itself reports any move over it.
 */
export class SwayObserver implements Observer {
  readonly #sway: Sway;
  readonly #changes = new Changes();
  readonly #seen = new WatchLog();
  #cover: SwayNode | undefined;

  static async open(socket: string): Promise<SwayObserver> {
    const observer = new SwayObserver(new Sway(socket));
    await observer.#sway.follow((event) => observer.#follow(event));
    return observer;
  }

  private constructor(sway: Sway) {
    this.#sway = sway;
  }

  async watch(window: number, progress: Progress): Promise<void> {
    const cover = await this.#changes.until(progress, async () => {
      const seen = this.#changes.count;
      const top = (await this.#sway.views()).at(-1);
      const covers = top?.window === window && top.focused && top.fullscreen_mode > 0 && seen === this.#changes.count;
      return covers ? (this.#cover = top) : undefined;
    });
    if (!cover) throw new Error('its window did not become the focused one on top of the whole screen');
    // The pointer enters the cover now, and not at some later moment that would look like a move.
    await this.#sway.run('seat * cursor move 0 0');
    this.#seen.note(`start: focused and fullscreen ${nameOf(cover)}`);
  }

  async report(): Promise<{ violations: Violation[]; log: string[] }> {
    const views = await this.#sway.views();
    const cover = views.find(({ id }) => id === this.#cover!.id);
    if (!cover) this.#seen.violate('heartbeat', "the sentinel's window is gone");
    else if (!cover.focused) this.#seen.violate('focus', 'the sentinel no longer has the keyboard focus');
    this.#seen.note(`end: stack ${views.map(nameOf).join(' < ')}`);
    return this.#seen;
  }

  close(): void {
    this.#sway.close();
  }

  #follow({ change, container }: WindowEvent): void {
    if (!this.#cover) return this.#changes.notify();
    const isCover = container.id === this.#cover.id;
    if (change === 'focus' && !isCover) {
      this.#seen.violate('active_window', `the active window became ${nameOf(container)}`);
      this.#seen.violate('focus', 'the sentinel lost the keyboard focus');
    } else if (change === 'fullscreen_mode' || (isCover && change === 'move')) {
      this.#seen.violate('stacking', `the sentinel no longer covered the screen, by a change to ${nameOf(container)}`);
    }
  }
}

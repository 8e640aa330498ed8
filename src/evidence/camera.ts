import type { Patch, ScreenFeed, WindowInfo } from '../contract/backend';
import { tolerate } from '../contract/refusal';
import type { Driver } from '../driver/driver';
import { isTopLevel, type Scene } from '../driver/scene';

const outline = { thickness: 3, dash: 12, colors: [0xffc400, 0x000000] };

type Reserve = (bytes: number) => Buffer;

/**
 * Gives what has changed on the screen. While a sentinel stands guard the screen shows nothing else, so the windows
 * that it covers are drawn over it, each in a dashed outline.
 */
export class Camera {
  readonly #driver: Driver;
  readonly #feed: ScreenFeed;
  /** Which windows were drawn over the cover, and where. */
  #layout = '';
  #drawnAt = 0;

  constructor(driver: Driver) {
    this.#driver = driver;
    this.#feed = driver.backend.capture.follow();
  }

  get showsCovered(): boolean {
    return this.#layout !== '';
  }

  async grab(reserve: Reserve): Promise<Patch[]> {
    try {
      const scene = this.#driver.guards > 0 ? await this.#driver.scene() : undefined;
      const covered = scene?.windows.filter((window) => isUnderOracle(scene, window)) ?? [];
      const layout = covered.map(({ id, bounds }) => JSON.stringify([id, bounds])).join();
      if (layout !== this.#layout) this.#feed.invalidate();
      this.#layout = layout;
      const screen = await this.#feed.take(reserve);
      const redraw = scene && (screen || covered.some((window) => this.#hasPainted(window)));
      return [...(screen ? [screen] : []), ...(redraw ? await this.#reveal(scene, covered, reserve) : [])];
    } catch (error) {
      // What was taken is lost with this grab.
      this.#feed.invalidate();
      throw error;
    }
  }

  close(): void {
    if (!this.#driver.host.fault) this.#feed.close();
  }

  #hasPainted(window: WindowInfo): boolean {
    return this.#driver.backend.windows.sincePainted(window, window.bounds) <= performance.now() - this.#drawnAt;
  }

  async #reveal(scene: Scene, windows: WindowInfo[], reserve: Reserve): Promise<Patch[]> {
    this.#drawnAt = performance.now();
    const patches: Patch[] = [];
    for (const window of windows) {
      const frame = await this.#driver.backend.capture
        .window(window, scene.popupsOf(window))
        .catch(tolerate('window_not_found', 'window_not_visible', 'unsupported'));
      if (!frame) continue;
      const { width, height } = frame;
      const patch = { x: window.bounds.x, y: window.bounds.y, width, height, pixels: reserve(frame.pixels.length) };
      frame.pixels.copy(patch.pixels);
      drawOutline(patch);
      patches.push(patch);
    }
    return patches;
  }
}

function isUnderOracle(scene: Scene, window: WindowInfo): boolean {
  return (
    isTopLevel(window) &&
    scene.isOnScreen(window) &&
    scene.above(window).some((other) => scene.appOf(other).launch?.oracle)
  );
}

function drawOutline({ width, height, pixels }: Patch): void {
  const { thickness, dash, colors } = outline;
  for (let y = 0; y < height; y++) {
    const edge = y < thickness || y >= height - thickness;
    for (let x = 0; x < width; x = edge || x !== thickness - 1 ? x + 1 : Math.max(x + 1, width - thickness))
      pixels.writeUInt32LE(colors[Math.floor((x + y) / dash) % 2]!, (y * width + x) * 4);
  }
}

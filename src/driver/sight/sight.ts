import { basename } from 'node:path';
import type { AxNode } from '../../contract/accessibility';
import type { Frame, WindowInfo } from '../../contract/backend';
import { crop } from '../../contract/frames';
import { intersect, type Rect, translate } from '../../contract/geometry';
import { isRefusal } from '../../contract/refusal';
import type { ImageStep, SightStep } from '../../contract/selector';
import type { App } from '../apps';
import type { Call } from '../call';
import { awaitDrawing } from '../pictures';
import { partsOf } from '../rows';
import type { Scene } from '../scene';
import type { Reading } from '../trees';
import { findTemplate, fitsAt } from './image-search';
import { readLines } from './ocr';
import { phraseOf, phrasesIn } from './phrases';
import { type Seen, Sighting } from './sighting';
import { templateOf } from './template';

/** A window, or a part of it measured from its corner. */
interface Region {
  window: WindowInfo;
  area?: Rect;
}

/** A reading of the windows alone, for a selector that has no use for a tree. */
export async function readWindows(call: Call, app: App, choose: (scene: Scene) => WindowInfo[]): Promise<Reading> {
  await call.catchUp(app);
  const scene = await call.driver.scene();
  return { roots: [], truncated: undefined, failed: undefined, missing: [], scene, windows: choose(scene) };
}

/** Runs the steps of one search that look at pixels. All of them see the same picture of each window. */
export class Sight {
  /** Why something may be there that was not seen. */
  gap: string | undefined;
  /** Every line of text that was read. */
  readonly lines: AxNode[] = [];
  readonly #call: Call;
  readonly #reading: Reading;
  readonly #frames = new Map<number, Promise<Frame | undefined>>();
  /** One object for each thing seen, since `and` and `or` compare by identity. */
  readonly #sightings = new Map<string, Sighting>();

  constructor(call: Call, reading: Reading) {
    this.#call = call;
    this.#reading = reading;
  }

  /** The matches inside `scopes`, or in all the windows. */
  async find(step: SightStep, scopes: AxNode[] | undefined): Promise<AxNode[]> {
    const look = step.by === 'image' ? imageFinder(step) : this.#textFinder(step);
    const found = new Set<Sighting>();
    for (const { window, area } of await this.#regionsOf(scopes)) {
      const frame = await this.#frameOf(window);
      const whole = frame && { x: 0, y: 0, width: frame.width, height: frame.height };
      const part = whole && intersect(whole, area ?? whole);
      if (!part) continue;
      for (const seen of await look(area ? crop(frame, part) : frame, part, window)) {
        const sighting = new Sighting(seen, window);
        found.add(this.#sightings.getOrInsert(sighting.ref, sighting));
      }
    }
    return [...found];
  }

  #textFinder({ match, language = 'eng' }: Exclude<SightStep, ImageStep>): Finder {
    return async (picture, part, window) => {
      const lines = await readLines(picture, language, this.#call.progress);
      const seen = ({ text, box }: ReturnType<typeof phraseOf>): Seen => {
        const [place, { pixels }] = [translate(box, part), crop(picture, box)];
        const isIn = (frame: Frame): boolean => crop(frame, place).pixels.equals(pixels);
        return { role: 'text', name: text, place, isIn };
      };
      this.lines.push(...lines.map((line) => new Sighting(seen(phraseOf(line)), window)));
      return lines.flatMap((line) => phrasesIn(line, match)).map(seen);
    };
  }

  async #regionsOf(scopes: AxNode[] | undefined): Promise<Region[]> {
    const { accessibility, progress } = this.#call;
    const { windows, scene } = this.#reading;
    if (!scopes) return windows.toSorted((a, b) => a.age - b.age).map((window) => ({ window }));
    const shown = partsOf(scopes).filter(({ visible }) => visible);
    const live = await Promise.all(
      shown.map(async (node) =>
        node instanceof Sighting ? { node, inView: node.bounds } : accessibility.refresh(node, scene.windows, progress),
      ),
    );
    if (live.includes(undefined)) this.gap ??= 'the element to search in went away meanwhile';
    return live.flatMap((element) => {
      const window = element?.node.surface;
      if (!window || !element.inView) return [];
      return { window, area: translate(element.inView, { x: -window.bounds.x, y: -window.bounds.y }) };
    });
  }

  #frameOf(window: WindowInfo): Promise<Frame | undefined> {
    return this.#frames.getOrInsertComputed(window.id, () => this.#capture(window));
  }

  async #capture(window: WindowInfo): Promise<Frame | undefined> {
    try {
      await awaitDrawing(this.#call, this.#reading.scene, window);
      return await this.#call.backend.capture.window(window, []);
    } catch (error) {
      if (!isRefusal(error, 'window_not_found', 'window_not_visible')) throw error;
      this.gap ??= `a window has no picture. ${error.message.replace(/\.$/, '')}`;
      return undefined;
    }
  }
}

/** Searches `picture`, which is that `part` of a window. */
type Finder = (picture: Frame, part: Rect, window: WindowInfo) => Promise<Seen[]>;

function imageFinder(step: ImageStep): Finder {
  const template = templateOf(step);
  const name = step.path === undefined ? '' : basename(step.path);
  return async (picture, part) =>
    findTemplate(picture, template).map((box) => {
      const place = translate(box, part);
      return { role: 'img', name, place, isIn: (frame) => fitsAt(frame, template, place) };
    });
}

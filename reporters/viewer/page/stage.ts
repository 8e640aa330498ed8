import type { TurnRecord } from '../../../src/contract/evidence';
import type { Point, Rect } from '../../../src/contract/geometry';
import type { DesktopData } from '../data';
import { h, replace, svg, urlOf } from './dom';

const sides = ['Before', 'After', 'Video'] as const;
type Side = (typeof sides)[number];

/** An action's pictures with its target marked, or the video. */
export class Stage {
  readonly element: HTMLElement;
  /** The video has moved to this offset by itself, or by its own controls. */
  onTime: (offset: number) => void = () => {};
  /** The mouse is at this point of the desktop's screen. */
  onPoint: (point: Point | undefined) => void = () => {};
  readonly #desktop: DesktopData;
  readonly #tabs = sides.map((side) => h('button', { role: 'tab', onclick: () => this.turnTo(side) }, side));
  readonly #picture = h('img');
  readonly #video = h('video', { controls: true, muted: true, preload: 'auto' });
  readonly #marks = svg('svg') as SVGSVGElement;
  readonly #outline = svg('rect', { class: 'outline' });
  readonly #note = h('p', { class: 'dim', role: 'status' });
  #side: Side = 'Before';
  #turn: TurnRecord | undefined;
  #sought: number | undefined;

  constructor(desktop: DesktopData) {
    this.#desktop = desktop;
    const hint = h(
      'span',
      { class: 'dim grow', style: 'text-align: right' },
      '↑ ↓ timeline   ← → picture   Space play   Esc run',
    );
    const stage = h('div', { class: 'stage' }, this.#note, this.#picture, this.#video, this.#marks);
    this.element = h(
      'section',
      { class: 'pane' },
      h(
        'div',
        { class: 'bar' },
        h(
          'span',
          { role: 'tablist' },
          this.#tabs.flatMap((tab) => [tab, ' ']),
        ),
        hint,
      ),
      stage,
    );
    this.#picture.onload = () =>
      this.#marks.setAttribute('viewBox', `0 0 ${this.#picture.naturalWidth} ${this.#picture.naturalHeight}`);
    this.#picture.onerror = () => this.#say(`${this.#picture.alt} is missing.`);
    this.#video.onerror = () => this.#render();
    this.#video.ontimeupdate = () => {
      const { currentTime, duration } = this.#video;
      // The video of a killed test may end before its last action.
      if (Math.abs(currentTime - Math.min(this.#sought ?? -1, duration)) > 0.002) this.onTime(currentTime * 1000);
    };
    this.#video.src = urlOf(`${desktop.folder}/recording.mp4`);
    this.#marks.onmousemove = ({ clientX, clientY }) =>
      this.onPoint(new DOMPoint(clientX, clientY).matrixTransform(this.#marks.getScreenCTM()!.inverse()));
    this.#marks.onmouseleave = () => this.onPoint(undefined);
    if (desktop.turns.length === 0 && desktop.files.includes('recording.mp4')) this.#side = 'Video';
  }

  /** With `offset`, the video goes there too. */
  show(turn: TurnRecord | undefined, offset?: number): void {
    this.#turn = turn;
    if (offset !== undefined) this.#video.currentTime = this.#sought = offset / 1000;
    this.#render();
  }

  turnTo(side: Side | 1 | -1): void {
    this.#side = typeof side === 'string' ? side : sides.at((sides.indexOf(this.#side) + side) % sides.length)!;
    if (this.#side !== 'Video') this.#video.pause();
    this.#render();
  }

  togglePlay(): void {
    this.turnTo('Video');
    if (this.#video.paused) this.#video.play().catch(() => {});
    else this.#video.pause();
  }

  outline(frame: Rect | undefined): void {
    for (const key of ['x', 'y', 'width', 'height'] as const)
      this.#outline.setAttribute(key, String(frame?.[key] ?? 0));
  }

  #say(text: string): void {
    this.#note.textContent = text;
    for (const part of [this.#picture, this.#video, this.#marks]) part.toggleAttribute('hidden', text !== '');
  }

  #render(): void {
    const [side, turn] = [this.#side, this.#turn];
    for (const [index, tab] of this.#tabs.entries()) tab.setAttribute('aria-selected', String(sides[index] === side));
    this.#say('');
    for (const part of side === 'Video' ? [this.#picture, this.#marks] : [this.#video])
      part.toggleAttribute('hidden', true);
    if (side === 'Video')
      return this.#video.error ? this.#say('recording.mp4 is missing, or this browser cannot play it.') : undefined;
    const shot = turn?.[side === 'Before' ? 'before' : 'after'];
    if (shot && 'missing' in shot) return this.#say(`This picture was not taken: ${shot.missing}.`);
    const name = turn ? `${turn.turn}/${side.toLowerCase()}.png` : 'failure.png';
    if (!turn && !this.#desktop.files.includes(name)) return this.#say('There is no picture before the first action.');
    Object.assign(this.#picture, { alt: name, src: urlOf(`${this.#desktop.folder}/${name}`) });
    const { aimed, pointer = [] } = turn ?? {};
    replace(this.#marks, [
      aimed?.frame && svg('rect', { class: 'target', ...aimed.frame }),
      svg('polyline', { class: 'pointer', points: pointer.map(({ x, y }) => `${x},${y}`).join(' ') }),
      ...pointer
        .filter(({ pressed }, index) => pressed && !pointer[index - 1]?.pressed)
        .map(({ x, y }) => svg('circle', { class: 'press', cx: x, cy: y, r: 9 })),
      this.#outline,
    ]);
  }
}

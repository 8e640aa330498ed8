import type { Button, Delivery, Direction, Gesture, WindowInfo } from '../contract/backend';
import type { Point } from '../contract/geometry';
import { isCharacter } from '../contract/keys';
import { Refusal } from '../contract/refusal';
import type { Spot } from './aim';
import type { Call } from './call';
import { titleOf } from './scene';

/** Chromium takes presses with one timestamp for one press. */
const betweenClicksMs = 2;

const longestBurst = 32;

/** The characters up to the first Tab or Enter, after which the app may move the focus. */
function burstOf(keys: string[]): string[] {
  const end = keys.findIndex((key) => !isCharacter(key));
  return end < 0 ? keys : keys.slice(0, end);
}

/** The only code that makes input events. It keeps count of what went out, and of what is still down. */
export class Hands {
  events = 0;
  readonly #call: Call;
  readonly #gesture: Gesture;
  /** The window that the keys are meant for. */
  readonly #window: WindowInfo | undefined;
  readonly #keys = new Set<string>();
  readonly #buttons = new Set<Button>();
  #at: Point | undefined;
  #characters = 0;
  #presses = 0;
  #letGo: (() => void) | undefined;

  constructor(
    call: Call,
    gesture: Gesture,
    readonly delivery: Delivery,
    window: WindowInfo | undefined,
    /** Refuses if a window has come into the way since the last check. */
    readonly checkWindows: () => Promise<void>,
    readonly confirmPress: Spot['confirmPress'],
  ) {
    this.#call = call;
    this.#gesture = gesture;
    this.#window = window;
  }

  move(to: Point): void {
    this.#emit().move(to);
    this.#at = this.#call.client.pointer = to;
    this.#trace();
  }

  wheel(direction: Direction): void {
    this.#emit().wheel(direction);
  }

  button(button: Button, down: boolean): void {
    this.#buttons[down ? 'add' : 'delete'](button);
    this.#emit().button(button, down);
    if (!down) return void this.#call.client.held.buttons.delete(button);
    this.#presses++;
    if (this.#at) this.#call.driver.clicks.add(this.#at);
    this.#trace();
  }

  /** One move, then `count` presses that the app counts from 1. */
  async click(at: Point, button: Button = 'left', count = 1, holdMs = 0): Promise<void> {
    // A submenu that opens under a resting pointer must not slip in between the check and the press.
    if (this.events === 0 && this.#pin()) await this.checkWindows();
    this.move(at);
    for (let index = 0; index < count; index++) {
      if (index > 0) await this.wait(betweenClicksMs);
      this.button(button, true);
      if (this.confirmPress && this.#presses === 1 && button === 'left') await this.#keepPressIfTaken(at);
      if (holdMs > 0) await this.wait(holdMs);
      this.button(button, false);
    }
    this.#unpin();
  }

  async keysDown(keys: string[]): Promise<void> {
    if (keys.length === 0) return;
    if ((await this.#gesture.prepare(keys, this.#call.progress)) < keys.length) {
      throw new Refusal(
        'unsupported',
        'The chord has more keys outside the keyboard layout than can be borrowed at once.',
      );
    }
    for (const key of keys) this.#key(key, true);
  }

  keysUp(keys: string[]): void {
    for (const key of keys.toReversed()) this.#key(key, false);
  }

  /** Holds keys throughout `body`. One that the client already holds stays down afterwards. */
  async holding(keys: string[], body: () => Promise<void>): Promise<void> {
    const own = keys.filter((key) => !this.#call.client.held.keys.has(key));
    await this.keysDown(own);
    await body();
    this.keysUp(own);
  }

  async press(chord: string[], holdMs = 0): Promise<void> {
    await this.holding(chord, async () => (holdMs > 0 ? this.wait(holdMs) : undefined));
  }

  /** Refuses before the first key if any of them cannot be typed. `afterRun` gets each run of text before a Tab or Enter. */
  async type(keys: string[], delayMs = 0, afterRun?: (run: string) => Promise<void>): Promise<void> {
    let run = '';
    const endRun = async (): Promise<void> => {
      if (run === '' || !afterRun) return;
      await this.#gesture.flush();
      await afterRun(run);
      run = '';
    };
    for (let rest = keys; rest.length > 0;) {
      const ready = await this.#gesture.prepare(rest, this.#call.progress);
      for (let index = 0; index < ready;) {
        const key = rest[index]!;
        if (!isCharacter(key)) await endRun();
        const burst =
          delayMs > 0 || !this.#gesture.pin ? [] : burstOf(rest.slice(index, Math.min(ready, index + longestBurst)));
        const typed = burst.length > 1 && (await this.#typePinned(burst)) ? burst : [await this.#typeOne(key, delayMs)];
        run += typed.filter(isCharacter).join('');
        index += typed.length;
      }
      rest = rest.slice(ready);
    }
  }

  /** Sends what is queued, lets `ms` pass, and stops the action if a person has stepped in. */
  async wait(ms = 0): Promise<void> {
    this.#unpin();
    await this.#gesture.flush();
    if (ms > 0) await this.#call.progress.pause(ms);
    this.#call.progress.throwIfAborted();
    if (this.#gesture.interrupted) throw this.#stopped('user_interrupted', 'Someone pressed a key or a button');
  }

  /** Hands what is still down over to the client, to stay down until it lets go. */
  keepHolding(): void {
    const { held } = this.#call.client;
    for (const key of this.#keys) held.keys.add(key);
    for (const button of this.#buttons) held.buttons.add(button);
    this.#keys.clear();
    this.#buttons.clear();
  }

  /** Lets go of whatever this action pressed. */
  release(): void {
    this.#unpin();
    for (const button of this.#buttons) this.button(button, false);
    this.keysUp([...this.#keys]);
  }

  /** Whatever else has taken the press is not clicked, if the button comes up far from it. */
  async #keepPressIfTaken({ x, y }: Point): Promise<void> {
    await this.wait();
    try {
      await this.confirmPress!();
    } catch (error) {
      const { width, height } = this.#call.backend.windows.screen;
      this.move({ x: x < width / 2 ? width - 1 : 0, y: y < height / 2 ? height - 1 : 0 });
      throw error;
    }
  }

  async #typeOne(key: string, delayMs: number): Promise<string> {
    if (this.#characters > 0)
      await (delayMs > 0
        ? this.wait(delayMs).then(() => this.#checkFocus())
        : Promise.all([this.wait(), this.#checkFocus()]));
    this.#tap(key);
    return key;
  }

  /** One look at the focus serves many characters while nobody can change it. Gives whether they were typed. */
  async #typePinned(characters: string[]): Promise<boolean> {
    if (this.#characters > 0) await this.wait();
    this.#pin();
    try {
      if (this.#window && (await this.#call.backend.windows.focused()) !== this.#window.id) return false;
      for (const character of characters) this.#tap(character);
      return true;
    } finally {
      this.#unpin();
    }
  }

  /** Gives whether the desktop can be pinned. */
  #pin(): boolean {
    return (this.#letGo = this.#gesture.pin?.()) !== undefined;
  }

  #unpin(): void {
    this.#letGo?.();
    this.#letGo = undefined;
  }

  #tap(key: string): void {
    this.#key(key, true);
    this.#key(key, false);
    this.#characters++;
  }

  #key(key: string, down: boolean): void {
    this.#keys[down ? 'add' : 'delete'](key);
    if (!down) this.#call.client.held.keys.delete(key);
    this.#emit().key(key, down);
  }

  async #checkFocus(): Promise<void> {
    if (!this.#window || this.delivery === 'background') return;
    const focused = await this.#call.backend.windows.focused();
    if (focused === this.#window.id) return;
    const scene = await this.#call.driver.scene();
    const holder = scene.find(focused);
    if (holder && scene.topLevelOf(holder).id === this.#window.id) return;
    // A crash is the better explanation.
    await this.#call.driver.apps.find(this.#window.pid)?.exitedCleanly(this.#call.progress);
    throw this.#stopped('focus_lost', holder ? `${titleOf(holder)} took the focus` : 'The window lost the focus');
  }

  #stopped(code: 'user_interrupted' | 'focus_lost', why: string): Refusal {
    const counts = { characters_sent: this.#characters, presses_sent: this.#presses };
    const amount = this.#characters > 0 ? `${this.#characters} characters` : `${this.#presses} button presses`;
    return new Refusal(
      code,
      `${why}, so the action stopped after ${amount}. Nothing more was sent; look at the app before you go on.`,
      counts,
    );
  }

  /** From the first event until the desktop has confirmed the last, what arrived is not known. */
  #emit(): Gesture {
    const { outcome } = this.#call;
    this.events++;
    outcome.sent = 'unknown';
    if (outcome.route === 'none') outcome.route = 'input';
    outcome.delivery = this.delivery;
    return this.#gesture;
  }

  #trace(): void {
    if (!this.#at) return;
    const step = { ...this.#at, time: performance.now(), pressed: this.#buttons.size > 0 };
    this.#call.aimed.path.push(step);
    for (const listener of this.#call.client.listeners) listener.pointerMoved?.(step);
  }
}

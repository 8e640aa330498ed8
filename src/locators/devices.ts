// The keyboard and mouse of a desktop, an app or a window.
import { z } from 'zod';
import type { Point } from '../contract/geometry';
import { validate } from '../contract/validation';
import type { ToolInput, ToolName } from '../driver/registry';
import type { Context } from './context';
import { keyTitle } from './locator-actions';
import * as schemas from './options';
import type { ActionOptions, KeyOptions, MouseButtonOptions, MouseClickOptions, MouseMoveOptions } from './options';
import { Wait } from './wait';

/** Where a device's input goes, found afresh for each try. */
export type Destination = () => Promise<{ scope: 'desktop' } | { pid: number; window_id: number; snapshot_id: null }>;

/** What a browser reports for one notch of a wheel. */
const pixelsPerNotch = 120;

class Device {
  readonly #context: Context;
  readonly #destination: Destination;

  /** @internal */
  constructor(context: Context, destination: Destination) {
    this.#context = context;
    this.#destination = destination;
  }

  /** @internal Sends the calls that `plan` lists, in order and once each, as one step. */
  protected send<Schema extends z.ZodType<ActionOptions>, Name extends ToolName>(
    api: string,
    title: string,
    schema: Schema,
    options: unknown,
    plan: (options: z.output<Schema>) => [Name, ToolInput<Name>][],
  ): Promise<void> {
    return this.#context.step(title, async () => {
      const valid = validate(schema, options ?? {}, `options for ${api}`);
      const wait = new Wait(this.#context, valid.timeout);
      for (const [tool, args] of plan(valid)) {
        await wait.require(api, async () => {
          // A release goes to wherever the press went, even if that window has closed since.
          const to = tool.endsWith('_up') ? {} : await this.#destination();
          const delivery_mode = valid.delivery;
          return this.#context.session.run(tool, { ...to, ...args, delivery_mode, timeout_ms: wait.timeout_ms });
        });
      }
    });
  }
}

/** Real key events, for an app, a window, or whatever has the focus. */
export class Keyboard extends Device {
  /** Presses a key or a chord, such as `Enter` or `Control+s`. */
  press(key: string, options?: KeyOptions): Promise<void> {
    return this.send('keyboard.press', `Press ${keyTitle(key)}`, schemas.keyOptions, options, ({ delay }) => [
      ['press_key', { key, hold_ms: delay }],
    ]);
  }

  /** Types any Unicode text, key by key. */
  type(text: string, options?: KeyOptions): Promise<void> {
    return this.send('keyboard.type', 'Type text', schemas.keyOptions, options, ({ delay }) => [
      ['type_text', { text, delay_ms: delay }],
    ]);
  }

  /** The same as `type`: a desktop has no way to insert text but keys. */
  insertText(text: string, options?: ActionOptions): Promise<void> {
    return this.type(text, options);
  }

  /** Holds a key down until `up`, or the end of the test. */
  down(key: string, options?: ActionOptions): Promise<void> {
    return this.send('keyboard.down', `Key down ${keyTitle(key)}`, schemas.actionOptions, options, () => [
      ['key_down', { key }],
    ]);
  }

  /** Releases a key that `down` pressed. */
  up(key: string, options?: ActionOptions): Promise<void> {
    return this.send('keyboard.up', `Key up ${keyTitle(key)}`, schemas.actionOptions, options, () => [
      ['key_up', { key }],
    ]);
  }
}

/** Its coordinates are from the corner of its window, or of the screen. */
export class Mouse extends Device {
  #at: Point | undefined;

  /** Moves the pointer, in `steps` even steps. */
  async move(x: number, y: number, options?: MouseMoveOptions): Promise<void> {
    const from = this.#at ?? { x, y };
    await this.send('mouse.move', `Mouse move to (${x}, ${y})`, schemas.mouseMoveOptions, options, ({ steps = 1 }) =>
      Array.from({ length: steps }, (_, index) => {
        const left = (steps - index - 1) / steps;
        return ['move_cursor', left === 0 ? { x, y } : { x: x + (from.x - x) * left, y: y + (from.y - y) * left }];
      }),
    );
    this.#at = { x, y };
  }

  /** Moves the pointer to the point, and clicks. */
  async click(x: number, y: number, options?: MouseClickOptions): Promise<void> {
    await this.send(
      'mouse.click',
      `Mouse click at (${x}, ${y})`,
      schemas.mouseClickOptions,
      options,
      ({ button, clickCount, delay, modifiers }) => [
        ['click', { x, y, button, count: clickCount, hold_ms: delay, modifier: modifiers }],
      ],
    );
    this.#at = { x, y };
  }

  /** Two clicks that the app counts as a double click. */
  dblclick(x: number, y: number, options?: Omit<MouseClickOptions, 'clickCount'>): Promise<void> {
    return this.click(x, y, { ...options, clickCount: 2 });
  }

  /** Presses a button where the pointer is, and holds it until `up`, or the end of the test. */
  down(options?: MouseButtonOptions): Promise<void> {
    return this.send('mouse.down', 'Mouse down', schemas.mouseButtonOptions, options, ({ button }) => [
      ['mouse_button_down', { button }],
    ]);
  }

  /** Releases a button that `down` pressed. */
  up(options?: MouseButtonOptions): Promise<void> {
    return this.send('mouse.up', 'Mouse up', schemas.mouseButtonOptions, options, ({ button }) => [
      ['mouse_button_up', { button }],
    ]);
  }

  /** Turns the wheel where the pointer is: one notch for each 120 pixels, and at least one. */
  wheel(deltaX: number, deltaY: number, options?: ActionOptions): Promise<void> {
    return this.send('mouse.wheel', 'Mouse wheel', schemas.actionOptions, options, () => {
      validate(z.array(z.number()), [deltaX, deltaY], 'deltas for mouse.wheel');
      const turns = [
        [deltaX, deltaX < 0 ? 'left' : 'right'],
        [deltaY, deltaY < 0 ? 'up' : 'down'],
      ] as const;
      return turns
        .filter(([delta]) => delta !== 0)
        .map(([delta, direction]) => [
          'scroll',
          { direction, amount: Math.max(1, Math.round(Math.abs(delta) / pixelsPerNotch)) },
        ]);
    });
  }
}

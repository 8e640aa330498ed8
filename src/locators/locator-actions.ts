import { z } from 'zod';
import { isCharacter, keysOfText, parseChord } from '../contract/keys';
import { Refusal } from '../contract/refusal';
import { validate } from '../contract/validation';
import type { Session } from '../driver/session';
import type { Locator } from './locator';
import { LocatorReads } from './locator-reads';
import * as schemas from './options';
import type {
  ActionOptions,
  CheckOptions,
  ClickOptions,
  DragOptions,
  HoverOptions,
  KeyOptions,
  ScrollOptions,
} from './options';
import { isChecked, isItem } from './values';
import { Fatal, Wait } from './wait';

const toggleMs = 3000;
const boxInset = 10;

/** An option of a combo box or list. A string, `label` and `value` all mean the text that it shows. */
export type OptionChoice = string | { label?: string; value?: string; index?: number };

const optionChoice = z.union([
  z.string().transform((label) => ({ label })),
  z
    .strictObject({ label: z.string().optional(), value: z.string().optional(), index: z.int().optional() })
    .transform(({ label, value, index }) => ({ label: label ?? value, index })),
]);

/** The step title for a key. A lone character may be part of a password. */
export function keyTitle(key: unknown): string {
  return typeof key === 'string' && !isCharacter(key.replace(/^Shift\+|^(Key|Digit)(?=.$)/, ''))
    ? JSON.stringify(key)
    : 'a key';
}

/** The part of a locator that acts. */
export abstract class LocatorActions<Found> extends LocatorReads<Found> {
  /** Waits until the element is enabled, still and really under the point, scrolls to it, and clicks. */
  async click(options?: ClickOptions): Promise<void> {
    await this.onElement('click', 'Click', schemas.clickOptions, options, (target, valid) =>
      this.#click(target, valid),
    );
  }

  /** Two clicks that the app counts as a double click, with the checks of `click`. */
  async dblclick(options?: Omit<ClickOptions, 'clickCount'>): Promise<void> {
    await this.onElement('dblclick', 'Double click', schemas.dblclickOptions, options, (target, valid) =>
      this.#click(target, { ...valid, clickCount: 2 }),
    );
  }

  /** Moves the pointer over the element, once it is still and really under the point. */
  async hover(options?: HoverOptions): Promise<void> {
    await this.onElement('hover', 'Hover', schemas.hoverOptions, options, (target, valid) =>
      this.#session.run('move_cursor', { ...target, ...pointing(valid) }),
    );
  }

  /** Drags the element onto another, which may be in another app. */
  async dragTo(destination: Locator, options?: DragOptions): Promise<void> {
    await this.run('dragTo', 'Drag', schemas.dragOptions, options, async (wait, valid) => {
      const from = await this.search.needed(wait, []);
      const to = from && (await destination.search.needed(wait, []));
      if (from && !to) wait.note(`waiting for the target ${destination.search.description}`);
      const { sourcePosition, targetPosition, steps, force, modifiers, delivery } = valid;
      const start = { element_token: from?.element_token, from_x: sourcePosition?.x, from_y: sourcePosition?.y };
      const end = { to_element_token: to?.element_token, to_x: targetPosition?.x, to_y: targetPosition?.y };
      return (
        to &&
        this.#session.run('drag', {
          ...start,
          ...end,
          steps,
          force,
          modifier: modifiers,
          delivery_mode: delivery,
          timeout_ms: wait.timeout_ms,
        })
      );
    });
  }

  /** Turns the wheel over the innermost pane that is or holds the element; down, unless told otherwise. */
  async scroll(options?: ScrollOptions): Promise<void> {
    await this.onElement(
      'scroll',
      'Scroll',
      schemas.scrollOptions,
      options,
      (target, { direction = 'down', amount, delivery }) =>
        this.#session.run('scroll', { ...target, direction, amount, delivery_mode: delivery }),
    );
  }

  /** Scrolls the panes around the element until it is in view. */
  async scrollIntoViewIfNeeded(options?: ActionOptions): Promise<void> {
    await this.onElement('scrollIntoViewIfNeeded', 'Scroll into view', schemas.actionOptions, options, (target) =>
      this.#session.run('scroll_into_view', target),
    );
  }

  /** Focuses a field, replaces its text, and reads it back. */
  async fill(value: string, options?: ActionOptions): Promise<void> {
    await this.#setValue('fill', 'Fill', () => validate(z.string(), value, 'value for fill'), options);
  }

  /** Empties a field, as `fill` does. */
  async clear(options?: ActionOptions): Promise<void> {
    await this.#setValue('clear', 'Clear', () => '', options);
  }

  /** Sets a slider or a spin button, and reads it back. */
  async setValue(value: number | string, options?: ActionOptions): Promise<void> {
    await this.#setValue('setValue', 'Set value of', () => value, options);
  }

  /** Focuses the element and presses a key or a chord, such as `Enter` or `Control+s`. */
  async press(key: string, options?: KeyOptions): Promise<void> {
    await this.run(
      'press',
      `Press ${keyTitle(key)} in`,
      schemas.keyOptions,
      options,
      async (wait, { delay, delivery }) => {
        // A bad key fails at once, not after the wait for the element.
        parseChord([validate(z.string(), key, 'key')]);
        const element = await this.search.needed(wait, []);
        return (
          element &&
          this.#session.run('press_key', {
            element_token: element.element_token,
            key,
            hold_ms: delay,
            delivery_mode: delivery,
            timeout_ms: wait.timeout_ms,
          })
        );
      },
    );
  }

  /** Focuses the element and types any Unicode text, key by key. */
  async pressSequentially(text: string, options?: KeyOptions): Promise<void> {
    await this.run('pressSequentially', 'Type in', schemas.keyOptions, options, async (wait, { delay, delivery }) => {
      keysOfText(validate(z.string(), text, 'text'));
      const element = await this.search.needed(wait, []);
      return (
        element &&
        this.#session.run('type_text', {
          element_token: element.element_token,
          text,
          delay_ms: delay,
          delivery_mode: delivery,
          timeout_ms: wait.timeout_ms,
        })
      );
    });
  }

  /** Gives the element the keyboard focus of its window. */
  async focus(options?: ActionOptions): Promise<void> {
    await this.onElement('focus', 'Focus', schemas.actionOptions, options, (target, { delivery }) =>
      this.#session.run('focus_element', { ...target, delivery_mode: delivery }),
    );
  }

  /** Focuses a field and selects all its text. */
  async selectText(options?: ActionOptions): Promise<void> {
    await this.onElement('selectText', 'Select text of', schemas.actionOptions, options, (target, { delivery }) =>
      this.#session.run('select_text', { ...target, delivery_mode: delivery }),
    );
  }

  /** The same as `setChecked(true)`. */
  check(options?: CheckOptions): Promise<void> {
    return this.setChecked(true, options);
  }

  /** The same as `setChecked(false)`. */
  uncheck(options?: CheckOptions): Promise<void> {
    return this.setChecked(false, options);
  }

  /** Clicks a checkbox, radio button or toggle unless it is in that state already, and reads the state back. */
  async setChecked(checked: boolean, options?: CheckOptions): Promise<void> {
    const [method, title] = checked ? ['check', 'Check'] : ['uncheck', 'Uncheck'];
    await this.onElement(method, title, schemas.checkOptions, options, async (target, valid, element, wait) => {
      if (isChecked(element) === checked && element.checked !== 'mixed') return true;
      if (!checked && element.role === 'radio')
        throw new Fatal('A radio button cannot be unchecked. Check another of its group.');
      const frame = isItem(element) && (await this.search.one(wait, ['bounds']))?.frame;
      await this.#click(target, { ...(frame && { position: { x: boxInset, y: frame.height >> 1 } }), ...valid });
      if (valid.trial) return true;
      const readBack = new Wait(this.search.scope.context, Math.max(toggleMs, valid.timeout ?? 0));
      // An item of a menu is gone once it has been chosen.
      const changed = await readBack.until(async () => {
        const now = await this.search.one(readBack, []);
        return now === null || (now && (now.checked ?? false) === checked) || undefined;
      });
      if (changed) return true;
      throw new Refusal('value_mismatch', 'Clicking it did not change its state.', { sent: true });
    });
  }

  /** Chooses an option of a combo box, or several of a list, and gives their labels. */
  async selectOption(values: OptionChoice | readonly OptionChoice[], options?: ActionOptions): Promise<string[]> {
    const choices = validate(z.array(optionChoice).min(1), [values].flat(), 'option for selectOption');
    const chosen: string[] = [];
    await this.onElement(
      'selectOption',
      'Select option of',
      schemas.actionOptions,
      options,
      async (target, { delivery }, { role }) => {
        if (choices.length > 1 && role === 'combobox') throw new Fatal('A combo box takes one option.');
        // After a refusal, it goes on from the option that was refused.
        for (const choice of choices.slice(chosen.length)) {
          chosen.push(
            (
              await this.#session.run('select_option', {
                ...target,
                ...choice,
                add: chosen.length > 0,
                delivery_mode: delivery,
              })
            ).selected,
          );
        }
        return true;
      },
    );
    return chosen;
  }

  /** Performs an accessibility action, by default the one that a click would. It needs no pointer, and so proves less. */
  async invoke(action?: string, options?: ActionOptions): Promise<void> {
    await this.onElement('invoke', 'Invoke', schemas.actionOptions, options, (target, { delivery }) =>
      this.#session.run('invoke_action', { ...target, action, delivery_mode: delivery }),
    );
  }

  get #session(): Session {
    return this.search.scope.context.session;
  }

  #click(target: { element_token: string; timeout_ms: number }, options: ClickOptions): Promise<unknown> {
    return this.#session.run('click', {
      ...target,
      ...pointing(options),
      button: options.button,
      count: options.clickCount,
      hold_ms: options.delay,
      real_input: true,
    });
  }

  #setValue(
    method: string,
    title: string,
    value: () => string | number,
    options: ActionOptions | undefined,
  ): Promise<unknown> {
    return this.onElement(method, title, schemas.actionOptions, options, (target, { delivery }) =>
      this.#session.run('set_value', {
        ...target,
        value: value(),
        focus: method !== 'setValue',
        delivery_mode: delivery,
      }),
    );
  }
}

function pointing({ position, modifiers, force, trial, delivery }: HoverOptions): Record<string, unknown> {
  return { x: position?.x, y: position?.y, modifier: modifiers, force, trial, delivery_mode: delivery };
}

import type { z } from 'zod';
import type { Rect } from '../contract/geometry';
import type { ElementRecord } from '../contract/records';
import { validate } from '../contract/validation';
import { Finder } from './finder';
import {
  type ScreenshotOptions,
  screenshotOptions,
  type TimeoutOptions,
  timeoutOptions,
  type WaitForOptions,
  waitForOptions,
} from './options';
import { savePicture } from './screenshots';
import type { Read, Search } from './search';
import { assertAnswers, attributeOf, isChecked, isEditable, isEnabled, textOf, valueOf } from './values';
import type { Wait } from './wait';

/** A read that does not wait for its element still needs a tree that it can trust, and waits this long for one. */
const trustworthyMs = 5000;

/** The part of a locator that changes nothing. */
export abstract class LocatorReads<Found> extends Finder<Found> {
  /** @internal */
  constructor(
    /** @internal */
    readonly search: Search,
  ) {
    super();
  }

  override toString(): string {
    return this.search.description;
  }

  /** Waits until the element is visible, or in the given state. */
  async waitFor(options: WaitForOptions = {}): Promise<void> {
    await this.run('waitFor', 'Wait for', waitForOptions, options, async (wait, { state = 'visible' }) => {
      if (state === 'visible' || state === 'attached') {
        const element = await this.search.needed(wait, []);
        return element?.visible || state === 'attached' ? element : undefined;
      }
      const element = await this.search.one(wait, []);
      return element === null || (state === 'hidden' && element?.visible === false) ? true : undefined;
    });
  }

  /** How many elements match now. Fails where a part of the tree cannot be read, since the count would mislead. */
  count(): Promise<number> {
    return this.#readAll('count', [], 0).then(({ count }) => count);
  }

  /** The `textContent` of each element that matches now. */
  allTextContents(): Promise<string[]> {
    return this.#readAll('allTextContents', ['text'], 100_000).then(({ elements }) => elements.map(textOf));
  }

  /** The same as `allTextContents`. */
  allInnerTexts(): Promise<string[]> {
    return this.allTextContents();
  }

  /** The text that the element shows, with that of all inside it. For a field, its content. */
  textContent(options?: TimeoutOptions): Promise<string> {
    return this.#read('textContent', options, ['text'], (element) =>
      element.editable ? textOf(element) : textOf(element).trim(),
    );
  }

  /** The same as `textContent`. */
  innerText(options?: TimeoutOptions): Promise<string> {
    return this.textContent(options);
  }

  /** A field's text, a combo box's choice, or a slider's number. */
  inputValue(options?: TimeoutOptions): Promise<string> {
    return this.#read('inputValue', options, ['text', 'value'], valueOf);
  }

  /** One of the toolkit's attributes, such as `id` or `placeholder`, or an ARIA one, such as `aria-checked`. */
  getAttribute(name: string, options?: TimeoutOptions): Promise<string | null> {
    return this.#read('getAttribute', options, ['attributes', 'value'], (element) => attributeOf(element, name));
  }

  /** In screen pixels. */
  boundingBox(options?: TimeoutOptions): Promise<Rect | null> {
    return this.#read('boundingBox', options, ['bounds'], ({ frame }) => frame ?? null);
  }

  /** The element and all inside it, in the YAML of Playwright's ARIA snapshots. */
  ariaSnapshot(options?: TimeoutOptions): Promise<string> {
    return this.#read('ariaSnapshot', options, ['outline'], ({ outline = '' }) => outline);
  }

  /** Fails for an element that cannot be checked. */
  isChecked(options?: TimeoutOptions): Promise<boolean> {
    return this.#read('isChecked', options, [], isChecked);
  }

  /** Whether it takes input. */
  isEnabled(options?: TimeoutOptions): Promise<boolean> {
    return this.#read('isEnabled', options, [], isEnabled);
  }

  /** The opposite of `isEnabled`. */
  isDisabled(options?: TimeoutOptions): Promise<boolean> {
    return this.#read('isDisabled', options, [], (element) => !isEnabled(element));
  }

  /** Whether its text can be changed. */
  isEditable(options?: TimeoutOptions): Promise<boolean> {
    return this.#read('isEditable', options, [], isEditable);
  }

  /** Whether it has the keyboard focus. */
  isFocused(options?: TimeoutOptions): Promise<boolean> {
    return this.#read('isFocused', options, [], ({ focused }) => focused);
  }

  /** Does not wait for the element. Fails where the tree cannot show that it is absent. */
  isVisible(options: TimeoutOptions = {}): Promise<boolean> {
    return this.run('isVisible', 'Is visible', timeoutOptions, { timeout: trustworthyMs, ...options }, async (wait) => {
      const element = await this.search.one(wait, []);
      return element === null ? false : element?.visible;
    });
  }

  /** The opposite of `isVisible`. */
  isHidden(options?: TimeoutOptions): Promise<boolean> {
    return this.isVisible(options).then((visible) => !visible);
  }

  /** A PNG of the element, scrolled into view, whatever covers its window. */
  screenshot(options: ScreenshotOptions = {}): Promise<Buffer> {
    return this.onElement('screenshot', 'Screenshot', screenshotOptions, options, async (target, { path }) => {
      await this.search.scope.context.session.run('scroll_into_view', target);
      return savePicture((await this.search.scope.context.session.run('get_element_picture', target)).png!, path);
    });
  }

  /** @internal Every method's step, auto-wait and error. */
  protected run<Schema extends z.ZodType<TimeoutOptions>, T>(
    method: string,
    title: string,
    schema: Schema,
    options: unknown,
    attempt: (wait: Wait, options: z.output<Schema>) => Promise<T | undefined>,
  ): Promise<T> {
    const { search } = this;
    return search.scope.context.step(`${title} ${search.description}`, async () => {
      const valid = validate(schema, options ?? {}, `options for ${method}`);
      const wait = search.startWait(valid.timeout);
      const result = await wait.until(() => attempt(wait, valid));
      if (result === undefined) throw wait.failure(`locator.${method}`, await search.diagnose(wait));
      return result;
    });
  }

  /** @internal `run`, for a call on the one element that matches. */
  protected onElement<Schema extends z.ZodType<TimeoutOptions>, T>(
    method: string,
    title: string,
    schema: Schema,
    options: unknown,
    act: (
      target: { element_token: string; timeout_ms: number },
      options: z.output<Schema>,
      element: ElementRecord,
      wait: Wait,
    ) => Promise<T>,
  ): Promise<T> {
    return this.run(method, title, schema, options, async (wait, valid) => {
      const element = await this.search.neededInView(wait, valid);
      return (
        element && act({ element_token: element.element_token, timeout_ms: wait.timeout_ms }, valid, element, wait)
      );
    });
  }

  #read<T>(
    method: string,
    options: TimeoutOptions | undefined,
    read: Read,
    take: (element: ElementRecord) => T,
  ): Promise<T> {
    return this.run(method, `Read ${method} of`, timeoutOptions, options, async (wait) => {
      const element = await this.search.needed(wait, read);
      if (element) assertAnswers(element, method);
      return element && take(element);
    });
  }

  #readAll(method: string, read: Read, limit: number): Promise<{ count: number; elements: ElementRecord[] }> {
    return this.run(method, `Read ${method} of`, timeoutOptions, { timeout: trustworthyMs }, async (wait) => {
      const matches = await this.search.all(wait, read, limit);
      return matches.incomplete ? undefined : matches;
    });
  }
}

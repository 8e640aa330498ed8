import { z } from 'zod';
import { Refusal } from '../contract/refusal';
import { type Step, toTextMatch } from '../contract/selector';
import { validate } from '../contract/validation';
import { LocatorActions } from './locator-actions';
import { textArgument } from './options';

export interface FilterOptions {
  hasText?: string | RegExp;
  hasNotText?: string | RegExp;
  /** Is looked for inside each element. */
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
}

/**
 * A way to find an element. It looks afresh each time it is used, waits until the element can be acted on, and fails
 * if more than one matches. Its actions are real input, and none is sent twice.
 */
export class Locator extends LocatorActions<Locator> {
  /** @internal */
  protected find(step: Step): Locator {
    return new Locator(this.search.narrowed(step));
  }

  /** Keeps the matches that meet every condition. */
  filter(options: FilterOptions = {}): Locator {
    const locator = z.instanceof(Locator).optional();
    const text = textArgument.optional();
    const shape = { hasText: text, hasNotText: text, has: locator, hasNot: locator, visible: z.boolean().optional() };
    const { hasText, hasNotText, has, hasNot, visible } = validate(
      z.strictObject(shape),
      options,
      'options for filter',
    );
    const steps: (Step | false | undefined)[] = [
      hasText !== undefined && { by: 'has_text', match: toTextMatch(hasText) },
      hasNotText !== undefined && { by: 'has_not_text', match: toTextMatch(hasNotText) },
      has && { by: 'has', selector: has.search.steps },
      hasNot && { by: 'has_not', selector: hasNot.search.steps },
      visible !== undefined && { by: 'visible', visible },
    ];
    return new Locator(this.search.narrowed(...steps.filter((step) => !!step)));
  }

  /** Finds what `inner` finds, inside this. */
  locator(inner: Locator): Locator {
    const { search } = validate(
      z.instanceof(Locator, { error: 'expected a Locator; desktop apps have no CSS or XPath' }),
      inner,
      'locator',
    );
    return new Locator(this.search.narrowed(...search.steps));
  }

  /** Counts from 0; -1 is the last. */
  nth(index: number): Locator {
    return this.find({ by: 'nth', index: validate(z.int(), index, 'index') });
  }

  /** The first match, in the order of the tree. */
  first(): Locator {
    return this.nth(0);
  }

  /** The last match. */
  last(): Locator {
    return this.nth(-1);
  }

  /** Matches what both match. */
  and(other: Locator): Locator {
    return this.#combine('and', other);
  }

  /** Matches what either matches. */
  or(other: Locator): Locator {
    return this.#combine('or', other);
  }

  /** A locator for each element that matches now. */
  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  #combine(by: 'and' | 'or', other: Locator): Locator {
    const { scope, steps } = validate(z.instanceof(Locator), other, `locator for ${by}`).search;
    if (scope.owner !== this.search.scope.owner || scope.description !== this.search.scope.description) {
      throw new Refusal('invalid_arguments', `${by}() needs two locators that start from the same app or window.`);
    }
    return this.find({ by, selector: steps });
  }
}

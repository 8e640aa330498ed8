import type { Role } from '../contract/roles';
import { type Step, toTextMatch } from '../contract/selector';
import { validate } from '../contract/validation';
import { roleName, type RoleOptions, roleOptions, textArgument, type TextOptions, textOptions } from './options';

/** The `getBy…` methods of an app, a window and a locator. They find only what is laid out on screen. */
export abstract class Finder<Found> {
  /** @internal */
  protected abstract find(step: Step): Found;

  /** Finds by ARIA role, such as `button` or `textbox`, and by accessible name and state. */
  getByRole(role: Role, options: RoleOptions = {}): Found {
    const { name, exact, includeHidden, ...states } = validate(roleOptions, options, 'options for getByRole');
    const named = name === undefined ? undefined : toTextMatch(name, exact);
    return this.find({
      by: 'role',
      role: validate(roleName, role, 'role'),
      name: named,
      ...states,
      include_hidden: includeHidden,
    });
  }

  /** Finds the smallest element that shows the text. */
  getByText(text: string | RegExp, options: TextOptions = {}): Found {
    return this.#byText('text', text, options);
  }

  /** Finds a control by its label. Where the app ties none to it, a label directly beside or above it serves. */
  getByLabel(text: string | RegExp, options: TextOptions = {}): Found {
    return this.#byText('label', text, options);
  }

  getByPlaceholder(text: string | RegExp, options: TextOptions = {}): Found {
    return this.#byText('placeholder', text, options);
  }

  /** Finds by the id that the toolkit publishes: a page's `id`, GTK's accessible id, Qt's object name. */
  getByTestId(id: string | RegExp): Found {
    return this.#byText('test_id', id, { exact: true });
  }

  #byText(by: 'text' | 'label' | 'placeholder' | 'test_id', text: string | RegExp, options: TextOptions): Found {
    const { exact } = validate(textOptions, options, 'options');
    return this.find({ by, match: toTextMatch(validate(textArgument, text, 'text'), exact) });
  }
}

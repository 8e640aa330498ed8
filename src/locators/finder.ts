import type { Role } from '../contract/roles';
import { imageOptions, type Step, toTextMatch } from '../contract/selector';
import { validate } from '../contract/validation';
import {
  imageArgument,
  type ImageOptions,
  roleName,
  type RoleOptions,
  roleOptions,
  type ScreenTextOptions,
  screenTextOptions,
  textArgument,
  type TextOptions,
  textOptions,
} from './options';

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

  /** Finds a field by the hint that it shows while it is empty. */
  getByPlaceholder(text: string | RegExp, options: TextOptions = {}): Found {
    return this.#byText('placeholder', text, options);
  }

  /** Finds by the id that the toolkit publishes: a page's `id`, GTK's accessible id, Qt's object name. */
  getByTestId(id: string | RegExp): Found {
    return this.#byText('test_id', id, { exact: true });
  }

  /** Finds by pixels, at their own size, where there is no tree. The PNG's transparent parts match anything. */
  getByImage(png: string | Buffer, options: ImageOptions = {}): Found {
    const image = validate(imageArgument, png, 'image');
    const source = typeof image === 'string' ? { path: image } : { data: Buffer.from(image).toString('base64') };
    return this.find({ by: 'image', ...source, ...validate(imageOptions, options, 'options for getByImage') });
  }

  /** Finds words by reading them from the screen with Tesseract, where there is no tree. */
  getByScreenText(text: string | RegExp, options: ScreenTextOptions = {}): Found {
    const { exact, language } = validate(screenTextOptions, options, 'options for getByScreenText');
    const wanted = textArgument.refine((given) => given instanceof RegExp || given.trim() !== '', 'it is empty');
    return this.find({ by: 'screen_text', match: toTextMatch(validate(wanted, text, 'text'), exact), language });
  }

  #byText(by: 'text' | 'label' | 'placeholder' | 'test_id', text: string | RegExp, options: TextOptions): Found {
    const { exact } = validate(textOptions, options, 'options');
    return this.find({ by, match: toTextMatch(validate(textArgument, text, 'text'), exact) });
  }
}

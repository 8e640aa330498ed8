import { type ElementRecord, sightingRole } from '../contract/records';
import { isRefusal, Refusal } from '../contract/refusal';
import type { Step, TextMatch } from '../contract/selector';
import { flagsOf, titleOf } from '../driver/elements';
import { concernsItems } from '../driver/query';
import type { ToolInput, ToolOutput } from '../driver/registry';
import type { Context } from './context';
import { describeSelector } from './describe';
import type { ActionOptions } from './options';
import { Fatal, Wait } from './wait';

export type Read = NonNullable<ToolInput<'find_elements'>['read']>;
export type Matches = ToolOutput<'find_elements'>;

const shownOfMany = 10;
/** What is merely on its way has mostly come by then. */
const appearMs = 400;
const scrolledIn = new WeakSet<Wait>();

/** An app, or one of its windows. */
export interface Scope {
  context: Context;
  /** The pid of its app. */
  owner: number;
  /** Code for it, to stand before a locator's. Empty for an app. */
  description: string;
  within(): Promise<{ pid: number; window_id?: number; window_title?: TextMatch }>;
}

export function describeElement(element: ElementRecord): string {
  const { role, label, native_role, frame } = element;
  const place = native_role === sightingRole && frame ? ` at (${frame.x}, ${frame.y})` : '';
  return `${titleOf(role, label)}${flagsOf(element)}${place}`;
}

/** A selector in its scope. It finds its elements afresh each time. */
export class Search {
  constructor(
    readonly scope: Scope,
    readonly steps: Step[],
  ) {}

  get description(): string {
    return [this.scope.description, describeSelector(this.steps)].filter(Boolean).join('.');
  }

  narrowed(...steps: Step[]): Search {
    return new Search(this.scope, [...this.steps, ...steps]);
  }

  startWait(timeout: number | undefined): Wait {
    const wait = new Wait(this.scope.context, timeout);
    wait.note(`waiting for ${this.description}`);
    return wait;
  }

  async all(wait: Wait, read: Read, limit: number): Promise<Matches> {
    const within = await this.scope.within();
    const matches = await this.scope.context.session.run('find_elements', {
      ...within,
      selector: this.steps,
      read,
      limit,
      timeout_ms: wait.timeout_ms,
    });
    if (matches.incomplete) wait.note(`not all could be seen: ${matches.incomplete}`);
    return matches;
  }

  /** The one match; `null` if there is surely none; `undefined` if none was seen, but there may be one. */
  async one(wait: Wait, read: Read): Promise<ElementRecord | null | undefined> {
    const { elements, incomplete } = await this.strictly(wait, read);
    return elements[0] ?? (incomplete ? undefined : null);
  }

  /** The one match, for a call that cannot do without it. */
  async needed(wait: Wait, read: Read): Promise<ElementRecord | undefined> {
    const { elements, app_exited } = await this.strictly(wait, read);
    if (app_exited && elements.length === 0)
      throw new Refusal('app_exited', 'The app has exited, so the element will not appear.');
    return elements[0];
  }

  /** The same for an action. A virtual list has only its rows on screen, so once in a wait it is scrolled through. */
  async neededInView(wait: Wait, { delivery }: ActionOptions): Promise<ElementRecord | undefined> {
    const element = await this.needed(wait, []);
    if (element || !concernsItems(this.steps) || wait.elapsed < appearMs || scrolledIn.has(wait)) return element;
    scrolledIn.add(wait);
    const args = {
      ...(await this.scope.within()),
      selector: this.steps,
      delivery_mode: delivery,
      timeout_ms: wait.timeout_ms,
    };
    const { found, lists } = await this.scope.context.session.run('scroll_to_find', args);
    if (lists > 0)
      wait.note(
        `scrolled through ${lists === 1 ? 'a virtual list' : `${lists} virtual lists`}${found ? ' to it' : ' in vain'}`,
      );
    return found ? this.needed(wait, []) : undefined;
  }

  /** The elements nearest to what was asked for, as a block for an error message. Empty where something did match. */
  async diagnose(wait: Wait): Promise<string> {
    if (wait.ending.why === 'fatal' || wait.refusal) return '';
    const { context } = this.scope;
    await context.usable;
    try {
      const args = { ...(await this.scope.within()), selector: this.steps, limit: 0, diagnose: true, timeout_ms: 3000 };
      const { nearest = [], count } = await context.session.run('find_elements', args);
      return count > 0 || nearest.length === 0
        ? ''
        : `\n\nNearest candidates:\n${nearest.map((line) => `  - ${line}`).join('\n')}`;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return `\n\nThe tree could not be read for candidates: ${error.code}`;
    }
  }

  /** All that is known of the one match. */
  async strictly(wait: Wait, read: Read): Promise<Matches> {
    const matches = await this.all(wait, read, shownOfMany);
    if (matches.count > 1) throw this.#notStrict(matches);
    if (matches.elements[0]) wait.note(`locator resolved to ${describeElement(matches.elements[0])}`);
    return matches;
  }

  #notStrict({ elements, count }: Matches): Fatal {
    const lines = elements.map((element, index) => `    ${index + 1}) ${describeElement(element)}`);
    const more = count > elements.length ? ['    …'] : [];
    const remedy = 'Narrow it with name, exact or filter, or pick one with first() or nth().';
    return new Fatal(
      [`strict mode violation: ${this.description} resolved to ${count} elements:`, ...lines, ...more, remedy].join(
        '\n',
      ),
    );
  }
}

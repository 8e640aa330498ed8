import type { AxNode } from '../contract/accessibility';
import { isCharacter } from '../contract/keys';
import type { Inspection } from '../driver/inspection';

const movesOrDeletes = /^(Arrow\w+|Home|End|Backspace|Delete)$/;

/** The keys that go into one field, until they are written as one `fill`. */
export class Typing {
  /** Holds too while the field has not shown that it is no password field. */
  secret: boolean;
  /** The text as the keys alone tell it; `undefined` once they do not. */
  #told: string[] | undefined;
  #allSelected = false;
  /** The text as it was last read. */
  #read: string;

  constructor(
    readonly field: AxNode,
    readonly inspection: Inspection,
  ) {
    this.secret = field.password || field.mayBePassword === true;
    this.#read = inspection.query.content.of(field);
    this.#told = this.#read === '' ? [] : undefined;
  }

  /** Whether a key only edits the field. An unknown one is taken for a character. */
  static edits(field: AxNode, key: string | undefined, modifiers: string[]): boolean {
    if (key === undefined) return true;
    const plain = modifiers.every((each) => each === 'Shift');
    if (plain && (isCharacter(key) || (field.states.multiline && key === 'Enter'))) return true;
    const walksAList = /^Arrow(Up|Down)$/.test(key) && !field.states.multiline;
    return (
      (movesOrDeletes.test(key) && !walksAList && !modifiers.includes('Alt')) ||
      (String(modifiers) === 'Control' && /^[av]$/.test(key))
    );
  }

  add(key: string | undefined, modifiers: string[]): void {
    const selectsAll = key === 'a' && modifiers.length > 0;
    const character = key && isCharacter(key) && modifiers.length === 0 ? key : undefined;
    if (this.#allSelected && (character !== undefined || key === 'Backspace' || key === 'Delete'))
      this.#told = character === undefined ? [] : [character];
    else if (character !== undefined) this.#told?.push(character);
    else if (key === 'Backspace' && modifiers.length === 0) this.#told?.pop();
    else if (!selectsAll) this.#told = undefined;
    this.#allSelected = selectsAll;
  }

  note({ nodes, query }: Inspection): void {
    const now = nodes.find(({ ref }) => ref === this.field.ref);
    if (now) this.#read = query.content.of(now);
    if (now && this.field.mayBePassword && !now.mayBePassword) this.secret = now.password;
  }

  /** `after` was read once the typing had ended. What ended it, such as Enter, may have emptied the field. */
  text(after: Inspection): string {
    const before = this.#read;
    this.note(after);
    return this.#told?.join('') ?? (this.#read === '' && !this.#allSelected ? before : this.#read);
  }
}

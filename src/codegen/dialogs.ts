import type { AxNode } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import type { Inspection } from '../driver/inspection';
import { kindOf } from '../driver/tools/file-dialog';
import { quote } from '../locators/describe';
import { chosenPath } from './file-choice';
import type { Script } from './script';

interface Answer {
  typed?: string;
  cancelled?: boolean;
}

/** Follows a person in and out of dialogs. All that they did in a file dialog becomes one `chooseFile`. */
export class Dialogs {
  readonly #script: Script;
  /** Where the person acted last. */
  #window: WindowInfo | undefined;
  /** An open file dialog: where its statements start, and its last look. */
  #chooser: ({ id: number; from: number; inspection: Inspection } & Answer) | undefined;

  constructor(script: Script) {
    this.#script = script;
  }

  note(answer: Answer): void {
    if (this.#chooser) Object.assign(this.#chooser, answer);
  }

  /** `window` is where the person acts next, if they do. */
  follow(now: Inspection, window: WindowInfo | undefined): void {
    const [script, chooser, left] = [this.#script, this.#chooser, this.#window];
    this.#window = window && now.scene.find(window.id) && now.scene.topLevelOf(window);
    if (chooser && now.scene.find(chooser.id)) return void (chooser.inspection = now);
    if (chooser && window?.id === chooser.id) return;

    const path =
      chooser && !chooser.cancelled
        ? chosenPath(chooser.inspection, contentsOf(chooser.inspection, chooser.id), chooser.typed, script.home)
        : undefined;
    if (path !== undefined)
      script.statements.splice(chooser!.from, Infinity, { code: `app.chooseFile(${script.text(path)})` });
    // Until a dialog has gone, a locator of the next step may find something in it too.
    else if (left?.kind === 'dialog' && window?.id !== left.id && !now.scene.find(left.id))
      script.add({ code: `expect(app.window({ title: ${quote(left.title)}, exact: true })).toBeHidden()` });
    const isChooser = window?.kind === 'dialog' && kindOf(contentsOf(now, window.id));
    this.#chooser = isChooser ? { id: window.id, from: script.statements.length, inspection: now } : undefined;
  }
}

function contentsOf({ nodes, scene }: Inspection, id: number): AxNode[] {
  return nodes.filter(({ surface }) => surface && scene.topLevelOf(surface).id === id);
}

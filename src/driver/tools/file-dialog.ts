import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { type AxNode, flatten } from '../../contract/accessibility';
import type { WindowInfo } from '../../contract/backend';
import { actionResult } from '../../contract/records';
import { isRefusal, Refusal } from '../../contract/refusal';
import { normalize, shorten } from '../../contract/text';
import { aimAtWindow } from '../aim';
import type { App } from '../apps';
import type { Call, DeliveryMode } from '../call';
import { sendInput } from '../dispatch';
import { readUsable } from '../live-element';
import { clickElement, persist, withNode } from '../steps';
import { isTopLevel, type Scene } from '../scene';
import { setText } from '../set-text';
import type { WindowTarget } from '../targets';
import { argumentsOf, defineTool, deliveryArgument, windowArguments } from '../tool';
import { readTree, wholeTree } from '../trees';
import { appOf } from './queries';

const answerMs = 5000;
const navigationMs = 1000;

async function contentsOf(call: Call, app: App, { id }: WindowInfo): Promise<AxNode[]> {
  return flatten(
    (
      await readTree(call, app, (scene) => scene.of(app).filter((window) => window.id === id), {
        ...wholeTree,
        items: false,
      })
    ).roots,
  );
}

/** GTK says what its chooser is. Qt's and Tk's are dialogs with a name field, a view of files and buttons. */
export function kindOf(nodes: AxNode[]): 'gtk' | 'plain' | undefined {
  if (nodes.some((node) => node.fileChooser)) return 'gtk';
  const has = (role: RegExp): boolean => nodes.some((node) => role.test(node.role));
  return has(/^textbox$/) && has(/^(list|listbox|table|tree|treegrid|canvas)$/) && has(/^button$/)
    ? 'plain'
    : undefined;
}

interface Chooser extends WindowTarget {
  kind: 'gtk' | 'plain';
}

async function findChooser(call: Call, app: App, windowId: number | undefined): Promise<Chooser> {
  const chooser = await call.backend.changes.until(call.progress.within(call.progress.remaining * 0.8), async () => {
    const scene = await call.driver.scene();
    const windows = scene
      .of(app)
      .filter(isTopLevel)
      .sort((a, b) => b.age - a.age);
    for (const window of windows.filter(({ id }) => (windowId ?? id) === id)) {
      const contents = await contentsOf(call, app, window);
      const kind = kindOf(contents);
      if (kind === 'gtk' || (kind && (window.kind === 'dialog' || contents[0]!.role === 'dialog')))
        return { app, window, scene, kind };
    }
    return undefined;
  });
  if (chooser) return chooser;
  if (await app.exitedCleanly(call.progress)) throw app.exitRefusal();
  const titles = (await call.driver.scene())
    .of(app)
    .filter(isTopLevel)
    .map(({ title }) => JSON.stringify(title));
  throw new Refusal(
    'window_not_found',
    `No file dialog is open. Open one first. The app's windows: ${titles.join(', ') || 'none'}.`,
  );
}

class Dialog {
  constructor(
    readonly call: Call,
    readonly chooser: Chooser,
    readonly delivery_mode: DeliveryMode | undefined,
  ) {}

  async enter(path: string): Promise<void> {
    const { call, chooser, delivery_mode } = this;
    // GTK's open dialog has no field for a path until it is asked for one.
    if (chooser.kind === 'gtk' && !(await this.#field())) await this.press('Control', 'l');
    const field = await call.readBack(answerMs, () => this.#field());
    if (!field)
      throw new Refusal(
        'unsupported',
        `The dialog ${JSON.stringify(chooser.window.title)} has no field for a file name.`,
      );
    // Qt forgets the file that it had selected only if the field has the focus, and says for 100 ms too long that it has.
    await sendInput(call, [await aimAtWindow(call, chooser)], { delivery_mode }, (hands) => hands.wait());
    const target = withNode(chooser, field);
    // Qt selects each folder of a path as it is typed. One that it has yet to read stays selected, and is taken for the choice.
    const how = { delivery_mode, focus: true, atOnce: true };
    await persist(call, async () => setText(call, target, await readUsable(call, target), field, path, how));
  }

  /** GTK 3 accepts no folder while it shows recent files, as it does at first. A path bar shows that it has left them. */
  async leaveRecentFiles(): Promise<void> {
    const { call, chooser } = this;
    await this.press('Alt', 'Home');
    await call.readBack(answerMs, async () =>
      (await contentsOf(call, chooser.app, chooser.window)).find(({ states }) => states.pressed),
    );
  }

  async press(...chord: string[]): Promise<void> {
    await sendInput(
      this.call,
      [await aimAtWindow(this.call, this.chooser)],
      { delivery_mode: this.delivery_mode },
      (hands) => hands.press(chord),
    );
  }

  async accept(isFolder: boolean): Promise<'closed' | WindowInfo | undefined> {
    const { call, chooser, delivery_mode } = this;
    const contents = await contentsOf(call, chooser.app, chooser.window);
    const nodes = contents.some(({ fileChooser }) => fileChooser === 'button') ? contents : [];
    const node = nodes.findLast(
      ({ role, name }) =>
        role === 'button' && /^(open|save|select|ok|choose|export|import)( as| file| folder)?$/i.test(name),
    );
    if (!node) {
      await this.press('Enter');
      // Tk's folder dialog takes the first Enter to go into the folder, and the second to choose it.
      const outcome = await this.#outcome(isFolder ? navigationMs : answerMs);
      return outcome ?? (isFolder ? this.press('Enter').then(() => this.#outcome(answerMs)) : undefined);
    }
    await persist(call, async () => {
      // A list of completions may open under the field, and would take the click.
      if ((await call.driver.scene()).popupsOf((await call.driver.scene()).require(chooser.window.id)).length > 0)
        await this.press('Escape');
      await clickElement(call, withNode(chooser, node), delivery_mode);
    }).catch((error: unknown) => {
      // The button stays disabled for a path that the dialog will not take.
      if (!isRefusal(error, 'element_disabled')) throw error;
    });
    return this.#outcome(answerMs);
  }

  /** What has come of accepting: the dialog is gone, or has another over it. */
  #outcome(ms: number): Promise<'closed' | WindowInfo | undefined> {
    const { app, window, scene: before } = this.chooser;
    const question = (scene: Scene): WindowInfo | undefined =>
      scene.of(app).find((other) => isTopLevel(other) && !before.find(other.id));
    return this.call.readBack(ms, async () => {
      const scene = await this.call.driver.scene();
      return scene.find(window.id) ? question(scene) : 'closed';
    });
  }

  async #field(): Promise<AxNode | undefined> {
    const fields = (await contentsOf(this.call, this.chooser.app, this.chooser.window)).filter(
      ({ role, states }) => role === 'textbox' && states.editable && states.enabled,
    );
    return fields.find(({ states }) => states.focused) ?? fields.at(-1);
  }
}

export const fileDialogTools = {
  choose_file: defineTool({
    kind: 'action',
    description:
      "Enters a path in the app's open, save or folder dialog, accepts it, and waits for the dialog to close.",
    input: argumentsOf({
      ...windowArguments,
      ...deliveryArgument,
      path: z.string().refine(isAbsolute, 'expected an absolute path'),
    }),
    output: actionResult,
    async run(call, { path, delivery_mode, ...named }) {
      if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) {
        throw new Refusal('invalid_arguments', `The folder ${dirname(path)} does not exist. Create it first.`);
      }
      const existed = existsSync(path);
      const dialog = new Dialog(
        call,
        await findChooser(call, await appOf(call, named), named.window_id),
        delivery_mode,
      );
      const isFolder = existed && statSync(path).isDirectory();
      if (isFolder && dialog.chooser.kind === 'gtk') await dialog.leaveRecentFiles();
      // GTK knows a typed name for a folder's only by the slash.
      await dialog.enter(isFolder && dialog.chooser.kind === 'gtk' ? join(path, '/') : path);
      const outcome = await dialog.accept(isFolder);
      if (outcome === 'closed') return call.done('confirmed');
      // Whether to replace a file is for the test to answer.
      if (outcome && existed) return call.done();
      const said = outcome
        ? (await contentsOf(call, dialog.chooser.app, outcome))
            .filter(({ role }) => role === 'text')
            .map(({ name }) => name)
        : [];
      const why = outcome
        ? `It says: ${JSON.stringify(shorten(normalize(said.join(' ')), 300))}`
        : existed
          ? 'It is still open'
          : 'It is still open, and the file does not exist';
      throw new Refusal('value_mismatch', `The dialog did not accept ${path}. ${why}.`);
    },
  }),
};

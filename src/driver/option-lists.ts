// The open list of a combo box, in the two forms that toolkits give it.
import { ancestorsOf, type AxNode, flatten } from '../contract/accessibility';
import { topDown } from '../contract/geometry';
import { aimAtWindow } from './aim';
import type { Call, DeliveryMode } from './call';
import { pressAll, repeated } from './caret';
import { sendInput } from './dispatch';
import { reread } from './live-element';
import type { ElementTarget } from './targets';
import { readTree, wholeTree } from './trees';

export interface OptionList {
  isOpen(): Promise<boolean>;
  /** All of them, in order. Call while it is open. */
  options(): Promise<AxNode[]>;
  /** Whether the keys have brought the highlight to this option, as far as the app says. */
  isAt(option: AxNode): Promise<boolean>;
}

export async function optionsOf(call: Call, control: AxNode): Promise<AxNode[]> {
  const { windows } = await call.driver.scene();
  const whole = await call.accessibility.subtree(control, windows, call.progress, { hidden: true, items: true });
  return flatten(whole?.children ?? []).filter(
    ({ role, alias }) => role === 'option' || role === 'listitem' || alias === 'option',
  );
}

export function optionListOf(
  call: Call,
  target: ElementTarget,
  combo: AxNode,
  delivery_mode: DeliveryMode | undefined,
): OptionList {
  return combo.optionsApart ? listInWindow(call, target, combo, delivery_mode) : listInPopup(call, target, combo);
}

function listInPopup(call: Call, { app }: ElementTarget, combo: AxNode): OptionList {
  return {
    isOpen: async () => (await call.driver.scene()).of(app).some(({ kind }) => kind === 'popup'),
    options: () => optionsOf(call, combo),
    async isAt(option) {
      const isIt = (node: AxNode | undefined): boolean =>
        node?.name === option.name && (node.states.selected || node.states.focused);
      if (isIt((await reread(call, option))?.node)) return true;
      // WebKit shows a page's options in a native popup with a tree of its own.
      const { roots } = await readTree(
        call,
        app,
        (scene) => scene.of(app).filter(({ kind }) => kind === 'popup'),
        wholeTree,
      );
      return flatten(roots).some(isIt);
    },
  };
}

function listInWindow(
  call: Call,
  target: ElementTarget,
  combo: AxNode,
  delivery_mode: DeliveryMode | undefined,
): OptionList {
  /** The rows near the view, from the top down. */
  const rows = async (): Promise<AxNode[]> => {
    const { windows } = await call.driver.scene();
    const window = await call.accessibility.subtree(ancestorsOf(combo).at(-1)!, windows, call.progress, {});
    const list = window?.children.findLast(({ role }) => role === 'dialog');
    const isOther = !list || ancestorsOf(combo).some(({ ref }) => ref === list.ref);
    const found = isOther ? [] : list.children.filter(({ hasPress }) => hasPress !== undefined);
    await call.accessibility.load(found, ['bounds'], call.progress);
    return topDown(found);
  };
  return {
    isOpen: async () => (await rows()).length > 0,
    async options() {
      // A row that passes under the pointer would take the highlight.
      const { x, y } = target.window.bounds;
      await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode }, async (hands) =>
        hands.move({ x, y }),
      );
      await pressAll(call, target, [['Home']], delivery_mode);
      const all = await rows();
      // With the highlight on the last row that is known, the list makes those that follow it.
      for (let at = 0; at < all.length - 1;) {
        await pressAll(call, target, repeated(['ArrowDown'], all.length - 1 - at), delivery_mode);
        at = all.length - 1;
        const now = await rows();
        const last = now.findIndex(({ ref, name }) => ref === all[at]!.ref && name === all[at]!.name);
        if (last < 0) return [];
        all.push(...now.slice(last + 1));
      }
      return all;
    },
    isAt: async (option) => (await rows()).some(({ name }) => name === option.name),
  };
}

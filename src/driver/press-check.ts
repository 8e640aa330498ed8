import { ancestorsOf, type AxNode, flatten } from '../contract/accessibility';
import type { WindowInfo } from '../contract/backend';
import { Refusal, tolerate } from '../contract/refusal';
import type { Call } from './call';
import { nameOf } from './elements';

/** A pane may hold a press back, to see whether it starts a drag. */
const pressDelayMs = 400;

/**
 * Where only a press can show that an element is enabled and in reach, gives the check to make while the button is down.
 * Text and pictures pass a press on to the control that they are in.
 */
export function pressCheck(call: Call, window: WindowInfo, node: AxNode): (() => Promise<void>) | undefined {
  const takers = /^(text|img)$/.test(node.role) ? ancestorsOf(node) : [node];
  const taker = takers.find(({ hasPress }) => hasPress !== undefined);
  return taker && (() => assertPressed(call, window, taker));
}

/** An element that has gone has acted on the press. */
async function assertPressed(call: Call, window: WindowInfo, node: AxNode): Promise<void> {
  await call.backend.windows.acknowledge(window, call.progress);
  const taken = await call.readBack(pressDelayMs, async () => {
    const { windows } = await call.driver.scene();
    const now = await call.accessibility.subtree(node, windows, call.progress, {}).catch(tolerate('element_changed'));
    return !now?.visible || flatten([now]).some(({ hasPress }) => hasPress) || undefined;
  });
  if (taken) return;
  throw new Refusal(
    'element_obscured',
    `The ${nameOf(node)} did not take the press, so the button was released elsewhere. It is disabled, covered or ` +
      'scrolled out of sight, though its app does not say so. If it is a custom item that never tells of a press, pass force.',
  );
}

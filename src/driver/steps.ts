// The parts of tools that take several steps.
import type { AxNode } from '../contract/accessibility';
import { isRefusal, type Refusal } from '../contract/refusal';
import { aimAtElement } from './aim';
import type { Call, DeliveryMode } from './call';
import { sendInput } from './dispatch';
import type { ElementTarget, WindowTarget } from './targets';

const settleMs = 3000;

/** A target for an element that the call itself has just found. */
export function withNode({ app, window, scene }: WindowTarget, node: AxNode): ElementTarget {
  return { app, window, scene, node, observation: { id: '', app, windowId: undefined, nodes: [], windowIds: [] } };
}

export async function clickElement(
  call: Call,
  target: ElementTarget,
  delivery_mode: DeliveryMode | undefined,
): Promise<void> {
  const spot = await aimAtElement(call, target, { press: true });
  await sendInput(call, [spot], { delivery_mode, separate: true }, (hands) => hands.click(spot.point));
}

/**
 * A caller cannot repeat such a tool once it has begun, so each step itself waits
 * for its element to settle. It is tried again only while it has sent nothing.
 */
export async function persist(call: Call, step: () => Promise<unknown>): Promise<void> {
  let refusal: Refusal | undefined;
  const done = await call.backend.changes.until(call.progress.within(settleMs), () =>
    step().then(
      () => true,
      (error: unknown) => {
        // The last try ran out of time, and the one before it says why.
        if (refusal && call.progress.expired && call.outcome.sent === false) return undefined;
        const passing = isRefusal(
          error,
          'element_unstable',
          'element_obscured',
          'element_not_visible',
          'element_disabled',
        );
        if (!passing || call.outcome.sent === 'unknown') throw error;
        refusal = error;
        return undefined;
      },
    ),
  );
  if (!done) throw refusal!;
}

// Moves a field's caret and selection with the keys that every toolkit binds, for one that does not do it on request.
import type { AxNode } from '../contract/accessibility';
import { longestText } from '../contract/keys';
import { Refusal } from '../contract/refusal';
import { aimAtWindow } from './aim';
import type { Call, DeliveryMode } from './call';
import { sendInput } from './dispatch';
import type { WindowTarget } from './targets';

export type Chords = string[][];

export function repeated(chord: string[], times: number): Chords {
  return Array.from({ length: times }, () => chord);
}

export function toEdge({ states }: AxNode, key: 'Home' | 'End'): string[] {
  return states.multiline ? ['Control', key] : [key];
}

export function selectAllKeys(field: AxNode): Chords {
  return field.handling?.caretKeys ? [toEdge(field, 'Home'), ['Shift', ...toEdge(field, 'End')]] : [['Control', 'a']];
}

/** The keys that select from `start` to `end` of a text of `length` characters. */
export function selectRangeKeys(field: AxNode, start: number, end: number, length: number): Chords {
  const toTheEnd = end >= length;
  if (start > longestText || (!toTheEnd && end > longestText)) {
    throw new Refusal(
      'unsupported',
      `This app's text is selected by arrow keys, which reach no further than character ${longestText}. Select all of it.`,
    );
  }
  return [
    toEdge(field, 'Home'),
    ...repeated(['ArrowRight'], start),
    ...(toTheEnd ? [['Shift', ...toEdge(field, 'End')]] : repeated(['Shift', 'ArrowRight'], end - start)),
  ];
}

/** Presses chords in the target's window, and waits until its app has read them. */
export async function pressAll(
  call: Call,
  target: WindowTarget,
  chords: Chords,
  delivery_mode: DeliveryMode | undefined,
): Promise<void> {
  await sendInput(call, [await aimAtWindow(call, target)], { delivery_mode }, async (hands) => {
    for (const chord of chords) {
      await hands.press(chord);
      await hands.wait();
    }
  });
  await call.catchUp(target.app);
}

// Sets a slider or a spin button with real input, for a toolkit that does not do it on request.
import type { AxNode, Handling } from '../contract/accessibility';
import { type Point, translate } from '../contract/geometry';
import { Refusal } from '../contract/refusal';
import { aimAtElement } from './aim';
import type { Call, DeliveryMode } from './call';
import { type Chords, pressAll, repeated } from './caret';
import { sendInput } from './dispatch';
import { nameOf } from './elements';
import { focusElement } from './focus';
import { type Live, reread } from './live-element';
import { setText } from './set-text';
import type { ElementTarget } from './targets';

const mostSteps = 2000;

/** Some toolkits keep values in single precision. */
export function sameNumber(now: number | undefined, wanted: number): boolean {
  return now !== undefined && Math.abs(now - wanted) <= 1e-6 * Math.max(1, Math.abs(wanted));
}

export async function numberNow(call: Call, node: AxNode): Promise<number | undefined> {
  const fresh = (await reread(call, node))?.node;
  await call.accessibility.load(fresh ? [fresh] : [], ['value'], call.progress);
  return fresh?.value?.now;
}

/** The element's value must be loaded. The caller reads the result back. */
export async function enterNumber(
  call: Call,
  target: ElementTarget,
  live: Live,
  wanted: number,
  delivery_mode: DeliveryMode | undefined,
): Promise<void> {
  const { node } = live;
  const { now, min } = node.value!;
  const { track, stepping } = node.handling ?? {};
  if (node.states.editable) {
    // The last step is taken by a key where only that tells the app.
    const step = stepping?.deafToTyping ? stepping.keys.find(({ by }) => isOnStep(wanted, min, by)) : undefined;
    const fromBelow = step && wanted - step.by >= min;
    const typed = step ? Number((wanted + (fromBelow ? -step.by : step.by)).toPrecision(12)) : wanted;
    await setText(call, target, live, node, String(typed), { delivery_mode, focus: true });
    if (step) await pressAll(call, target, [fromBelow ? step.up : step.down], delivery_mode);
  } else if (sameNumber(now, wanted)) {
    return;
  } else if (track) {
    await slide(call, target, node, track, wanted, delivery_mode);
  } else if (stepping) {
    const [chords] = [{ value: now, chord: undefined }, ...stepping.ends]
      .flatMap(({ value, chord }) =>
        stepsBetween(value, wanted, stepping).map((steps) => (chord ? [chord, ...steps] : steps)),
      )
      .sort((a, b) => a.length - b.length);
    if (!chords) throw offStep(node, wanted, stepping.keys.at(-1)!.by);
    await focusElement(call, target, live, delivery_mode);
    await pressAll(call, target, chords, delivery_mode);
  } else {
    throw new Refusal('unsupported', `The ${nameOf(node)} cannot be set to a number. Drag it, or scroll.`);
  }
}

/** The one way by keys, or none. */
function stepsBetween(from: number, to: number, { keys }: NonNullable<Handling['stepping']>): Chords[] {
  const chords: Chords = [];
  let at = from;
  for (const { by, up, down } of keys) {
    const times = Math.floor(Math.abs(to - at) / by + 1e-9);
    if (!(chords.length + times <= mostSteps)) return [];
    chords.push(...repeated(to > at ? up : down, times));
    at += Math.sign(to - at) * times * by;
  }
  return sameNumber(at, to) ? [chords] : [];
}

/** Drags the thumb to the nearest pixel, and makes up the rest with clicks on the track. */
async function slide(
  call: Call,
  target: ElementTarget,
  node: AxNode,
  track: NonNullable<Handling['track']>,
  wanted: number,
  delivery_mode: DeliveryMode | undefined,
): Promise<void> {
  const { now, min, max } = node.value!;
  const { step } = track;
  if (step > 0 && ![0, min].some((base) => isOnStep(wanted, base, step))) throw offStep(node, wanted, step);
  const pixels = Math.abs(track.max.x - track.min.x) + Math.abs(track.max.y - track.min.y);
  const placeOf = (value: number, round = Math.round): Point => {
    const share = round(((value - min) / (max - min)) * pixels) / pixels;
    const along = (axis: 'x' | 'y'): number =>
      Math.round(track.min[axis] + share * (track.max[axis] - track.min[axis]));
    return { x: along('x'), y: along('y') };
  };
  const spot = await aimAtElement(call, { ...target, node }, { position: placeOf(now), press: true, delivery_mode });
  const onScreen = (place: Point): Point => translate(place, spot.node!.bounds!);
  // Where a pixel is more than a step, it errs towards the nearer end, so that the clicks have the longer part of the track.
  const coarse = (max - min) / pixels > step;
  const drop = placeOf(wanted, !coarse ? Math.round : wanted > (min + max) / 2 ? Math.ceil : Math.floor);
  await sendInput(call, [spot], { delivery_mode, separate: true }, async (hands) => {
    hands.move(spot.point);
    hands.button('left', true);
    hands.move(onScreen(drop));
    hands.button('left', false);
    await hands.wait();
    await call.catchUp(target.app, target.window);
    const steps = step > 0 ? Math.round((wanted - ((await numberNow(call, node)) ?? wanted)) / step) : 0;
    for (let clicks = Math.min(Math.abs(steps), mostSteps); clicks > 0; clicks--) {
      await hands.click(onScreen(steps > 0 ? track.max : track.min));
      await hands.wait();
    }
  });
}

function isOnStep(value: number, base: number, step: number): boolean {
  return sameNumber(base + Math.round((value - base) / step) * step, value);
}

function offStep(node: AxNode, wanted: number, step: number): Refusal {
  return new Refusal(
    'invalid_arguments',
    `The ${nameOf(node)} moves in steps of ${step}, and ${mostSteps} of them do not reach ${wanted}. Use a value on a step, or drag it.`,
  );
}

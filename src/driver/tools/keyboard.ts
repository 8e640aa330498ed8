import { z } from 'zod';
import type { AxNode } from '../../contract/accessibility';
import type { WindowInfo } from '../../contract/backend';
import { isCharacter, isModifier, keysOfText, longestText, parseChord } from '../../contract/keys';
import { type ActionResult, actionResult } from '../../contract/records';
import { Refusal } from '../../contract/refusal';
import { aimAtHolder, aimAtWindow, aimPointer, assertUnbound, type Spot } from '../aim';
import type { Call } from '../call';
import { planDelivery, sendInput } from '../dispatch';
import { focusElement } from '../focus';
import type { Hands } from '../hands';
import { readUsable, reread } from '../live-element';
import { type Exposure, exposureIn, exposureOf, wentIntoPassword } from '../passwords';
import { withNode } from '../steps';
import { resolveElement, resolveWindow, type WindowTarget } from '../targets';
import { argumentsOf, defineTool, type TargetArguments, targetArguments } from '../tool';

const milliseconds = z.number().min(0).max(60_000).optional();

interface KeyTarget {
  spot: Spot;
  /** The window that will read the keys. */
  reader: WindowInfo | undefined;
  /** The element that was given the focus. */
  node?: AxNode;
}

/** Keys go to an element, which gets the focus first; to what a click at a point focuses; or to a window's focus. */
async function aimKeys(call: Call, args: TargetArguments, onPassword: () => void = () => {}): Promise<KeyTarget> {
  const { element_token } = args;
  if (args.x !== undefined || args.y !== undefined) {
    const clicked = await aimPointer(call, args, { press: true });
    await sendInput(call, [clicked], { ...args, separate: true }, (hands) => hands.click(clicked.point));
    if (clicked.target) return { spot: await aimAtWindow(call, clicked.target), reader: clicked.target.window };
  }
  if (args.scope === 'desktop') {
    assertUnbound(args);
    const scene = await call.driver.scene();
    if (!scene.active)
      throw new Refusal('window_not_found', 'No window has the keyboard focus. Launch an app, or activate a window.');
    await call.catchUp(scene.appOf(scene.active), scene.active);
    return { spot: {}, reader: scene.active };
  }
  if (element_token === undefined) {
    const target = await resolveWindow(call, args);
    if (!target.window.focusable && planDelivery(call, args.delivery_mode).order[0] === 'foreground') {
      throw new Refusal(
        'unsupported',
        `The window ${JSON.stringify(target.window.title)} takes no keyboard focus, so keys would go to another. Send them in the background.`,
      );
    }
    await payOwedFocus(call, target, args);
    return { spot: await aimAtWindow(call, target), reader: target.window };
  }
  if (call.client.observations.resolve(element_token).node.password) onPassword();
  const target = await resolveElement(call, { ...args, element_token });
  const live = await readUsable(call, target);
  target.app.owedFocus = undefined;
  await focusElement(call, target, live, args.delivery_mode);
  return { spot: await aimAtWindow(call, target), reader: target.window, node: live.node };
}

async function payOwedFocus(call: Call, target: WindowTarget, { delivery_mode }: TargetArguments): Promise<void> {
  const node = target.app.owedFocus;
  const live = node?.surface?.id === target.window.id ? await reread(call, node) : undefined;
  if (live?.node.visible && live.node.states.enabled)
    await focusElement(call, withNode(target, live.node), live, delivery_mode);
  target.app.owedFocus = undefined;
}

function exposureAt(call: Call, { reader, node }: KeyTarget, movesOn = false): Promise<Exposure> | Exposure {
  return node?.password || node?.parent ? exposureIn(call, node) : exposureOf(call, reader, movesOn);
}

async function sendChord(
  call: Call,
  args: TargetArguments,
  names: string[],
  body: (hands: Hands, chord: string[]) => Promise<void>,
): Promise<ActionResult> {
  const chord = parseChord(names);
  const shortcut = chord.some((key) => isModifier(key) && !key.startsWith('Shift'));
  const typed = shortcut ? '' : chord.filter(isCharacter).join('');
  call.textIsPublic = typed === '';
  const target = await aimKeys(call, args);
  const exposure = typed === '' ? 'none' : await exposureAt(call, target);
  await sendInput(call, [target.spot], args, (hands) => body(hands, chord));

  const { client, driver } = call;
  const secret =
    exposure === 'password' || (exposure === 'near' && (await wentIntoPassword(call, target.reader!, typed)));
  call.textIsPublic = !secret;
  if (typed !== '') client.pressedSecret = secret ? client.pressedSecret + typed : '';
  // To hide one or two characters everywhere would make all text unreadable.
  if (secret && client.pressedSecret.length > 2) driver.secrets.add(client.pressedSecret);
  return call.done();
}

export const keyboardTools = {
  type_text: defineTool({
    kind: 'action',
    description: 'Types any Unicode text with real key events. A newline presses Enter, and a tab presses Tab.',
    input: argumentsOf({
      ...targetArguments,
      text: z
        .string()
        .max(
          longestText,
          `Too long: at most ${longestText} characters can be typed in one call. Use set_value, or paste it`,
        ),
      delay_ms: milliseconds,
    }),
    output: actionResult,
    sensitive: 'text',
    async run(call, args) {
      const { secrets } = call.driver;
      // The focus may move at each Tab or Enter, so each run of text between them may be the password.
      const runs = args.text.split(/[\t\r\n]+/).filter(Boolean);
      const keys = keysOfText(args.text);
      const target = await aimKeys(call, args, () => secrets.add(runs[0] ?? ''));
      const movesOn = /[\t\r\n][^\t\r\n]/.test(args.text);
      const first = await exposureAt(call, target, movesOn);
      const inEditor = target.node?.states.multiline && !args.text.includes('\t');
      const later = !movesOn || inEditor ? 'none' : target.node ? await exposureOf(call, target.reader, true) : first;
      let secret = first === 'password';
      if (secret) secrets.add(runs[0] ?? '');

      const watched = first === 'near' || later !== 'none';
      const judge = async (run: string): Promise<void> => {
        if (!(await wentIntoPassword(call, target.reader!, run))) return;
        secret = true;
        secrets.add(run);
      };
      await sendInput(call, [target.spot], args, (hands) =>
        hands.type(keys, args.delay_ms, watched ? judge : undefined),
      );
      // The last run is judged after the gesture, which must not keep borrowed keys while it waits for the app.
      if (watched && isCharacter(keys.at(-1) ?? '')) await judge(runs.at(-1)!);
      call.textIsPublic = !secret;
      return call.done();
    },
  }),

  press_key: defineTool({
    kind: 'action',
    description: 'Presses and releases a key or a chord, such as "Enter" or "Control+s".',
    input: argumentsOf({
      ...targetArguments,
      key: z.string().min(1).max(200),
      modifiers: z.array(z.string()).max(8).default([]),
      hold_ms: milliseconds,
    }),
    output: actionResult,
    sensitive: 'key',
    run: (call, args) =>
      sendChord(call, args, [...args.modifiers, args.key], (hands, chord) => hands.press(chord, args.hold_ms)),
  }),

  hotkey: defineTool({
    kind: 'action',
    description: 'Presses keys in order and releases them in reverse, such as ["Control", "Shift", "k"].',
    input: argumentsOf({
      ...targetArguments,
      keys: z.array(z.string().min(1).max(200)).min(1).max(8),
      hold_ms: milliseconds,
    }),
    output: actionResult,
    sensitive: 'keys',
    run: (call, args) => sendChord(call, args, args.keys, (hands, chord) => hands.press(chord, args.hold_ms)),
  }),

  key_down: defineTool({
    kind: 'action',
    description: 'Presses a key and keeps it down, until key_up or the end of the session.',
    input: argumentsOf({ ...targetArguments, key: z.string().min(1).max(200) }),
    output: actionResult,
    sensitive: 'key',
    run: (call, args) =>
      sendChord(call, args, [args.key], async (hands, chord) => {
        await hands.keysDown(chord);
        await hands.wait();
        hands.keepHolding();
      }),
  }),

  key_up: defineTool({
    kind: 'action',
    description: 'Releases a key that key_down pressed.',
    input: argumentsOf({ ...targetArguments, key: z.string().min(1).max(200) }),
    output: actionResult,
    sensitive: 'key',
    async run(call, args) {
      const { held, pressedSecret } = call.client;
      const chord = parseChord([args.key]);
      call.textIsPublic = pressedSecret === '' || !chord.some(isCharacter);
      if (!chord.every((key) => held.keys.has(key)))
        throw new Refusal('invalid_arguments', 'That key is not down. Press it with key_down first.');
      await sendInput(call, [await aimAtHolder(call)], {}, async (hands) => hands.keysUp(chord));
      return call.done();
    },
  }),
};

import type { AxNode } from '../contract/accessibility';
import { center, type Point, type Rect } from '../contract/geometry';
import { isRefusal, Refusal } from '../contract/refusal';
import { normalize, shorten } from '../contract/text';
import { aimAtElement } from './aim';
import type { Call, DeliveryMode } from './call';
import { type Chords, pressAll, repeated } from './caret';
import { sendInput } from './dispatch';
import { nameOf } from './elements';
import { fieldOf } from './focus';
import { type Live, reread } from './live-element';
import { prefersAccessibility } from './no-pointer';
import { type OptionList, optionListOf, optionsOf } from './option-lists';
import { textNow } from './set-text';
import type { ElementTarget } from './targets';

const answerMs = 3000;

export interface Choice {
  label?: string | undefined;
  index?: number | undefined;
  /** In a list, keeps what is selected already. */
  add?: boolean | undefined;
  delivery_mode?: DeliveryMode | undefined;
}

/** Chooses the one option that matches, with real input, and reads the choice back. Gives its label. */
export async function selectOption(call: Call, target: ElementTarget, { node }: Live, choice: Choice): Promise<string> {
  if (!/^(combobox|listbox|list)$/.test(node.role)) {
    throw new Refusal('invalid_arguments', `The ${nameOf(node)} has no options. Aim at a combobox or a listbox.`);
  }
  const quietly = prefersAccessibility(call, choice.delivery_mode) && (await chooseByAccessibility(call, node, choice));
  if (quietly !== false) return quietly;
  return node.role === 'combobox'
    ? chooseInCombo(call, target, node, choice)
    : chooseInList(call, target, node, choice);
}

function pick(control: AxNode, options: AxNode[], { label, index }: Choice): AxNode {
  const matches = options.filter(
    ({ name }, position) => (label === undefined || name === normalize(label)) && (index ?? position) === position,
  );
  const wanted = label === undefined ? `at index ${index}` : JSON.stringify(label);
  if (matches.length > 1) {
    throw new Refusal(
      'ambiguous_option',
      `The ${nameOf(control)} has ${matches.length} options ${wanted}. Choose one by its index.`,
    );
  }
  if (matches[0]?.states.enabled === false) throw new Refusal('element_disabled', `The option ${wanted} is disabled.`);
  if (matches[0]) return matches[0];
  const names = options.slice(0, 30).map(({ name }) => JSON.stringify(shorten(name, 60)));
  const more = options.length > names.length ? `, and ${options.length - names.length} more` : '';
  throw new Refusal(
    'option_not_found',
    `The ${nameOf(control)} has no option ${wanted}. It has: ${names.join(', ') || 'none'}${more}.`,
  );
}

/** Gives the label, or `false` where the toolkit cannot. */
async function chooseByAccessibility(call: Call, control: AxNode, choice: Choice): Promise<string | false> {
  const options = await optionsOf(call, control);
  if (options.length === 0 || choice.add) return false;
  const option = pick(control, options, choice);
  const choose = (): Promise<boolean> =>
    call.accessibility.choose(control, option, options.indexOf(option), call.progress);
  if (!(await call.send('accessibility', 'background', choose))) return false;
  const isChosen = async (): Promise<boolean | undefined> =>
    control.role === 'combobox'
      ? normalize((await textNow(call, control))?.text ?? '') === option.name
      : (await reread(call, option))?.node.states.selected;
  if (await call.readBack(answerMs, async () => (await isChosen()) || undefined)) return option.name;
  throw new Refusal(
    'value_mismatch',
    `The ${nameOf(control)} does not say that ${JSON.stringify(option.name)} is chosen.`,
  );
}

async function chooseInList(call: Call, target: ElementTarget, list: AxNode, choice: Choice): Promise<string> {
  const options = await optionsOf(call, list);
  const option = pick(list, options, choice);
  if (choice.add && option.states.selected) return option.name;
  const toggles = list.handling?.togglesOptions;
  const isWrong = (other: AxNode): boolean =>
    other === option ? !other.states.selected : other.states.selected && !choice.add;
  for (const node of toggles ? options.filter(isWrong) : [option]) {
    const spot = await aimAtElement(call, { ...target, node }, { press: true, delivery_mode: choice.delivery_mode });
    await sendInput(call, [spot], { ...choice, separate: true }, (hands) =>
      hands.holding(choice.add && !toggles ? ['Control'] : [], () => hands.click(spot.point)),
    );
  }
  const selected = await call.readBack(
    answerMs,
    async () => (await reread(call, option))?.node.states.selected || undefined,
  );
  if (!selected)
    throw new Refusal(
      'value_mismatch',
      `The ${nameOf(option)} was clicked, but the list does not say that it is selected.`,
    );
  return option.name;
}

/**
 * Opens the popup, moves its highlight by keys, and presses Enter only once the app says that the highlight is on the
 * option. Keys reach what a long popup has scrolled away, and passing over an option in a popup does not choose it.
 */
async function chooseInCombo(call: Call, target: ElementTarget, combo: AxNode, choice: Choice): Promise<string> {
  const { delivery_mode } = choice;
  const closed = await optionsOf(call, combo);
  // Some toolkits make their options only when the popup opens.
  if (closed.length > 0) pick(combo, closed, choice);

  const press = (...chords: Chords): Promise<void> => pressAll(call, target, chords, delivery_mode);
  const list = optionListOf(call, target, combo, delivery_mode);
  const spot = await aimAtElement(
    call,
    { ...target, node: combo },
    { press: true, pick: fieldOf(combo) ? arrowOf : center, delivery_mode },
  );
  await sendInput(call, [spot], { delivery_mode, separate: true }, (hands) => hands.click(spot.point));
  let option: AxNode;
  try {
    const options = await call.readBack(answerMs, async () => {
      const shown = (await list.isOpen()) ? await list.options() : [];
      return shown.length > 0 ? shown : undefined;
    });
    if (!options)
      throw new Refusal(
        'unsupported',
        `The ${nameOf(combo)} listed no options when it was clicked. Click it, and choose by keys or with getByScreenText().`,
      );
    option = pick(combo, options, choice);
    await highlight(call, list, combo, options, option, press);
  } catch (error) {
    if (!isRefusal(error) || !(await list.isOpen())) throw error;
    await press(['Escape']);
    // With its popup closed again, the combo box is as it was, and no choice has been sent.
    const undone = await call.readBack(answerMs, async () => !(await list.isOpen()) || undefined);
    if (undone && isRefusal(error, 'option_not_found', 'ambiguous_option', 'element_disabled', 'unsupported'))
      call.outcome.sent = false;
    throw new Refusal(error.code, error.message, { ...error.details, final: true });
  }

  await press(['Enter']);
  let shown: string | undefined;
  const chosen = await call.readBack(answerMs, async () => {
    shown = (await textNow(call, combo))?.text;
    // Choosing may close the very window that held the combo box.
    return (!(await list.isOpen()) && (shown === undefined || normalize(shown) === option.name)) || undefined;
  });
  if (!chosen)
    throw new Refusal(
      'value_mismatch',
      `The ${nameOf(combo)} shows ${JSON.stringify(shown)} after ${JSON.stringify(option.name)} was chosen.`,
    );
  return option.name;
}

/** In an editable combo box, only the arrow at the end opens the popup. */
function arrowOf(area: Rect): Point {
  return { x: area.x + area.width - Math.min(12, area.width), y: center(area).y };
}

async function highlight(
  call: Call,
  list: OptionList,
  combo: AxNode,
  options: AxNode[],
  option: AxNode,
  press: (...chords: Chords) => Promise<void>,
): Promise<void> {
  const stops = options.filter(({ states }) => states.enabled);
  await press(combo.handling?.firstOption ?? ['Home'], ...repeated(['ArrowDown'], stops.indexOf(option)));
  if (!(await call.readBack(answerMs, async () => (await list.isAt(option)) || undefined)))
    throw new Refusal(
      'value_mismatch',
      `The popup of the ${nameOf(combo)} did not move to ${JSON.stringify(option.name)}, so nothing was chosen.`,
    );
}

import type { AxNode } from '../contract/accessibility';
import type { Seen, WindowInfo } from '../contract/backend';
import { contains, type Point } from '../contract/geometry';
import { isCharacter } from '../contract/keys';
import { Lock } from '../contract/lock';
import { messageOf } from '../contract/refusal';
import type { Inspection } from '../driver/inspection';
import { isTopLevel } from '../driver/scene';
import { isItem } from '../driver/tools/menu';
import { describeSelector, quote } from '../locators/describe';
import { assertionOn, type Check } from './assertions';
import { controlOf, optionAt, recordMenuItem } from './clicks';
import { Dialogs } from './dialogs';
import type { Moment, Readings } from './readings';
import type { Script } from './script';
import { Typing } from './typing';

const dragPixels = 8;
const doubleClickMs = 400;

type Press = Extract<Seen, { button: unknown }>;
type Key = Exclude<Seen, Press>;

interface Hit {
  inspection: Inspection;
  window: WindowInfo;
  node: AxNode | undefined;
  at: Point;
}

/** Turns what a person does into the statements of a test. */
export class Recorder {
  readonly #script: Script;
  readonly #readings: Readings;
  readonly #onChange: (problem?: string) => void;
  readonly #dialogs: Dialogs;
  readonly #order = new Lock();
  #pressed: Hit | undefined;
  #lastClick = -Infinity;
  /** The reading that the next press of a button has waited for. It cannot hold any effect of that press. */
  #beforePress: Inspection | undefined;
  #lastReady: { place: string; time: number } | undefined;
  #typing: Typing | undefined;
  /** The field that was clicked last. A page may report its focus only some time later. */
  #clickedField: AxNode | undefined;

  constructor(script: Script, readings: Readings, onChange: (problem?: string) => void) {
    this.#script = script;
    this.#readings = readings;
    this.#dialogs = new Dialogs(script);
    this.#onChange = onChange;
  }

  /** Resolves once what the app shows now is known. Typing is not kept waiting, nor is the second press of a double click. */
  async ready(place?: string): Promise<void> {
    if (place === undefined) return this.#inOrder(async () => void (this.#typing ?? (await this.#readings.fresh())));
    const isSecond = place === this.#lastReady?.place && performance.now() - this.#lastReady.time < doubleClickMs;
    if (!isSecond) await this.#inOrder(async () => void (this.#beforePress = await this.#readings.fresh()));
    this.#lastReady = { place, time: performance.now() };
  }

  /** Call as the input happens. */
  take(input: Promise<Seen | undefined>): void {
    const [moment, time, before] = [this.#readings.now, performance.now(), this.#beforePress];
    void this.#inOrder(async () => {
      const seen = await input;
      if (before && seen && 'button' in seen && seen.down) {
        if (this.#beforePress === before) this.#beforePress = undefined;
        return this.#button(seen, { before, during: Promise.resolve(before) }, time);
      }
      if (seen) await ('button' in seen ? this.#button(seen, moment, time) : this.#key(seen, moment));
    });
  }

  assert(check: Check, at: Point): Promise<void> {
    return this.#inOrder(() => this.#assert(check, at));
  }

  /** Writes what is still open. */
  finish(): Promise<void> {
    return this.#inOrder(async () => this.#settle(await this.#readings.fresh()));
  }

  async #inOrder(step: () => Promise<void>): Promise<void> {
    this.#onChange(await this.#order.run(step).then(() => undefined, messageOf));
  }

  async #assert(check: Check | undefined, at: Point): Promise<void> {
    const inspection = await this.#readings.fresh();
    await this.#settle(inspection);
    const node = inspection.at(at)?.node;
    if (!node) throw new Error('There is no element there.');
    this.#script.add({ code: await assertionOn(controlOf(node), check, inspection, this.#script) });
  }

  async #hit({ before, during }: Moment, at: Point): Promise<Hit | undefined> {
    const hits = [await during, before].flatMap((inspection) => {
      const found = inspection.at(at);
      return found ? { ...found, inspection, at } : [];
    });
    // A reading that the click overtook has lost the popup or dialog that was clicked in.
    const [late, early] = hits;
    const overtaken =
      early?.node && late?.window.id !== early.window.id && !late?.inspection.scene.find(early.window.id);
    // It may also hold the click's effect, such as a box that is now checked.
    return overtaken || (early?.node && early.node.ref === late?.node?.ref)
      ? early
      : (hits.find(({ node }) => node) ?? late);
  }

  async #locator({ inspection }: Pick<Hit, 'inspection'>, node: AxNode): Promise<string> {
    return `app.${describeSelector(await inspection.selectorOf(node))}`;
  }

  async #button(press: Press, moment: Moment, time: number): Promise<void> {
    if (press.down) return void (this.#pressed = await this.#hit(moment, press.at));
    const from = this.#pressed;
    this.#pressed = undefined;
    if (!from) return;
    const control = from.node && controlOf(from.node);
    if (control && control.ref === this.#typing?.field.ref && press.button === 'left')
      return this.#typing.add(undefined, []);
    await this.#settle(from.inspection, from.window);
    this.#clickedField = control?.states.editable ? control : undefined;
    if (control?.role === 'button') this.#dialogs.note({ cancelled: /^cancel$/i.test(control.name) });
    const moved = Math.hypot(press.at.x - from.at.x, press.at.y - from.at.y) > dragPixels;
    if (control?.role === 'slider') {
      const value = (await this.#readings.fresh()).nodes.find(({ ref }) => ref === control.ref)?.value?.now;
      if (value !== undefined)
        return this.#script.add({ code: `${await this.#locator(from, control)}.setValue(${value})` });
    }
    const to = moved ? await this.#hit(moment, press.at) : undefined;
    const end = to?.node && controlOf(to.node);
    if (
      to &&
      !(control && end?.ref === control.ref && /^(button|textbox)$/.test(control.role)) &&
      !(end && isItem(end))
    )
      return this.#drag(from, to);
    await this.#click(from, press, time - this.#lastClick < doubleClickMs);
    if (to && end && isItem(end)) await this.#click(to, press, false);
    this.#lastClick = time;
  }

  async #click(hit: Hit, { button, modifiers }: Press, soon: boolean): Promise<void> {
    const script = this.#script;
    const { last } = script;
    const given = [
      button !== 'left' && `button: ${quote(button)}`,
      modifiers.length > 0 && `modifiers: [${modifiers.map(quote).join(', ')}]`,
    ].filter(Boolean);
    const options = given.length > 0 ? `{ ${given.join(', ')} }` : '';
    if (!contains(hit.window.bounds, hit.at)) return this.#clickOnFrame(hit);
    if (!hit.node)
      return script.add({
        code: `${this.#mouseOf(hit)}.click(${[this.#placeOf(hit, hit.at), options].filter(Boolean).join(', ')})`,
      });

    const option = last?.opens === 'combobox' ? optionAt(hit.node) : undefined;
    if (option !== undefined)
      return script.replaceLast({ code: last!.code.replace(/\.click\(\)$/, () => `.selectOption(${quote(option)})`) });
    const control = controlOf(hit.node);
    if (isItem(control) && control.name !== '') return recordMenuItem(script, control, hit.inspection.nodes);
    const [locator, { ref, role, states }] = [await this.#locator(hit, control), control];
    if (!options && /^(checkbox|radio|switch)$/.test(role) && states.checked !== undefined)
      return script.add({ code: `${locator}.${states.checked === true && role !== 'radio' ? 'uncheck' : 'check'}()` });
    // Two quick clicks on a button are two presses of it.
    if (soon && last?.ref === ref && last.opens && role !== 'button')
      return script.replaceLast({ code: last.code.replace(/\.click\(([^()]*)\)$/, '.dblclick($1)'), ref });
    const position =
      /^(generic|canvas|img|document)$/.test(role) &&
      control.bounds &&
      `position: { x: ${hit.at.x - control.bounds.x}, y: ${hit.at.y - control.bounds.y} }`;
    const opens = role === 'combobox' && !options ? 'combobox' : 'click';
    script.add({
      code: `${locator}.click(${position ? `{ ${[...given, position].join(', ')} }` : options})`,
      ref,
      opens,
    });
  }

  /** Of the window manager's buttons, only closing is a step of a test. */
  #clickOnFrame(hit: Hit): void {
    const closeButton = 24;
    const { frame } = hit.window;
    if (hit.at.x > frame.x + frame.width - closeButton && hit.at.y < hit.window.bounds.y)
      this.#script.add({ code: `${this.#windowOf(hit)}.close()` });
  }

  async #drag(from: Hit, to: Hit): Promise<void> {
    if (!contains(from.window.bounds, from.at)) return;
    const [source, target] = [from, to].map(({ node }) => node && controlOf(node));
    if (source && target && source.ref !== target.ref)
      return this.#script.add({
        code: `${await this.#locator(from, source)}.dragTo(${await this.#locator(to, target)})`,
      });
    const steps = [
      `move(${this.#placeOf(from, from.at)})`,
      'down()',
      `move(${this.#placeOf(from, to.at)}, { steps: 10 })`,
      'up()',
    ];
    for (const step of steps) this.#script.add({ code: `${this.#mouseOf(from)}.${step}` });
  }

  #windowOf({ inspection: { scene }, window }: Hit): string {
    const top = scene.topLevelOf(window);
    return `app.window(${scene.windows.filter(isTopLevel).length > 1 ? `{ title: ${quote(top.title)} }` : ''})`;
  }

  #mouseOf(hit: Hit): string {
    return `${this.#windowOf(hit)}.mouse`;
  }

  #placeOf({ inspection, window }: Hit, { x, y }: Point): string {
    const { bounds } = inspection.scene.topLevelOf(window);
    return `${x - bounds.x}, ${y - bounds.y}`;
  }

  async #key({ key, modifiers, pointer }: Key, moment: Moment): Promise<void> {
    if (key === 'F12' && String(modifiers) === 'Control') return this.#assert(undefined, pointer);
    const script = this.#script;
    if (this.#typing && Typing.edits(this.#typing.field, key, modifiers)) {
      this.#typing.note(moment.before);
      return this.#typing.add(key, modifiers);
    }
    this.#typing?.note(moment.before);
    const ended = this.#typing;
    const inspection = ended ? await this.#readings.fresh() : await moment.during;
    await this.#settle(inspection, (ended ? moment.before : inspection).scene.active);
    const field = this.#clickedField ?? (await this.#focusedField(inspection, key));
    const from = field && [moment.before, inspection].find(({ nodes }) => nodes.some(({ ref }) => ref === field.ref));
    if (from && Typing.edits(field, key, modifiers)) {
      this.#typing = new Typing(
        from.nodes.find(({ ref }) => ref === field.ref)!,
        from,
      );
      return this.#typing.add(key, modifiers);
    }
    this.#clickedField = undefined;
    if (key === undefined)
      throw new Error('A key that is not in the keyboard layout went to no field, and was not recorded.');
    this.#dialogs.note({ cancelled: key === 'Escape' });
    if (key === 'Escape' && script.last?.path && moment.before.scene.windows.some(({ kind }) => kind === 'popup'))
      return void script.statements.pop();
    const [, typed] = /^app\.keyboard\.type\((.*)'\)$/.exec(script.last?.code ?? '') ?? [];
    if (!isCharacter(key) || modifiers.length > 0)
      script.add({ code: `app.keyboard.press(${quote([...modifiers, key].join('+'))})` });
    else if (typed === undefined) script.add({ code: `app.keyboard.type(${quote(key)})` });
    else script.replaceLast({ code: `app.keyboard.type(${typed}${quote(key).slice(1)})` });
  }

  /** The focus may have just moved, by a Tab or with a new dialog. A password must never be taken for plain keys. */
  async #focusedField(inspection: Inspection, key: string | undefined): Promise<AxNode | undefined> {
    const fieldIn = ({ nodes }: Inspection): AxNode | undefined =>
      nodes.findLast(
        ({ states, role, password }) => states.focused && (password || (states.editable && role !== 'cell')),
      );
    const mayBeText = key === undefined || isCharacter(key);
    return mayBeText && this.#script.last?.code.startsWith('app.keyboard.press')
      ? fieldIn(await this.#readings.fresh())
      : fieldIn(inspection);
  }

  /** Ends the typing, and follows dialogs. `window` is where the person acts next, if they do. */
  async #settle(now: Inspection, window?: WindowInfo): Promise<void> {
    const [script, typing] = [this.#script, this.#typing];
    this.#typing = undefined;
    if (typing) {
      const { field, inspection } = typing;
      const text = typing.text(now);
      const value = typing.secret ? script.password(field.ref, field.name) : script.text(text);
      if (script.last?.ref === field.ref) script.statements.pop();
      script.add({ code: `${await this.#locator({ inspection }, field)}.fill(${value})`, ref: field.ref });
      this.#dialogs.note({ typed: text });
    }
    this.#dialogs.follow(now, window);
  }
}

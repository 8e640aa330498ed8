import {
  type AccessibilityBackend,
  type AxNode,
  type AxTree,
  type Details,
  flatten,
  type LiveElement,
  type NumericValue,
  type WalkOptions,
} from '../../src/contract/accessibility';
import type { WindowInfo } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import type { Point } from '../../src/contract/geometry';
import type { Progress } from '../../src/contract/progress';
import { Refusal, silence } from '../../src/contract/refusal';
import { ignoreXError, type XConnection } from '../x11/connection';
import { onPaint } from '../x11/paints';
import { queryTree } from '../x11/requests';
import { type Survey, TkNode, type Widget } from './node';
import { describeWidgets, readSelection, readTexts } from './scripts';
import { type Interpreter, ScriptError, Sender } from './send';
import { dictionaryOf, listOf, pairsOf } from './tcl';
import { buildTree, obstacleAt } from './tree';
import { rangeOf } from './widgets';

const declined = (): Promise<boolean> => Promise.resolve(false);

/** Reads Tk apps through `send`. It never changes one: the driver does that with real input. */
export class TkBackend implements AccessibilityBackend {
  readonly scrollIntoView = declined;
  readonly focus = declined;
  readonly setText = declined;
  readonly setValue = declined;
  readonly selectText = declined;
  readonly invoke = declined;
  readonly choose = declined;
  readonly #x: XConnection;
  readonly #sender: Sender;
  #interpreters: Interpreter[] = [];

  constructor(x: XConnection, changes: Changes) {
    this.#x = x;
    this.#sender = new Sender(x);
    // Tk announces no change, but it draws every one.
    onPaint(x, (window) => this.#interpretersOf(window).length > 0 && changes.notify());
  }

  /** Those of `windows` that are Tk's. Call it before `tree`. */
  async claim(windows: WindowInfo[]): Promise<WindowInfo[]> {
    this.#interpreters = await this.#sender.interpreters();
    return windows.filter(({ id }) => this.#interpretersOf(id).length > 0);
  }

  made(node: AxNode): boolean {
    return node instanceof TkNode;
  }

  async probe(): Promise<undefined> {}

  async tree(windows: WindowInfo[], all: WindowInfo[], options: WalkOptions, progress: Progress): Promise<AxTree> {
    const interpreters = new Map(
      windows.flatMap((window) => this.#interpretersOf(window.id).map((it) => [it, window])),
    );
    let failed: string | undefined;
    const readings = [...interpreters].map(([interpreter, window]) =>
      this.#read(interpreter, options.items ? '*' : '', window, all, progress).catch((error: unknown) => {
        if (!(error instanceof ScriptError)) throw error;
        failed = `Tk says: ${error.message}`;
        return [];
      }),
    );
    const nodes = flatten((await Promise.all(readings)).flat());
    const wanted = ({ surface }: TkNode): boolean => windows.some(({ id }) => id === surface?.id);
    const roots = nodes.filter((node) => node.surface !== node.parent?.surface && wanted(node));
    const outermost = roots.filter(({ parent }) => !parent || !wanted(parent));
    const broken = nodes.find((node) => node.visible && wanted(node) && node.widget.failed !== undefined)?.widget;
    return {
      roots: outermost,
      truncated: prune(outermost, options),
      failed: failed ?? (broken && `Tk says of ${broken.path}: ${broken.failed}`),
      missing: failed ? [] : windows.filter(({ id }) => !roots.some(({ surface }) => surface!.id === id)),
    };
  }

  /** All comes with the tree but the content of text widgets, which may be large. */
  async load(nodes: readonly AxNode[], details: readonly (keyof Details)[], progress: Progress): Promise<void> {
    if (!details.includes('text')) return;
    const editors = (nodes as TkNode[]).filter(({ states, text }) => states.multiline && text === undefined);
    const surveys = new Set(editors.map(({ survey }) => survey));
    await Promise.all(
      [...surveys].map(async (survey) => {
        const own = editors.filter((node) => node.survey === survey);
        const texts = new Map(pairsOf(await this.#ask(own[0]!, readTexts(own.map((it) => it.widget.path)), progress)));
        for (const node of own) node.text = texts.get(node.widget.path);
      }),
    );
  }

  async refresh(node: AxNode, all: WindowInfo[], progress: Progress): Promise<LiveElement | undefined> {
    const { part, widget } = node as TkNode;
    const fresh = await this.#findAgain(node as TkNode, part === undefined ? '' : widget.path, all, progress);
    return fresh && { node: fresh, inView: fresh.inView };
  }

  async subtree(
    node: AxNode,
    all: WindowInfo[],
    progress: Progress,
    options: Partial<WalkOptions>,
  ): Promise<AxNode | undefined> {
    const items = options.items !== false || (node as TkNode).part !== undefined;
    const fresh = await this.#findAgain(node as TkNode, items ? '*' : '', all, progress);
    if (fresh) prune([fresh], options);
    return fresh;
  }

  async obstacle(node: AxNode, point: Point): Promise<AxNode | undefined> {
    return obstacleAt(node as TkNode, point);
  }

  async scrollRange(node: AxNode, axis: 'x' | 'y'): Promise<NumericValue | undefined> {
    const { part, widget } = node as TkNode;
    return part === undefined ? rangeOf(widget[`${axis}view`]) : undefined;
  }

  takesText(): boolean {
    return false;
  }

  async selection(node: AxNode, progress: Progress): Promise<[number, number] | undefined> {
    const { widget, role } = node as TkNode;
    if (!/^(textbox|spinbutton|combobox)$/.test(role)) return undefined;
    const texts = listOf(await this.#ask(node as TkNode, readSelection(widget.path), progress));
    const [before = 0, within] = texts.map((text) => Array.from(text).length);
    return within ? [before, before + within] : undefined;
  }

  #interpretersOf(window: number): Interpreter[] {
    return this.#interpreters.filter((interpreter) => this.#x.isSameClient(interpreter.window, window));
  }

  async #findAgain(node: TkNode, itemsOf: string, all: WindowInfo[], progress: Progress): Promise<TkNode | undefined> {
    const roots = await this.#read(node.survey.interpreter, itemsOf, node.surface, all, progress).catch(unreadable);
    return flatten(roots).find(({ ref }) => ref === node.ref);
  }

  async #read(
    interpreter: Interpreter,
    itemsOf: string,
    window: WindowInfo | undefined,
    all: WindowInfo[],
    progress: Progress,
  ): Promise<TkNode[]> {
    const answer = dictionaryOf(await this.#run(interpreter, describeWidgets(itemsOf), window, progress));
    const widgets = listOf(answer.widgets).map(dictionaryOf) as Widget[];
    const survey: Survey = {
      interpreter,
      widgets: new Map(widgets.map((widget) => [widget.path, widget])),
      focus: answer.focus ?? '',
      grabs: listOf(answer.grabs),
      nodes: new Map(),
    };
    // What the desktop knows as a window is a wrapper around the widget's own.
    const surfaces = widgets
      .filter((widget) => widget.window)
      .map(async ({ path, window: id }) => {
        const wrapper = (await this.#x.ask(queryTree, Number(id)).catch(ignoreXError))?.readUInt32LE(12);
        return all.filter((surface) => surface.id === wrapper).map((surface) => [path, surface] as const);
      });
    return buildTree(survey, new Map((await Promise.all(surfaces)).flat()));
  }

  #ask({ survey, surface }: TkNode, script: string, progress: Progress): Promise<string> {
    return this.#run(survey.interpreter, script, surface, progress).catch(unreadable);
  }

  /** An app that has gone answers with nothing. */
  async #run(to: Interpreter, script: string, window: WindowInfo | undefined, progress: Progress): Promise<string> {
    const answer = await progress.race(this.#sender.run(to, script, progress), () => silence(window));
    const [code = '0', result = ''] = listOf(answer);
    if (code !== '0') throw new ScriptError(result);
    return result;
  }
}

function unreadable(error: unknown): never {
  throw error instanceof ScriptError
    ? new Refusal('unsupported', `The Tk app cannot be read: ${error.message}.`)
    : error;
}

/** Drops what was not asked for, and what is over budget. Gives the budget that ran out. */
function prune(
  roots: TkNode[],
  { hidden, maxNodes = Infinity, maxDepth = Infinity }: Partial<WalkOptions>,
): AxTree['truncated'] {
  let truncated: AxTree['truncated'];
  let left = maxNodes - roots.length;
  const visit = (node: TkNode, depth: number): void => {
    node.children = node.children.filter((child) => {
      if (!hidden && !child.visible) return false;
      const over = depth >= maxDepth ? 'depth' : left-- <= 0 ? 'nodes' : undefined;
      truncated ??= over;
      if (!over) visit(child, depth + 1);
      return !over;
    });
  };
  for (const root of roots) visit(root, 0);
  return truncated;
}

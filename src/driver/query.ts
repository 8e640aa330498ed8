import { ancestorsOf, type AxNode, type Details, flatten, type Sought } from '../contract/accessibility';
import { fieldsNear } from '../contract/nearby-labels';
import { fieldRoles, namedByContent, type Role } from '../contract/roles';
import { allSteps, matcherOf, type SightStep, type Step } from '../contract/selector';
import { normalize } from '../contract/text';
import { Content, isField } from './content';
import { partsOf, Row, rowsOf } from './rows';

export type Load = (nodes: readonly AxNode[], details: (keyof Details)[]) => Promise<void>;
export type Look = (step: SightStep, scopes: AxNode[] | undefined) => Promise<AxNode[]>;
type Matcher = (text: string) => boolean;

const labelledRoles = new Set<Role>([...fieldRoles, 'checkbox', 'radio', 'progressbar', 'meter']);
const itemRoles = new Set<Role>([
  'cell',
  'gridcell',
  'row',
  'columnheader',
  'rowheader',
  'listitem',
  'option',
  'treeitem',
  'checkbox',
  'text',
  'img',
  'generic',
]);

/** Whether the rows and cells of a view could bear on what a selector finds. */
export function concernsItems(steps: Step[]): boolean {
  return allSteps(steps).some((step) =>
    step.by === 'role' ? itemRoles.has(step.role) : /^(has_(not_)?)?text$/.test(step.by),
  );
}

/** The literal names that a selector asks cells by. */
export function cellNames(steps: Step[]): string[] {
  return allSteps(steps).flatMap((step) =>
    step.by === 'role' && step.role.endsWith('cell') && step.name && 'text' in step.name ? step.name.text : [],
  );
}

/** The elements in or under which all matches must be, where the selector starts from roles alone. */
export function soughtBy(steps: Step[]): Sought | undefined {
  const [first] = steps;
  // A label's neighbours may be anywhere.
  if (first?.by !== 'role' || first.include_hidden || allSteps(steps).some(({ by }) => by === 'label'))
    return undefined;
  const others = steps.flatMap((step) => (step.by === 'and' || step.by === 'or' ? [soughtBy(step.selector)] : []));
  if (others.includes(undefined)) return undefined;
  return {
    roles: [first.role, ...others.flatMap((other) => other!.roles)],
    name: others.length === 0 && first.name && 'text' in first.name ? first.name.text : undefined,
  };
}

export function wantsHidden(steps: Step[]): boolean {
  return allSteps(steps).some((step) => step.by === 'role' && step.include_hidden);
}

/** Runs selectors on one reading of a tree, loading only the details that they need. */
export class Query {
  readonly content = new Content();
  /** A view whose rows were not listed stood where a match could have been. */
  overlooked: AxNode | undefined;
  readonly #all: AxNode[];
  readonly load: Load;
  readonly #rows = new Map<AxNode, AxNode[]>();
  readonly #look: Look;
  #positions: Map<AxNode, number> | undefined;

  constructor(
    roots: AxNode[],
    load: Load,
    look: Look,
    readonly rightToLeft = false,
  ) {
    this.#all = flatten(roots);
    this.load = (nodes, details) => load(partsOf(nodes), details);
    this.#look = look;
  }

  /** The matches in document order, among all nodes or inside `scope`. */
  async run(steps: Step[], scope?: AxNode[]): Promise<AxNode[]> {
    let found = scope;
    for (const step of steps) found = await this.#apply(step, found, scope);
    return found ?? this.#all.filter(({ parent }) => !parent);
  }

  /** Loads what `content` needs for these nodes. */
  async loadText(nodes: AxNode[]): Promise<void> {
    await this.load(nodes.length > 1 ? [...new Set(flatten(nodes))] : flatten(nodes), ['text']);
  }

  async #apply(step: Step, found: AxNode[] | undefined, scope: AxNode[] | undefined): Promise<AxNode[]> {
    const current = found ?? this.#all;
    switch (step.by) {
      case 'image':
      case 'screen_text':
        return this.#look(step, found);
      case 'nth':
        return [current.at(step.index) ?? []].flat();
      case 'visible':
        return current.filter(({ visible }) => visible === step.visible);
      case 'and':
      case 'or': {
        const other = new Set(await this.run(step.selector, scope));
        return step.by === 'and' ? current.filter((node) => other.has(node)) : this.#inOrder([...current, ...other]);
      }
      case 'has':
      case 'has_not': {
        const inner = await Promise.all(current.map((node) => this.run(step.selector, [node])));
        return current.filter((_, index) => inner[index]!.length > 0 === (step.by === 'has'));
      }
      case 'has_text':
      case 'has_not_text': {
        await this.loadText(current);
        const matches = matcherOf(step.match);
        return current.filter((node) => matches(this.content.of(node)) === (step.by === 'has_text'));
      }
      default: {
        const inside = found ? this.#inOrder(flatten(found.flatMap(({ children }) => children))) : this.#all;
        // What a view has scrolled away is not on screen, but it may still be counted among its rows or cells.
        if (step.by === 'role' && concernsItems([step]))
          this.overlooked ??= [...(found ?? []), ...inside].find(({ unlisted }) => unlisted);
        return this.#find(
          step,
          step.by === 'role' && step.include_hidden ? inside : inside.filter(({ visible }) => visible),
          found,
        );
      }
    }
  }

  async #find(step: Step, nodes: AxNode[], scopes: AxNode[] | undefined): Promise<AxNode[]> {
    if (step.by === 'role') return this.#byRole(step, step.role === 'row' ? this.#withRows(nodes, scopes) : nodes);
    if (!('match' in step)) return [];
    const matches = matcherOf(step.match);
    // As in Playwright, an element's own text counts as being inside it.
    if (step.by === 'text') return this.#byText(matches, scopes ? this.#inOrder([...scopes, ...nodes]) : nodes);
    if (step.by === 'label') return this.#byLabel(matches, nodes);
    const [attribute, candidates] = step.by === 'test_id' ? ['id', nodes] : ['placeholder', nodes.filter(isField)];
    await this.load(candidates, ['attributes']);
    return candidates.filter(
      ({ attributes }) => attributes?.[attribute] !== undefined && matches(attributes[attribute]),
    );
  }

  async #byRole(
    { role, name, level, checked, disabled, expanded, pressed, selected }: Extract<Step, { by: 'role' }>,
    nodes: AxNode[],
  ): Promise<AxNode[]> {
    const named = name ? matcherOf(name) : undefined;
    const agrees = (wanted: boolean | undefined, actual: unknown): boolean => wanted === undefined || wanted === actual;
    const found = nodes.filter(
      (node) =>
        (node.role === role || node.alias === role) &&
        (!named || named(node.name)) &&
        agrees(checked, node.states.checked) &&
        agrees(disabled, !node.states.enabled) &&
        agrees(expanded, node.states.expanded) &&
        agrees(pressed, node.states.pressed) &&
        agrees(selected, node.states.selected),
    );
    if (level === undefined) return found;
    await this.load(found, ['attributes']);
    return found.filter(({ attributes }) => Number(attributes?.level) === level);
  }

  /** The smallest elements that show the text. */
  async #byText(matches: Matcher, nodes: AxNode[]): Promise<AxNode[]> {
    await this.load(nodes, ['text']);
    const holdsMatch = new Set<AxNode | undefined>();
    const found: AxNode[] = [];
    for (const node of nodes.toReversed()) {
      const typedInto = isField(node) && node.states.editable && !node.states.multiline;
      const text = holdsMatch.has(node) || typedInto ? '' : this.content.of(node);
      const matched = text !== '' && matches(text);
      if (matched || holdsMatch.has(node)) holdsMatch.add(node.parent);
      // A run of text that fills its element stands for that element, as on the web.
      if (matched)
        found.push(
          node.inline && node.role === 'text' && node.parent?.children.length === 1 && node.parent.role !== 'document'
            ? node.parent
            : node,
        );
    }
    return found.reverse();
  }

  async #byLabel(matches: Matcher, nodes: AxNode[]): Promise<AxNode[]> {
    const isLabel = ({ name }: AxNode): boolean =>
      name !== '' && (matches(name) || matches(name.replace(/\s*[:：]$/, '')));
    const named = nodes.filter(isLabel);
    const controls = named.filter(({ role }) => labelledRoles.has(role));
    // Anything else is labelled only if its name is not simply the text that it shows.
    const others = named.filter(
      ({ role }) => !labelledRoles.has(role) && !/^(text|window|dialog|alertdialog|document)$/.test(role),
    );
    await this.loadText(others);
    const labelled = others.filter((node) => !normalize(this.content.of(node)).includes(node.name));

    const untied = this.#all.filter(
      (node) =>
        node.role === 'text' && node.visible && isLabel(node) && !controls.some(({ name }) => name === node.name),
    );
    return this.#inOrder([
      ...controls,
      ...labelled,
      ...(untied.length > 0 ? await this.#nearLabels(untied, nodes) : []),
    ]);
  }

  async #nearLabels(labels: AxNode[], nodes: AxNode[]): Promise<AxNode[]> {
    const inControl = (node: AxNode): boolean =>
      ancestorsOf(node).some(({ role }) => labelledRoles.has(role) || role === 'button');
    const things = this.#all.filter(
      (node) =>
        node.visible &&
        !inControl(node) &&
        (labelledRoles.has(node.role) ||
          node.role === 'button' ||
          (node.children.length === 0 && node.name !== '' && (node.role === 'text' || namedByContent.has(node.role)))),
    );
    const standing = new Set(things);
    const fields = nodes.filter(
      (node) => standing.has(node) && (fieldRoles.has(node.role) || (labelledRoles.has(node.role) && !node.name)),
    );
    await Promise.all([this.load(things, ['bounds']), this.load(fields, ['label'])]);
    const free = fields.filter(({ label }) => !label);
    return labels
      .filter((label) => standing.has(label))
      .flatMap((label) => fieldsNear(label, free, things, this.rightToLeft));
  }

  #withRows(nodes: AxNode[], scopes: AxNode[] = []): AxNode[] {
    const tables = [...scopes, ...nodes].filter(
      (node) => !(node instanceof Row) && node.children[0]?.row !== undefined,
    );
    for (const table of tables) this.#rows.set(table, this.#rows.get(table) ?? rowsOf(table));
    return this.#inOrder([...nodes, ...tables.flatMap((table) => this.#rows.get(table)!)]);
  }

  #inOrder(nodes: AxNode[]): AxNode[] {
    const wanted = new Set(nodes);
    if (wanted.size < 2) return [...wanted];
    this.#positions ??= new Map(this.#all.map((node, index) => [node, index]));
    // A made-up row comes just before its first cell, and what was found by its pixels comes last.
    const positionOf = (node: AxNode): number =>
      this.#positions!.get(node) ?? (this.#positions!.get(node.children[0]!) ?? this.#all.length) - 0.5;
    return [...wanted].sort((a, b) => positionOf(a) - positionOf(b));
  }
}

// Reads the YAML of an expected ARIA snapshot, by Playwright's rules.
import { isMap, isScalar, isSeq, LineCounter, type Pair, parseDocument, type YAMLSeq } from 'yaml';
import { type AriaElement, ariaProperties, type ariaStates } from '../../contract/aria';
import { normalize } from '../../contract/text';

const childrenModes = ['contain', 'equal', 'deep-equal'] as const;
export type ChildrenMode = (typeof childrenModes)[number];
type StateName = (typeof ariaStates)[number] | 'active';

export type TextTest = (text: string | undefined) => boolean;

/** An expected element. With no role, it stands for whichever element holds its children. */
export interface Template {
  role?: string;
  name?: TextTest;
  states: Partial<Pick<AriaElement, StateName>>;
  properties: Partial<Record<(typeof ariaProperties)[number], TextTest>>;
  mode?: ChildrenMode | undefined;
  children: (Template | TextTest)[];
}

const flag = ['true', 'false'];
const stateValues: Record<StateName, string[] | undefined> = {
  active: flag,
  checked: [...flag, 'mixed'],
  disabled: flag,
  expanded: flag,
  invalid: flag,
  level: undefined,
  pressed: [...flag, 'mixed'],
  required: flag,
  selected: flag,
};

const keyPattern = /^\s*([a-zA-Z]+)\s*(?:"((?:[^"\\]|\\.)*)"|\/((?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])*)\/)?(.*)$/s;
const statePattern = /\[\s*([a-zA-Z]+)\s*(?:=\s*([^\]\s]*)\s*)?\]/g;

/** A fault, and where in the text it is. */
class Misfit extends Error {
  readonly offset: number;

  constructor(message: string, at: unknown) {
    super(message);
    this.offset = typeof at === 'number' ? at : ((at as { range?: number[] } | null)?.range?.[0] ?? 0);
  }
}

/** Without the indentation that all its lines share, a byte-order mark or carriage returns. Each line keeps its number. */
export function tidy(text: string): string {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  const shared = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => (line.trim() ? line.slice(shared) : '')).join('\n');
}

/** `source` names the text in an error. */
export function parseTemplate(text: string, source: string): Template {
  const [lineCounter, yaml] = [new LineCounter(), tidy(text)];
  const { errors, contents } = parseDocument(yaml, { lineCounter, prettyErrors: false });
  try {
    if (errors[0]) throw new Misfit(errors[0].message, errors[0].pos[0]);
    if (!isSeq(contents)) throw new Misfit('It must be a list, each of whose entries starts with "- "', contents);
    return withEntries({ states: {}, properties: {}, children: [] }, contents);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    const { line } = lineCounter.linePos(Math.min(error.offset, yaml.trimEnd().length));
    const shown = `${line} | ${yaml.split('\n')[line - 1]}`;
    throw new Error(`${source} is malformed at line ${line}: ${error.message}.\n\n  ${shown}\n`, { cause: error });
  }
}

function withEntries(parent: Template, list: YAMLSeq): Template {
  for (const item of list.items) {
    if (isMap(item)) for (const pair of item.items) addPair(parent, pair);
    else parent.children.push(parseKey(stringOf(item, 'An entry must be a role, such as - button "OK"'), item));
  }
  return parent;
}

function addPair(parent: Template, { key, value }: Pair): void {
  const name = stringOf(key, 'A key must be a role, such as - button "OK"');
  const text = (): string => {
    // The source, since YAML would make 1.0 a number, and that is written 1.
    if (isScalar(value) && value.value !== null) return typeof value.value === 'string' ? value.value : value.source!;
    throw new Misfit(`"${name}:" needs a value${/^(text$|\/)/.test(name) ? '' : ' or a list of children'}`, key);
  };
  if (name === 'text') parent.children.push(textTest(text()));
  else if (name === '/children') parent.mode = oneOf(childrenModes, text(), 'The value of /children', key);
  else if (name.startsWith('/'))
    parent.properties[oneOf(ariaProperties, name.slice(1), 'A property other than /children', key)] = textTest(text());
  else if (isSeq(value)) parent.children.push(withEntries(parseKey(name, key), value));
  else parent.children.push({ ...parseKey(name, key), children: [textTest(text())] });
}

function parseKey(key: string, at: unknown): Template {
  const [, role, quoted, pattern, rest = key] = keyPattern.exec(key) ?? [];
  const stray = rest.replace(statePattern, '').trim();
  if (!role || stray)
    throw new Misfit(`Unexpected ${JSON.stringify(stray)}. Write role "name" [state], or role /pattern/`, at);
  const states: Record<string, unknown> = {};
  for (const [, given, written] of rest.matchAll(statePattern)) {
    const state = oneOf(Object.keys(stateValues) as StateName[], given!, 'An attribute', at);
    const [value, valid] = [written || 'true', stateValues[state]];
    if (valid) oneOf(valid, value, `The value of [${state}]`, at);
    else if (!/^\d+$/.test(value)) throw new Misfit(`The value of [${state}] must be a number`, at);
    states[state] = value === 'mixed' ? value : valid ? value === 'true' : Number(value);
  }
  return { role, name: nameTest(quoted, pattern, at), states, properties: {}, children: [] };
}

function nameTest(quoted: string | undefined, pattern: string | undefined, at: unknown): TextTest | undefined {
  if (pattern !== undefined) {
    const expression = compile(pattern);
    if (!expression) throw new Misfit(`/${pattern}/ is not a valid regular expression`, at);
    return (name) => !!name && expression.test(name);
  }
  const wanted = normalize(
    quoted?.replace(/\\(u[\da-f]{4}|.)/gs, (escape, what: string) =>
      /^(u.|b)/.test(what) ? (JSON.parse(`"${escape}"`) as string) : what,
    ) ?? '',
  );
  return wanted ? (name) => name === wanted : undefined;
}

/** Text between slashes matches both itself, as a path does, and as a pattern. */
function textTest(written: string): TextTest {
  const wanted = normalize(written);
  const expression = /^\/.*\/$/s.test(written) ? compile(written.slice(1, -1)) : undefined;
  return (text) => !wanted || (!!text && (text === wanted || (expression?.test(text) ?? false)));
}

function compile(pattern: string): RegExp | undefined {
  try {
    return new RegExp(pattern);
  } catch {
    return undefined;
  }
}

function stringOf(node: unknown, otherwise: string): string {
  if (isScalar(node) && typeof node.value === 'string') return node.value;
  throw new Misfit(otherwise, node);
}

function oneOf<Value extends string>(valid: readonly Value[], given: string, what: string, at: unknown): Value {
  if (valid.includes(given as Value)) return given as Value;
  throw new Misfit(`${what} must be one of ${valid.join(', ')}, not "${given}"`, at);
}

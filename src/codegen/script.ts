// The test that is being recorded, as code. Whatever comes from an app goes through `quote`.
import { basename } from 'node:path';
import { slugOf } from '../contract/text';
import { quote } from '../locators/describe';

export interface Statement {
  code: string;
  /** The element that it acts on. */
  ref?: string;
  /** What a later step may take it into. */
  opens?: 'combobox' | 'click';
  /** For a trip through menus, its labels so far. */
  path?: string[];
}

export class Script {
  readonly statements: Statement[] = [];
  /** The environment variable of each password field. */
  readonly #variables = new Map<string, string>();

  constructor(
    readonly command: string,
    readonly args: string[],
    readonly home: string,
  ) {}

  get last(): Statement | undefined {
    return this.statements.at(-1);
  }

  get variables(): string[] {
    return [...this.#variables.values()];
  }

  add(statement: Statement): void {
    this.statements.push(statement);
  }

  replaceLast(statement: Statement): void {
    this.statements.splice(-1, 1, statement);
  }

  /** Code for a text. Each test has another HOME. */
  text(text: string): string {
    if (!text.includes(this.home)) return quote(text);
    const [first, ...rest] = text.split(this.home);
    return [first ? [quote(first)] : [], rest.flatMap((part) => ['desktop.home', ...(part ? [quote(part)] : [])])]
      .flat()
      .join(' + ');
  }

  /** Code for what was typed into a password field. */
  password(ref: string, label: string): string {
    const stem = slugOf(label)
      .replaceAll('-', '_')
      .toUpperCase()
      .replace(/^(?![A-Z])/, 'PASSWORD_')
      .replace(/_$/, '');
    const name = /PASS|SECRET|PIN|TOKEN/.test(stem) ? stem : `${stem}_PASSWORD`;
    if (!this.#variables.has(ref))
      this.#variables.set(ref, this.variables.includes(name) ? `${name}_${this.#variables.size + 1}` : name);
    return `desktop.secret(process.env.${this.#variables.get(ref)} ?? '')`;
  }

  toString(): string {
    const options = this.args.length > 0 ? `, { args: [${this.args.map(quote).join(', ')}] }` : '';
    const lines = [
      ...this.variables.map(
        (name) => `expect(process.env.${name}, 'Set the environment variable ${name}').toBeTruthy();`,
      ),
      `const app = await desktop.launch(${quote(this.command)}${options});`,
      ...this.statements.map(({ code }) => `await ${code};`),
    ];
    const imported = lines.some((line) => /^(await )?expect\(/.test(line)) ? 'expect, test' : 'test';
    return `import { ${imported} } from 'deskwright';

test(${quote(basename(this.command))}, async ({ desktop }) => {
${lines.map((line) => `  ${line}\n`).join('')}});
`;
  }
}

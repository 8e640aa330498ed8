import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'deskwright';
import { refusalCodes } from '#src/contract/refusal';
import { apiPage } from '../../scripts/api-reference.js';
import { checkout, test } from '../support/inner-run';

const pages = ['README.md', ...readdirSync(join(checkout, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => [name, readFileSync(join(checkout, name), 'utf8')]);

test('each link in the docs leads to a file and a heading', () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap(([name, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = join(checkout, path ? join(dirname(name), path) : name);
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${name}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the API page is up to date, and each member on it has a doc comment', () => {
  expect(new Map(pages).get('docs/api.md'), 'Run npm run docs').toBe(apiPage());
});

test('each error code has a cause and a remedy', () => {
  const page = new Map(pages).get('docs/troubleshooting.md');
  expect(
    refusalCodes.filter((code) => !new RegExp(`^\\|[^|]*\`${code}\`[^|]*(\\| \\S[^|]*){2}\\|$`, 'm').test(page)),
  ).toEqual([]);
});

test("the docs' examples compile", { tag: '@full' }, async ({ inner }) => {
  const given = `import { type App, defineConfig, type Desktop, type Driver, expect, type Sentinel, test } from 'deskwright';
declare const [app, desktop, driver, sentinel]: [App, Desktop, Driver, Sentinel];\n`;
  const examples = pages.flatMap(([name, text]) =>
    [...text.matchAll(/^ *```ts\n([^]*?)```/gm)].map(([, code], index) => [
      `${name}-${index + 1}.mts`,
      /^ *import .*'deskwright'/m.test(code) ? code : given + (/^export /m.test(code) ? code : `{\n${code}}`),
    ]),
  );
  expect(examples.length).toBeGreaterThan(15);
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', skipLibCheck: true, types: ['node'] };
  inner.write({ ...Object.fromEntries(examples), 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  symlinkSync(join(checkout, 'node_modules/@types'), inner.path('node_modules/@types'));
  expect(await inner.exec(join(checkout, 'node_modules/.bin/tsc'), [])).toMatchObject({ output: '', code: 0 });
});

// `npm run docs`: writes docs/api.md from the declarations that an editor shows.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { root } = require('./run.js');

/** Each public name, and the file under dist/src that declares it. */
const DECLARED = {
  DeskwrightFixtures: 'runner/fixtures',
  DeskwrightWorkerFixtures: 'runner/fixtures',
  DeskwrightOptions: 'runner/options',
  Desktop: 'locators/desktop',
  App: 'locators/app',
  ElectronApp: 'locators/electron',
  Window: 'locators/window',
  Locator: 'locators/locator',
  Keyboard: 'locators/devices',
  Mouse: 'locators/devices',
  Clipboard: 'locators/desktop',
  Tray: 'locators/tray',
  TrayItem: 'locators/tray',
  Notifications: 'locators/notifications',
  DesktopNotification: 'locators/notifications',
  Journal: 'oracles/journal',
  Sentinel: 'oracles/sentinel',
};

/** The comment and the body of a top-level declaration. */
function declarationOf(file, name) {
  const text = fs.readFileSync(path.join(root, 'dist/src', `${file}.d.ts`), 'utf8');
  const head = String.raw`^(/\*\*(?:(?!\*/)[^])*\*/\n)?export (?:declare )?(?:abstract )?\w+ ${name}\b.*\{\n`;
  const [, comment = '', body] = new RegExp(String.raw`${head}([^]*?)^\}`, 'm').exec(text);
  return { comment: proseOf(comment), body };
}

const proseOf = (comment) =>
  comment
    .replace(/^\s*\/?\*+\/?|\*\/\s*$/gm, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Overloads after the first have no comment, and are left out. Any other member must have one. */
function rowsOf(file, name, show = (signature) => signature) {
  const members = declarationOf(file, name).body.matchAll(/^ {4}(\/\*\*[^]*?\*\/\n {4})?(\S.*(?:\n {4}[ }].*)*);$/gm);
  const seen = new Set(['private', 'constructor', 'toString']);
  return [...members].flatMap(([, comment, text]) => {
    const signature = text.replace(/^readonly |^get (\w+)\(\)/, '$1').replace(/\s+/g, ' ');
    const [member] = /\w+/.exec(signature);
    if (seen.has(member)) return [];
    seen.add(member);
    if (!comment) throw new Error(`${name}.${member} has no doc comment.`);
    const shown = show(signature.replaceAll('; }', ' }').replaceAll('Found', 'Locator'));
    return `| \`${shown}\` | ${proseOf(comment)} |`.replace(/(?<=.)(?<!` )\|(?!$)/g, '\\|');
  });
}

const section = (title, comment, rows, head = 'Member | Meaning') =>
  [`## ${title}`, '', comment, '', `| ${head} |`, '|---|---|', ...rows].join('\n').replace('\n\n\n', '\n');

function optionRows() {
  const schemas = Object.entries(require('#src/locators/options')).filter(([name]) => name.endsWith('Options'));
  return schemas.map(([name, { shape }]) => {
    const keys = Object.keys(shape).map((key) => `\`${key}\``);
    return `| \`${name[0].toUpperCase()}${name.slice(1)}\` | ${keys.join(', ')} |`;
  });
}

function apiPage() {
  const types = Object.entries(DECLARED).map(([name, file]) => {
    const inherited =
      name === 'Locator'
        ? [...rowsOf('locators/locator-actions', 'LocatorActions'), ...rowsOf('locators/locator-reads', 'LocatorReads')]
        : [];
    return section(name, declarationOf(file, name).comment, [...rowsOf(file, name), ...inherited]);
  });
  const matchers = rowsOf('runner/expect', 'desktopMatchers', (signature) => /\w+/.exec(signature)[0]);
  return `${[
    '# API',
    'Made by `npm run docs` from the types, whose comments an editor shows. The methods of `driver` are the [tools](tools.md).',
    ...types,
    section('Finding', declarationOf('locators/finder', 'Finder').comment, rowsOf('locators/finder', 'Finder')),
    section('Matchers', 'Each waits until it holds, and takes `{ timeout }` last.', matchers, 'Matcher | Passes when'),
    section('Options', 'A key that is not listed is an error.', optionRows(), 'Type | Keys'),
  ].join('\n\n')}\n`;
}

module.exports = { apiPage };

if (require.main === module) fs.writeFileSync(path.join(root, 'docs/api.md'), apiPage());

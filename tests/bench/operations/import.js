'use strict';

const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { atMostTimes } = require('../goals.js');
const { scratch } = require('../journey.js');

const checkout = path.join(__dirname, '../../..');

function emptyRun(folder, from) {
  fs.mkdirSync(`${folder}/node_modules`);
  fs.symlinkSync(checkout, `${folder}/node_modules/deskwright`);
  fs.symlinkSync(`${checkout}/node_modules/@playwright`, `${folder}/node_modules/@playwright`);
  fs.writeFileSync(
    `${folder}/playwright.config.ts`,
    `import { defineConfig } from '${from}';\nexport default defineConfig({ build: { external: ['**/dist/**'] } });`,
  );
  fs.writeFileSync(`${folder}/empty.spec.ts`, `import { test } from '${from}';\ntest('empty', () => {});`);
  return () =>
    promisify(execFile)(process.execPath, [require.resolve('@playwright/test/cli'), 'test'], { cwd: folder });
}

module.exports = {
  id: 'import',
  title: 'A run of one empty test',
  rounds: 7,
  heavy: true,
  goal: atMostTimes(1.1),
  setUp(closing) {
    const newFolder = scratch(closing);
    return {
      contenders: {
        Deskwright: emptyRun(newFolder(), 'deskwright'),
        'Playwright alone': emptyRun(newFolder(), '@playwright/test'),
      },
      check: ({ stdout }) => stdout.includes('1 passed'),
      expected: true,
    };
  },
};

import { expect } from 'deskwright';
import { layerViolations } from '../../scripts/layers.js';
import { tally } from '../../scripts/tally.js';
import { test } from '../support/inner-run';

test('the layer check finds each kind of wrong import', ({ project }) => {
  project.write({
    'src/driver/fine.ts': "import { a } from '../contract/a';\nimport '../../native/x11';\nimport { z } from 'zod';",
    'native/fine.ts': "import koffi from 'koffi';\nimport { a } from '../src/contract/a';",
    'native/static.ts': "import type {\n  A,\n} from '../src/driver/a';",
    'src/contract/dynamic.ts': "await import('../runner/a.js');",
    'src/desktop/alias.ts': "export * from '#src/locators/a';",
    'src/driver/barrel.ts': "import { test } from '../index';",
    'src/process/ffi.ts': "const koffi = require('koffi');",
    'src/cli/test-code.ts': "import '../../tests/support/a';",
    'src/unlisted/a.ts': '',
  });
  const files = layerViolations(project.dir).map((line) => line.split(' ')[0]);
  expect(files.toSorted()).toEqual([
    'native/static.ts',
    'src/cli/test-code.ts',
    'src/contract/dynamic.ts',
    'src/desktop/alias.ts',
    'src/driver/barrel.ts',
    'src/process/ffi.ts',
    'src/unlisted/a.ts',
  ]);
});

test('the last line of npm test counts whatever failed', () => {
  const lastLine = (...args) =>
    tally(...args)
      .text.split('\n')
      .at(-1);
  expect(lastLine({ stats: { expected: 5, skipped: 1 } }, true, [])).toBe('5 passed, 0 failed');
  expect(lastLine({ stats: { expected: 5, unexpected: 2, flaky: 1 } }, false, [])).toBe('5 passed, 3 failed');
  expect(lastLine({ stats: { expected: 5 } }, true, ['format'])).toBe('5 passed, 1 failed');
  expect(lastLine({}, false, [])).toBe('0 passed, 1 failed');
  const spec = { file: 'a.ts', line: 3, title: 'adds', tests: [{ results: [{ error: { message: 'It is 5' } }] }] };
  expect(tally({ suites: [{ suites: [{ specs: [spec] }] }] }, false, []).text).toContain('a.ts:3 adds\n    It is 5');
});

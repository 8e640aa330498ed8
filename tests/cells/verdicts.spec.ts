import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cell, expect } from 'deskwright';
import { matrix } from '#src/runner/cells/matrix';
import { directoryIn, readLines, reported } from '../evidence/support';
import { checkout, test } from '../support/inner-run';

test.describe.configure({ timeout: 120_000 });

const internal = (name) => `require(${JSON.stringify(join(checkout, 'dist/src', name))})`;

/** `planted` declares a cell that clicks with a driver whose click is `run(call, args, real)`. */
const prelude = `import { execFileSync } from 'node:child_process';
import { cell, expect, test } from 'deskwright';
const { click } = ${internal('driver/registry')}.tools;
const { Refusal } = ${internal('contract/refusal')};
const real = click.run;
const xdotool = ({ driver }, ...args) => execFileSync('xdotool', args.map(String), { env: driver.host.env });
const clicks = async ({ driver, target, journal }) => {
  await driver.click(await target('click-target'));
  await expect(journal).toHaveState({ last_action: 'left_click' }, { timeout: 1000 });
};
const trusts = async ({ driver, target }) => void (await driver.call('click', await target('click-target')));
function planted(action, run, { body = clicks, ...declaration } = {}) {
  cell({ app: 'tk', action, targeting: 'px', delivery: 'background', expected: 'delivered', ...declaration }, (context) => {
    click.run = run;
    return body(context);
  });
}
const also = (fault) => async (call, args) => {
  const answer = await real(call, args);
  await fault(call, (await call.driver.scene()).require(args.window_id));
  return answer;
};
const saysSent = async () => ({ sent: true, effect: 'unverifiable', route: 'input', delivery: 'background' });
const refuses = async () => { throw new Refusal('background_unavailable', 'Not here.'); };
const refusal = { expected: { refused: ['background_unavailable'] } };
`;

async function verdictsOf(inner, cells) {
  const { output } = await inner.run({ 'cells.spec.ts': prelude + cells }, reported({ use: { evidence: 'off' } }));
  const results = readLines(directoryIn(output), 'results.jsonl');
  const verdicts = results.map(({ action, test_status, observed_behavior }) => [
    action,
    `${test_status} ${observed_behavior}`,
  ]);
  return { output, results, verdicts: Object.fromEntries(verdicts) };
}

test(
  'a driver that disturbs the user fails its cell, by the oracle that it broke',
  { tag: '@full' },
  async ({ inner }) => {
    const { results, output } = await verdictsOf(
      inner,
      `planted('honest', real);
    planted('steals focus', also((call, { id }) => xdotool(call, 'windowfocus', '--sync', id)));
    planted('leaks a key', also((call) => xdotool(call, 'key', 'x')));
    planted('moves the pointer and puts it back', also((call) => xdotool(call, 'mousemove_relative', 9, 9, 'mousemove_relative', '--', -9, -9)));
    planted('raises the target', also(async (call, window) => {
      await call.backend.windows.request(window, { type: 'alwaysOnTop', on: true });
      await call.backend.windows.request(window, { type: 'activate' });
      await call.readBack(5000, async () => (await call.driver.scene()).windows.at(-1).id === window.id || undefined);
    }));`,
    );
    expect(
      results.map(({ test_status, violated_oracles }) => [test_status, violated_oracles]),
      output,
    ).toEqual([
      ['pass', undefined],
      ...['focus', 'input', 'pointer', 'stacking'].map((oracle) => ['fail', expect.arrayContaining([oracle])]),
    ]);
  },
);

test(
  'an answer proves nothing, and a refusal never passes for delivery, nor the reverse',
  { tag: '@full' },
  async ({ inner }) => {
    const { verdicts, output } = await verdictsOf(
      inner,
      `planted('says sent, to a cell that trusts it', saysSent, { body: trusts });
    planted('does nothing', real, { body: async () => {} });
    planted('refuses', refuses);
    planted('refuses, to a cell that ignores it', refuses, { body: trusts });
    planted('delivers what it should refuse', real, refusal);
    planted('refuses with another code', refuses, { expected: { refused: ['window_occluded'] } });
    planted('delivers, and says that it refused', async (call, args) => {
      await real(call, args);
      call.outcome.sent = false;
      return refuses();
    }, refusal);
    planted('goes the other way', (call, args) => real(call, { ...args, delivery_mode: 'background' }), { delivery: 'foreground' });
    for (const app of ['no-such-program']) for (const action of ['first', 'second']) planted(action, real, { app });`,
    );
    expect(verdicts, output).toEqual({
      'says sent, to a cell that trusts it': 'fail no_effect',
      'does nothing': 'fail no_effect',
      refuses: 'fail refused',
      'refuses, to a cell that ignores it': 'fail refused',
      'delivers what it should refuse': 'fail delivered',
      'refuses with another code': 'fail refused',
      'delivers, and says that it refused': 'fail error',
      'goes the other way': 'fail error',
      first: 'environment_error not_run',
      second: 'environment_error not_run',
    });
    expect(readLines(directoryIn(output), 'environment.jsonl').filter(({ status }) => status === 'error')).toHaveLength(
      1,
    );
  },
);

test(
  'a driver that only answers "sent" fails, and a declared refusal is counted apart',
  { tag: '@full' },
  async ({ inner }) => {
    const { verdicts, results, output } = await verdictsOf(
      inner,
      `planted('refuses', refuses, { ...refusal, upstream: 'trycua/cua#3761' });
    planted('says sent', saysSent);`,
    );
    expect(verdicts, output).toEqual({ refuses: 'pass refused', 'says sent': 'fail no_effect' });
    expect(results[0]).toMatchObject({
      cell_id: 'linux-tk-refuses-px-background',
      refusal_code: 'background_unavailable',
    });
    expect(readFileSync(join(directoryIn(output), 'summary.md'), 'utf8')).toContain(
      '| tk | background | 2 | 0 | 1 | 1 |',
    );

    const line = prelude.split('\n').findIndex((text) => text.includes('  cell({')) + 1;
    const listed = await inner.run({}, { args: ['--list', '--grep', '3761'] });
    expect(listed.output).toContain(`cells.spec.ts:${line}:3 › linux-tk-refuses-px-background\nTotal: 1 test`);
  },
);

const ownApp = {
  command: '/usr/bin/python3',
  args: [join(checkout, 'fixtures/gtk3/app.py'), '--buttons=3'],
  name: 'Own app',
};
for (const targeting of ['ax', 'px']) {
  cell(
    { app: ownApp, action: 'click by name', targeting, delivery: 'background', expected: 'delivered' },
    async ({ driver, target, journal }) => {
      await driver.click(await target('Button 2'));
      await expect(journal).toHaveState({ clicked: 'Button 2' });
    },
  );
}

cell(
  {
    app: 'gtk3',
    action: 'disabled click',
    targeting: 'ax',
    delivery: 'foreground',
    expected: { refused: ['element_disabled'] },
  },
  ({ app }) => app.getByRole('button', { name: 'Disabled action' }).click({ timeout: 500 }),
);

test('a wrong declaration is refused, naming what is valid', () => {
  const valid = { app: 'tk', action: 'click', targeting: 'px', delivery: 'background', expected: 'delivered' };
  const declare = (change) => () => cell({ ...valid, ...change }, async () => {});
  expect(declare({ delivery: 'auto' })).toThrow('"auto" is not one of: background, foreground');
  expect(declare({ expected: { refused: [] } })).toThrow('Invalid cell. expected');
  expect(declare({ expected: { refused: ['nope'] } })).toThrow('background_unavailable');
  expect(declare({ expect: 'delivered' })).toThrow('Unknown "expect"');
});

test('the matrix is the full cross', () => {
  const ids = new Set(matrix.map(({ facts }) => facts.cell_id.replace(/-typed-sdk$/, '')));
  expect(ids.size).toBe(13 * 4 * 6);
  expect(ids).toContain('linux-electron-left-click-ax-background');
});

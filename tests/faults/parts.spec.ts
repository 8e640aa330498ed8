import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'deskwright';
import { checkout, test } from '../support/inner-run';
import { newMark, processesWith } from './support';

/** For each part: how to know its process, what the failure must call it, and the options under which it runs. */
const parts = {
  app: ['gtk3/app.py', /python3/],
  'X server': ['^Xvfb', /Xvfb/],
  compositor: ['^sway', /sway/i, { desktopKind: 'wayland' }],
  'window manager': ['^openbox', /openbox/],
  'session bus': ['^dbus-daemon --session', /session bus/],
  'accessibility bus': ['dbus-daemon .*accessibility', /accessibility bus/],
  registry: ['at-spi2-registryd', /accessibility registry/],
  encoder: ['^\\S*ffmpeg', /ffmpeg/],
  sentinel: ['sentinel.py', /sentinel/i],
  daemon: ['main.js serve', /daemon/, { driver: 'mcp' }],
};

const helpers = `
const { launchFixture } = require(${JSON.stringify(join(checkout, 'dist/src/runner/cells/fixture-apps'))});
const { commandOf, descendantsOf } = require(${JSON.stringify(join(__dirname, 'support'))});
const pidOf = (pattern) => descendantsOf(process.pid).find((each) => pattern.test(commandOf(each)));`;

const source = (pattern, signal, guarded) => `${helpers}
async function journey(desktop, sentinel, meanwhile) {
  const app = await launchFixture(desktop, 'gtk3');
  const work = async () => {
    const hit = expect(app.journal).toHaveState({ text: /a/ }).then(meanwhile);
    await Promise.all([hit, app.getByLabel('Name').pressSequentially('abcdef', { delay: 100 })]);
    await app.getByRole('button', { name: 'Click target' }).click();
    await expect(app.journal).toHaveState({ activations: 1 }, { timeout: 2000 });
  };
  await (${guarded} ? sentinel.guard(work) : work());
}
test('is hit', ({ desktop, sentinel }) => journey(desktop, sentinel, () => {
  process.kill(pidOf(new RegExp(${JSON.stringify(pattern)})), '${signal}');
  console.log('hit');
}));
test('is next', ({ desktop, sentinel }) => journey(desktop, sentinel));`;

for (const [part, [pattern, name, use]] of Object.entries(parts)) {
  for (const [how, signal] of [
    ['killed', 'SIGKILL'],
    ['frozen', 'SIGSTOP'],
  ]) {
    test(
      `the ${part}, ${how} in mid-action, fails its test by name, and no other`,
      { tag: '@full' },
      async ({ inner }) => {
        test.setTimeout(100_000);
        const mark = newMark();
        const config = { timeout: 40_000, use: { actionTimeout: 3000, ...use } };
        const { tests, output } = await inner.run(source(pattern, signal, part === 'sentinel'), {
          config,
          env: { MARK: mark },
        });
        expect(output).toContain('hit\n');
        expect(
          tests.map(({ status }) => status),
          output,
        ).toEqual(['failed', 'passed']);
        expect(tests[0].error.replace(/^\s*(>? *\d* \||at ).*$/gm, '')).toMatch(name);
        const { path } = tests[0].attachments.find((each) => each.name === 'tool-calls.jsonl');
        expect(readFileSync(path, 'utf8')).toContain('"type_text"');
        expect(processesWith(mark)).toEqual([]);
      },
    );
  }
}

test(
  'a refusal that a locator got over does not excuse a desktop that broke later',
  { tag: '@full' },
  async ({ inner }) => {
    const { tests } = await inner.run(`${helpers}
    test('is hit unawares', async ({ desktop }) => {
      const app = await launchFixture(desktop, 'gtk3');
      const { session } = desktop.context;
      const { run } = session;
      session.run = (tool, args) => {
        session.run = run;
        process.kill(app.pid, 'SIGSTOP');
        return session.run(tool, { ...args, timeout_ms: 50 }).finally(() => process.kill(app.pid, 'SIGCONT'));
      };
      await app.getByRole('button', { name: 'Click target' }).waitFor();
      process.kill(pidOf(/^openbox/), 'SIGSTOP');
    });`);
    const { path } = tests[0].attachments.find((each) => each.name === 'tool-calls.jsonl');
    expect(readFileSync(path, 'utf8')).toContain('app_not_responding');
    expect(tests[0].error).toMatch(/The desktop broke: .*openbox/);
  },
);

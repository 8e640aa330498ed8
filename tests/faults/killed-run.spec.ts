import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect } from 'deskwright';
import { test as base } from '../support/inner-run';
import { runOn } from '../support/person';
import { commandOf, descendantsOf, guardiansOf, newMark, processesWith, remainsOf, stubbornApp } from './support';

const test = base.extend({
  /** An Xvfb that no Deskwright started. */
  stranger: async ({}, use) => {
    const server = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-nolisten', 'tcp', '-screen', '0', '123x123x24']);
    const [number] = await once(server.stdout, 'data');
    await use({ env: { PATH: process.env.PATH, DISPLAY: `:${Number(number)}` } });
    server.kill();
    await once(server, 'exit');
  },

  /** An inner run that is in the middle of a test. */
  busy: async ({ inner }, use) => {
    const mark = newMark();
    const run = inner.start(`
      import { renameSync, writeFileSync } from 'node:fs';
      test('waits', async ({ desktop }) => {
        const app = await desktop.launch('sh', { args: ${JSON.stringify(stubbornApp(mark))} });
        await app.keyboard.type('unsaved');
        writeFileSync('facts', JSON.stringify({ worker: process.pid, env: desktop.env }));
        renameSync('facts', 'facts.json');
        await app.waitForExit({ timeout: 0 });
      });`);
    await expect.poll(() => existsSync(inner.path('facts.json')), { timeout: 25_000, intervals: [50] }).toBe(true);
    const { worker, env } = JSON.parse(inner.read('facts.json'));
    const pids = descendantsOf(run.pid);
    const remains = () => [...remainsOf(env, pids), ...processesWith(mark).map(commandOf)];
    for (const part of [/Xvfb/, /openbox/, /at-spi2-registryd/, /trap '' TERM/, /X11-unix/]) {
      expect(remains()).toContainEqual(expect.stringMatching(part));
    }
    await use({ ...run, worker, remains });
  },
});

test.setTimeout(60_000);

// Playwright's workers ignore SIGINT and SIGTERM, so those reach a worker only together with its runner.
const endings = {
  'SIGKILL to the worker': ({ worker }) => process.kill(worker, 'SIGKILL'),
  'Ctrl+C': ({ pid }) => process.kill(-pid, 'SIGINT'),
  'SIGTERM to the whole process group': ({ pid }) => process.kill(-pid, 'SIGTERM'),
  'SIGINT to the runner': ({ pid }) => process.kill(pid, 'SIGINT'),
  'SIGTERM to the runner': ({ pid }) => process.kill(pid, 'SIGTERM'),
  'SIGKILL to the runner': ({ pid }) => process.kill(pid, 'SIGKILL'),
  'SIGKILL to the whole process group': ({ pid }) => process.kill(-pid, 'SIGKILL'),
  'SIGKILL to the guardians': ({ worker }) => guardiansOf(worker).forEach((pid) => process.kill(pid, 'SIGKILL')),
  'SIGTERM to the guardians': ({ worker }) => guardiansOf(worker).forEach((pid) => process.kill(pid, 'SIGTERM')),
  'SIGKILL to the X server, then to the worker': ({ worker }) => {
    const server = descendantsOf(worker).find((pid) => commandOf(pid).startsWith('Xvfb'));
    for (const pid of [server, worker]) process.kill(pid, 'SIGKILL');
  },
};

for (const [ending, end] of Object.entries(endings)) {
  test(
    `${ending} leaves nothing`,
    ending === 'SIGKILL to the worker' ? {} : { tag: '@full' },
    async ({ stranger, busy, inner }) => {
      end(busy);
      await expect.poll(busy.remains, { timeout: 10_000, intervals: [100] }).toEqual([]);
      expect((await busy.done).code).not.toBe(0);

      expect(await runOn(stranger, 'xdpyinfo')).toContain('123x123 pixels');
      expect(existsSync(`/tmp/.X11-unix/X${stranger.env.DISPLAY.slice(1)}`)).toBe(true);

      const found = await inner.exec('find', ['.', '-name', 'tool-calls.jsonl', '-print', '-quit']);
      const lines = inner.read(found.stdout.trim()).trimEnd().split('\n');
      expect(lines.map((line) => JSON.parse(line).tool)).toEqual(expect.arrayContaining(['launch_app', 'type_text']));
    },
  );
}

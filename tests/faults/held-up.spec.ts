import { expect, test } from 'deskwright';
import { Progress } from '#src/contract/progress';
import { launchFixture } from '../support/fixture-apps';
import { commandOf, descendantsOf } from './support';

/** As `execFileSync`, or a debugger's breakpoint, does. */
const holdUp = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test('a deadline does not run out while this process is held up, and does afterwards', async () => {
  const progress = new Progress(1500);
  const late = progress.race(new Promise(() => {}), () => progress.expired);
  holdUp(1600);
  expect(progress.expired).toBe(false);
  expect(await late).toBe(true);
});

for (const [desktopKind, server] of [
  ['x11', /^Xvfb/],
  ['wayland', /^sway/],
]) {
  test.describe(desktopKind, () => {
    test.use({ desktopKind });

    test('a test that holds up its worker in mid-call keeps its desktop', { tag: '@full' }, async ({ desktop }) => {
      const app = await launchFixture(desktop, 'gtk3');
      await expect(app.getByLabel('Name')).toBeVisible();
      const servers = descendantsOf(process.pid).filter((pid) => server.test(commandOf(pid)));
      const signal = (name) => servers.forEach((pid) => process.kill(pid, name));
      expect(servers).not.toEqual([]);
      const picture = desktop.screenshot();
      // The request is queued by now, and is sent only once the event loop turns.
      for (let turn = 0; turn < 200; turn++) await Promise.resolve();
      holdUp(11_000);
      // On a busy machine, the server takes a moment to get its turn.
      signal('SIGSTOP');
      setTimeout(signal, 100, 'SIGCONT');
      await picture;
      await app.getByRole('button', { name: 'Click target' }).click();
      await expect(app.journal).toHaveState({ activations: 1 });
    });
  });
}

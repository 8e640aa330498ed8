import { once } from 'node:events';
import { expect } from 'deskwright';
import { WebSocket } from 'ws';
import { withTk } from '../evidence/support';
import { inChromium } from '../support/browser';
import { test } from '../support/inner-run';
import { person, runOn } from '../support/person';
import { openLive } from './support';

test.use(inChromium);
test.setTimeout(60_000);

const paused = `${withTk}
test('waits', async ({ desktop }) => {
  const app = await launch(desktop);
  console.log('target', JSON.stringify(await app.getByRole('button', { name: 'Click target' }).boundingBox()));
  void expect(app.journal).toHaveState({ presses: 1 }, { timeout: 50_000 }).then(() => console.log('pressed'));
  await desktop.pause();
  await expect(app.journal).toHaveState({ presses: 1 });
});`;

for (const [desktopKind, details] of [
  ['x11', {}],
  ['wayland', { tag: '@full' }],
]) {
  test(
    `${desktopKind}: with no display, a paused test is shown in a browser, only to one who has the secret`,
    details,
    async ({ inner, page, request }) => {
      const running = inner.start(paused, {
        config: { use: { desktopKind } },
        args: ['--headed'],
        env: { DISPLAY: '' },
      });
      const toPage = await openLive(page, running);
      await expect(page.getByRole('status')).toHaveText('The test is paused.', { timeout: 20_000 });

      const guess = page.url().replace(/\w+\/$/, `${'0'.repeat(48)}/`);
      for (const url of [new URL('/', guess).href, guess]) expect((await request.get(url)).status()).toBe(404);
      for (const name of ['screen', 'control'])
        await expect(once(new WebSocket(guess.replace('http', 'ws') + name), 'open')).rejects.toThrow('404');

      const { x, y } = JSON.parse(/target (.*)/.exec(running.output())[1]);
      await page.mouse.click(...(await toPage({ x: x + 20, y: y + 10 })));
      await expect.poll(running.output).toContain('pressed\n');
      await page.getByRole('button', { name: 'Resume' }).click();
      expect(await running.done).toMatchObject({ code: 0 });
    },
  );
}

test.use({ desktopSize: { width: 1500, height: 1000 } });
test(
  'with a display, it is shown in a window there, and closing that resumes the test',
  { tag: '@full' },
  async ({ inner, desktop }) => {
    const { DISPLAY, XAUTHORITY } = desktop.env;
    const running = inner.start(paused, { args: ['--headed'], env: { DISPLAY, XAUTHORITY } });
    await expect.poll(running.output, { timeout: 30_000 }).toContain('Close the window');
    const window = (await runOn(desktop, 'xdotool', 'search', '--sync', '--onlyvisible', '--name', 'TigerVNC')).trim();
    await expect(runOn(desktop, 'xdotool', 'search', '--name', 'fixture')).rejects.toThrow();
    const { x, y } = JSON.parse(/target (.*)/.exec(running.output())[1]);
    await person(
      desktop,
      'windowactivate',
      '--sync',
      window,
      'mousemove',
      '--window',
      window,
      x + 20,
      y + 10,
      'click',
      1,
    );
    await expect.poll(running.output).toContain('pressed\n');
    await person(desktop, 'mousemove', '--window', window, 1270, -10, 'click', 1);
    expect(await running.done).toMatchObject({ code: 0 });
  },
);

test('a pause holds nothing up where nobody watches', async ({ desktop }) => {
  await expect(desktop.pause()).resolves.toBeUndefined();
});

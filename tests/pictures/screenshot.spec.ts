import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'deskwright';
import { launchFixture } from '../support/fixture-apps';
import { test } from '../support/inner-run';
import { decode, shareOf } from '../support/pictures';
import { board, encode, gemsOf, launchBoard } from './support';

/** Makes `png` the baseline of that name, in the test's own output. */
function keep(name, png) {
  test.info().project.snapshotDir = test.info().outputPath('baselines');
  const path = test.info().snapshotPath(name, { kind: 'screenshot' });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, png);
}

const attached = (name) => decode(readFileSync(test.info().attachments.findLast((each) => each.name === name).path));
const quickly = { timeout: 300 };

test('a picture is compared within its tolerances, and a failure attaches the slider', async ({ desktop }) => {
  const app = await launchBoard(desktop);
  const window = app.window();
  const picture = decode(await window.screenshot());
  keep('screen.png', await desktop.screenshot());
  await expect(desktop).toHaveScreenshot('screen.png');
  // Twenty white pixels in a row become light grey.
  keep('board.png', encode({ ...picture, data: Buffer.from(picture.data).fill(Buffer.of(180, 180, 180, 255), 0, 80) }));

  await expect(expect(window).toHaveScreenshot('board.png', { ...quickly, maxDiffPixels: 19 })).rejects.toThrow(
    /20 pixels \(ratio 0.01/,
  );
  expect(attached('board-actual.png').data.equals(picture.data)).toBe(true);
  expect(attached('board-expected.png').data[0]).toBe(180);
  expect(shareOf(attached('board-diff.png'), [255, 0, 0])).toBe(20 / (640 * 420));
  await expect(window).toHaveScreenshot('board.png', { maxDiffPixels: 20 });
  await expect(app).toHaveScreenshot({ name: 'board.png', maxDiffPixelRatio: 0.0001 });
  await expect(window).toHaveScreenshot(['board.png'], { threshold: 0.4 });
  await expect(window).not.toHaveScreenshot('board.png');
  await expect(expect(window).toHaveScreenshot('screen.png', quickly)).rejects.toThrow(
    /1280px by 800px, received 640px/,
  );
  await expect(expect(window).not.toHaveScreenshot('none.png')).rejects.toThrow(/doesn't exist/);
  await expect(expect(window).toHaveScreenshot({ maskColor: 'reddish' })).rejects.toThrow(/CSS colour/);
  keep('damaged.png', 'version https://git-lfs');
  await expect(expect(window).toHaveScreenshot('damaged.png')).rejects.toThrow(/damaged.*\.png is not a PNG/);
});

test('masks paint over all that they match', async ({ desktop }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const field = app.getByRole('textbox', { name: 'Name', exact: true });
  const { width, height } = await field.boundingBox();
  keep('lime.png', encode({ width, height, data: Buffer.alloc(width * height * 4, Buffer.of(0, 255, 0, 255)) }));
  await field.fill('anything');
  await expect(field).toHaveScreenshot('lime.png', { mask: [app.getByRole('textbox')], maskColor: 'lime' });
  await expect(expect(app).toHaveScreenshot('lime.png', { ...quickly, mask: [field] })).rejects.toThrow();
  const whole = attached('lime-1-actual.png');
  expect(shareOf(whole, [255, 0, 255])).toBe((width * height) / (whole.width * whole.height));
});

test('a picture that moves, or may be stale, passes neither way', async ({ desktop }) => {
  const app = await launchBoard(desktop);
  const window = app.window();
  keep('board.png', await window.screenshot());
  keep('other.png', (await gemsOf(app)).ruby);
  const neitherPasses = async (subject, why) => {
    await expect(expect(subject).toHaveScreenshot('board.png', quickly)).rejects.toThrow(why);
    await expect(expect(subject).not.toHaveScreenshot('other.png', quickly)).rejects.toThrow(why);
  };
  process.kill(app.pid, 'SIGSTOP');
  await neitherPasses(window, /app_not_responding/);
  process.kill(app.pid, 'SIGCONT');
  await window.minimize();
  await neitherPasses(window, /minimised/);
  await neitherPasses(await launchBoard(desktop, '--spin'), /did not stay still/);
});

test('a still picture is found to be still though two looks use up the time', { tag: '@full' }, async ({ desktop }) => {
  const app = await launchBoard(desktop);
  keep('other.png', (await gemsOf(app)).ruby);
  const { session } = desktop.context;
  const run = session.run.bind(session);
  session.run = (name, args) => delay(name === 'get_live_picture' ? 400 : 0).then(() => run(name, args));
  await expect(app.window()).not.toHaveScreenshot('other.png', { timeout: 800 });
});

const spec = `test('t', async ({ desktop }) => {
  const app = await desktop.launch('/usr/bin/python3', { args: [${JSON.stringify(board)}] });
  await expect(app.journal).toHaveState({ ready: true });
  for (const name of ['missing', 'stale', 'near']) await expect.soft(app.window()).toHaveScreenshot(name + '.png');
  await expect.soft(app.window()).toHaveScreenshot();
  await expect.soft(desktop).toHaveScreenshot();
});`;
const modes = {
  default: { errors: 4, files: ['fresh', 'stale', 'near'] },
  none: { errors: 4, files: [undefined, 'stale', 'near'] },
  missing: { errors: 1, files: ['fresh', 'stale', 'near'] },
  changed: { errors: 0, files: ['fresh', 'fresh', 'near'] },
  all: { errors: 0, files: ['fresh', 'fresh', 'fresh'] },
  ignored: { errors: 0, files: [undefined, 'stale', 'near'] },
};

for (const [mode, { errors, files }] of Object.entries(modes)) {
  test(`picture baselines in the mode ${mode}`, { tag: '@full' }, async ({ desktop, inner }) => {
    const fresh = decode(await (await launchBoard(desktop)).window().screenshot());
    const spoilt = (pixels) => ({
      ...fresh,
      data: Buffer.from(fresh.data).fill(Buffer.of(0, 0, 0, 255), 0, pixels * 4),
    });
    const pictures = { fresh, near: spoilt(5), stale: spoilt(50) };
    const fileOf = (name) => `inner.spec.ts-snapshots/${name}-linux.png`;
    inner.write({ [fileOf('stale')]: encode(pictures.stale), [fileOf('near')]: encode(pictures.near) });
    const read = (name) =>
      existsSync(inner.path(fileOf(name))) ? decode(readFileSync(inner.path(fileOf(name)))) : undefined;
    const kindOf = (name) => Object.keys(pictures).find((kind) => read(name)?.data.equals(pictures[kind].data));

    const updating = mode === 'ignored' ? { ignoreSnapshots: true } : { updateSnapshots: mode };
    const defaults = { timeout: 600, toHaveScreenshot: { maxDiffPixels: 5, scale: 'css' } };
    const { tests } = await inner.run(spec, { config: { ...updating, expect: defaults, use: { evidence: 'off' } } });
    expect(tests[0].errors, tests[0].error).toHaveLength(errors);
    expect(['missing', 'stale', 'near', 't-1'].map(kindOf)).toEqual([...files, files[0]]);
    expect(read('t-2')?.width).toBe(files[0] && 1280);
  });
}

test("Playwright's own snapshot matchers work on its pages", { tag: '@full' }, async ({ inner }) => {
  const web = `test('t', async ({ desktop, playwright }) => {
  const app = await desktop.launch('chromium', { args: ['--remote-debugging-port=0', 'about:blank'] });
  const page = (await playwright.chromium.connectOverCDP(/ws:\\S+/.exec(app.stderr())[0])).contexts()[0].pages()[0];
  await page.setContent('<h1>' + process.env.WORD + '</h1>');
  await expect.soft(page.locator('h1')).toHaveScreenshot('h.png', { caret: 'hide', timeout: 3000 });
  await expect(page.locator('body')).toMatchAriaSnapshot('', { timeout: 500 });
});`;
  const config = { updateSourceMethod: 'overwrite', use: { evidence: 'off' } };
  const first = await inner.run(web, { config, args: ['--update-snapshots'], env: { WORD: 'One' } });
  expect(first.code, first.output).toBe(0);
  expect(inner.read('inner.spec.ts')).toContain('- heading "One" [level=1]');
  const [second] = (await inner.run({}, { config, env: { WORD: 'Two' } })).tests;
  expect(second.errors).toHaveLength(2);
  const pictures = second.attachments.map(({ name }) => name).filter((name) => name.startsWith('h-'));
  expect(pictures).toEqual(['h-expected.png', 'h-actual.png', 'h-diff.png']);
});

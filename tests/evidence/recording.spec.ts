import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inflateSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { expect, test as base } from 'deskwright';
import * as fc from 'fast-check';
import { trajectory, turnRecord } from '#src/contract/evidence';
import { findProgram } from '#src/desktop/requirements';
import { Session } from '#src/driver/session';
import { digestsOf, filesIn } from '#src/evidence/records';
import { problemOfVideo } from '#src/evidence/run/decode';
import { Canvas } from '#src/evidence/studio/canvas';
import { PointerOverlay } from '#src/evidence/studio/pointer-overlay';
import { Stills } from '#src/evidence/studio/stills';
import { launchFixture, middleOf } from '../support/fixture-apps';
import { decode } from '../support/pictures';
import { colorAt, difference, lastFrameOf, readJson } from './support';

const test = base.extend({
  folder: ({}, use, info) => use(info.outputPath('recorded')),
  rig: ({ _deskwrightRig }, use) => use(_deskwrightRig),
});
test.use({ evidence: 'off' });

const pictureOf = (...path) => decode(readFileSync(join(...path)));
const encoderOf = (rig) => rig.host.launcher.launches.find(({ command }) => command === 'ffmpeg');

for (const compositor of [false, true]) {
  test.describe(() => {
    test.use({ compositor });

    test(`each action gets a turn whose pictures are the screen, ${compositor ? 'with' : 'without'} picom`, async ({
      desktop,
      driver,
      folder,
    }) => {
      const app = await launchFixture(desktop, 'gtk3');
      await driver.startRecording({ output_dir: folder });
      await app.getByLabel('Name').pressSequentially('WWWWWWWW');
      await expect(app.getByRole('button', { name: 'Disabled action' }).click({ timeout: 300 })).rejects.toThrow();
      await app.getByRole('button', { name: 'OK', exact: true }).click({ trial: true });
      await launchFixture(desktop, 'tk').then((other) => other.close());
      await app.getByLabel('Subscribe').click();
      await expect(app.journal).toHaveState({ checked: true });
      await expect.poll(() => existsSync(join(folder, 'turn-003/action.json'))).toBe(true);
      const screen = decode(await desktop.screenshot());
      expect(await driver.stopRecording()).toMatchObject({ turns: 3, video_path: join(folder, 'recording.mp4') });

      const { turns, started } = trajectory.parse(readJson(folder, 'trajectory.json'));
      expect(turns.map(({ turn, tool, code }) => [turn, tool, code])).toEqual([
        ['turn-001', 'type_text', undefined],
        ['turn-002', 'click', 'element_disabled'],
        ['turn-003', 'click', undefined],
      ]);
      const click = turnRecord.parse(readJson(folder, 'turn-003/action.json'));
      expect(click.aimed.element).toEqual({ role: 'checkbox', label: 'Subscribe' });
      expect(Math.abs(Date.parse(click.time) - Date.parse(started) - click.offset_ms)).toBeLessThan(2);
      expect(click.before.offset_ms).toBeLessThanOrEqual(click.pointer[0].offset_ms);
      expect(click.after.offset_ms).toBeGreaterThan(click.pointer.at(-1).offset_ms);
      const after = pictureOf(folder, 'turn-003/after.png');
      expect(after.data.equals(screen.data)).toBe(true);
      expect(difference(pictureOf(folder, 'turn-003/before.png'), after)).toBeGreaterThan(0);
    });
  });
}

test.describe(() => {
  test.use({ desktopSize: { width: 1281, height: 721 } });

  test('a short video of an odd screen shows the app and the click, and is final at once', async ({
    desktop,
    driver,
    folder,
    rig,
  }) => {
    const app = await launchFixture(desktop, 'tk');
    await driver.startRecording({ output_dir: folder });
    await app.window().mouse.click(...middleOf(app, 'canvas'));
    const { video_path } = await driver.stopRecording();
    expect(encoderOf(rig).exit).toEqual({ code: 0, signal: null });
    const digests = digestsOf(folder, filesIn(folder));
    expect(await problemOfVideo(video_path, readJson(folder, 'trajectory.json').video_ms)).toBeUndefined();

    const frame = lastFrameOf(video_path);
    expect(difference(pictureOf(folder, 'turn-001/after.png'), frame)).toBeLessThan(0.002);
    const [{ x, y }] = readJson(folder, 'turn-001/action.json').pointer;
    expect(colorAt(frame, x, y + 8)[1], "the pointer's black edge, on the white canvas").toBeLessThan(80);

    await app.window().mouse.click(...middleOf(app, 'click-target'));
    await expect(app.journal).toHaveState({ presses: 1 });
    expect(digestsOf(folder, filesIn(folder))).toEqual(digests);
  });
});

test('a press is ringed in red for a moment', () => {
  const overlay = new PointerOverlay();
  const drawn = () => {
    const colors = new Map();
    overlay.draw({ plot: (x, y, color) => colors.set(`${x},${y}`, color) });
    return colors;
  };
  overlay.advance(
    10,
    [false, true].map((pressed) => ({ x: 50, y: 50, pressed, offsetMs: 5 })),
  );
  expect(drawn().get('37,50')).toBe(0xff2020);
  expect(overlay.advance(1000, [])).toBe(true);
  expect([drawn().get('37,50'), drawn().get('50,50')]).toEqual([undefined, 0]);
});

test('under the sentinel, pictures show the covered window and say so', async ({
  desktop,
  driver,
  sentinel,
  folder,
}) => {
  const app = await launchFixture(desktop, 'tk');
  await driver.startRecording({ output_dir: folder, record_video: false });
  const [x, y] = middleOf(app, 'canvas');
  const bounds = await app.window().bounds();
  await sentinel.guard(async () => {
    await driver.drag({ pid: app.pid, from_x: x - 50, from_y: y, to_x: x + 50, to_y: y });
    await expect.poll(() => existsSync(join(folder, 'turn-001/action.json'))).toBe(true);
    await driver.stopRecording();
  });
  expect(readJson(folder, 'turn-001/action.json').after.under_sentinel).toBe(true);
  const [before, after] = ['before', 'after'].map((side) => pictureOf(folder, `turn-001/${side}.png`));
  expect(colorAt(after, 2, 2), 'the sentinel').toEqual([0x20, 0x30, 0x4a]);
  expect([before, after].map((picture) => colorAt(picture, bounds.x + x, bounds.y + y)[0])).toEqual([255, 0]);
  expect(readdirSync(folder)).not.toContain('recording.mp4');
});

test("holds only its owner's actions, hides a secret declared later, and ends with its session", async ({
  desktop,
  folder,
  rig,
}) => {
  const app = await launchFixture(desktop, 'tk');
  const owner = new Session(rig.session.driver);
  await owner.run('start_recording', { output_dir: folder });
  await app.window().mouse.click(...middleOf(app, 'text-field'));
  await owner.run('clipboard_write', { text: 'hunter22' });
  await owner.run('press_key', { pid: app.pid, key: 'F5' });
  await expect.poll(() => existsSync(join(folder, 'turn-001/action.json'))).toBe(true);
  desktop.secret('hunter22');
  expect((await rig.session.call('stop_recording')).structuredContent.message).toContain('not recording');
  await owner.end();
  expect(readJson(folder, 'trajectory.json').turns.map(({ tool }) => tool)).toEqual(['clipboard_write', 'press_key']);
  expect(readJson(folder, 'turn-001/action.json').arguments).toEqual({ text: '[redacted]' });
  expect(encoderOf(rig).exit.code).toBe(0);
});

test('refuses a second recording, a folder with files in it, and a file', async ({ driver, folder }) => {
  await driver.startRecording({ output_dir: folder, record_video: false });
  await expect(driver.startRecording({ output_dir: `${folder}2` })).rejects.toThrow('under way');
  expect(await driver.getConfig()).toMatchObject({ recording: true, transport: 'in-process' });
  await driver.stopRecording();
  await expect(driver.startRecording({ output_dir: folder })).rejects.toThrow('not empty');
  await expect(driver.startRecording({ output_dir: join(folder, 'trajectory.json') })).rejects.toMatchObject({
    code: 'recording_failed',
  });
});

for (const [signal, words, tag] of [
  ['SIGKILL', /ffmpeg, was ended by SIGKILL/, []],
  ['SIGSTOP', /ffmpeg, hung/, '@full'],
]) {
  test(
    `an encoder that gets ${signal} holds up no action, and is an error`,
    { tag },
    async ({ desktop, driver, folder, rig }) => {
      const app = await launchFixture(desktop, 'tk');
      await driver.startRecording({ output_dir: folder });
      process.kill(encoderOf(rig).pid, signal);
      await app.window().mouse.click(...middleOf(app, 'click-target'));
      await expect(app.journal).toHaveState({ presses: 1 });
      await expect(driver.stopRecording()).rejects.toMatchObject({
        code: 'recording_failed',
        message: expect.stringMatching(words),
      });
      expect(encoderOf(rig).exit).toBeDefined();
      expect(readJson(folder, 'trajectory.json')).toMatchObject({
        error: expect.stringMatching(words),
        turns: [{ tool: 'click' }],
      });
    },
  );
}

test('a grab that hangs delays the action by a bounded time, and its late picture is dropped', async ({
  desktop,
  driver,
  folder,
  rig,
}) => {
  const app = await launchFixture(desktop, 'tk');
  const { capture } = rig.host.backend;
  const follow = capture.follow.bind(capture);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  capture.follow = () => {
    const feed = follow();
    return { ...feed, take: (reserve) => held.then(() => feed.take(reserve)) };
  };
  await driver.startRecording({ output_dir: folder, record_video: false });
  await app.window().mouse.click(...middleOf(app, 'click-target'));
  await expect(app.journal).toHaveState({ presses: 1 });
  release();
  await driver.stopRecording();
  expect(readJson(folder, 'turn-001/action.json').before).toEqual({ missing: 'the screen was not read in time' });
  expect(readdirSync(join(folder, 'turn-001'))).toEqual(['action.json', 'after.png']);
});

test('health and permissions say what was really found', async ({ driver, rig }) => {
  expect(await driver.healthReport()).toMatchObject({ ok: true });
  rig.host.backend.capture.screen = () => Promise.reject(new Error('denied'));
  expect(await driver.checkPermissions()).toMatchObject({ accessibility: true, screen_capture: false });
  const { ok, checks } = await driver.healthReport();
  expect([ok, checks.filter(({ status }) => status === 'fail')]).toEqual([
    false,
    [{ name: 'screen_capture', status: 'fail', detail: 'denied' }],
  ]);
});

test('a picture made of kept bands is exactly the canvas, after any patches', async () => {
  const size = fc.record({ width: fc.integer({ min: 1, max: 70 }), height: fc.integer({ min: 1, max: 70 }) });
  const place = fc.integer({ min: -10, max: 70 });
  const patches = fc.array(fc.tuple(size, place, place, fc.uint8Array({ minLength: 1 })), { minLength: 1 });
  const property = fc.property(size, patches, (screen, painted) => {
    const canvas = new Canvas(screen);
    const stills = new Stills(canvas);
    for (const [{ width, height }, x, y, pattern] of painted) {
      canvas.paint({ x, y, width, height, pixels: Buffer.alloc(width * height * 4, pattern) });
      const png = stills.png();
      const expected = Buffer.from(canvas.pixels)
        .swap32()
        .map((_, at, all) => (at % 4 === 3 ? 255 : all[at + 1]));
      if (!decode(png).data.equals(expected)) return false;
      // Unlike the decoder, this checks the stream's checksum.
      const data = [];
      for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at))
        if (png.toString('latin1', at + 4, at + 8) === 'IDAT')
          data.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
      inflateSync(Buffer.concat(data));
    }
    return true;
  });
  await fc.assert(property, { seed: 4 });
});

test(
  'the video plays in a browser, for as long as was recorded',
  { tag: '@full' },
  async ({ desktop, driver, folder }) => {
    await driver.startRecording({ output_dir: folder });
    await launchFixture(desktop, 'gtk3');
    await driver.stopRecording();
    writeFileSync(join(folder, 'page.html'), '<video src="recording.mp4" muted autoplay></video>');
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    try {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(join(folder, 'page.html')).href);
      const video = page.locator('video');
      await expect(video).toHaveJSProperty('ended', true, { timeout: 15_000 });
      await expect(video).toHaveJSProperty('videoWidth', 1280);
      const seconds = await video.evaluate((element) => element.duration);
      expect(Math.abs(seconds * 1000 - readJson(folder, 'trajectory.json').video_ms)).toBeLessThan(150);
    } finally {
      await browser.close();
    }
  },
);

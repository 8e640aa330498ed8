'use strict';

const { createHash } = require('node:crypto');
const { setTimeout: delay } = require('node:timers/promises');
const pixelmatch = require('pixelmatch').default;
const { PNG } = require('pngjs');
const { Wait } = require('#src/locators/wait');
const { differenceOf } = require('#src/runner/snapshots/compare-pictures');
const { shoot } = require('#src/runner/snapshots/shoot');
const { faster } = require('../goals.js');
const { stage } = require('../stage.js');

/** The checks decode every tool's picture in our process. V8 sweeps up after a collection on other threads. */
function collectGarbage() {
  globalThis.gc();
  return delay(50);
}

const picture = {
  id: 'picture',
  title: 'Window to PNG (dogtail: the whole screen)',
  rounds: 30,
  goal: faster(2),
  async setUp(closing) {
    const { desktop, app, target, peersDoing } = await stage('buttons', closing);
    const { x, y, width, height } = target.bounds;
    const check = ({ png, wholeScreen }) => {
      let picture = PNG.sync.read(Buffer.from(png, 'base64'));
      if (wholeScreen) {
        const screen = picture;
        PNG.bitblt(screen, (picture = new PNG({ width, height })), x, y, width, height, 0, 0);
      }
      return { size: [picture.width, picture.height], pixels: createHash('sha1').update(picture.data).digest('hex') };
    };
    // Waiting for the last button also waits for the window to be drawn.
    await app.getByRole('button', { name: 'Button 100' }).waitFor();
    return {
      contenders: {
        Deskwright: async () => ({ png: await app.window().screenshot() }),
        ...peersDoing((ask) => ask('picture')),
      },
      before: collectGarbage,
      check,
      expected: check({ png: await desktop.screenshot(), wholeScreen: true }),
    };
  },
};

const compare = {
  id: 'picture-compare',
  title: "Compare a window with its baseline (peers: their picture, and Playwright's libraries)",
  rounds: 15,
  goal: faster(2),
  async setUp(closing) {
    const { app, rig, peer } = await stage('buttons', closing);
    await app.getByRole('button', { name: 'Button 100' }).waitFor();
    const baseline = PNG.sync.read(await app.window().screenshot());
    const look = () => shoot(rig.context, app.window(), { mask: [] }, new Wait(rig.context));
    const byPeer = (which) => async () => {
      const { png, ms } = await peer(which)('picture');
      const [bytes, started] = [Buffer.from(png, 'base64'), performance.now()];
      const { data, width, height } = PNG.sync.read(bytes);
      const same = pixelmatch(data, baseline.data, null, width, height) === 0;
      return { same, ms: ms + performance.now() - started };
    };
    return {
      contenders: {
        Deskwright: async () => ({ same: !differenceOf(baseline, await look(), {}) }),
        xa11y: byPeer('xa11y'),
        'cua-driver': byPeer('cua-driver'),
      },
      before: collectGarbage,
      check: ({ same }) => same,
      expected: true,
    };
  },
};

module.exports = [picture, compare];

'use strict';

const { createHash } = require('node:crypto');
const { PNG } = require('pngjs');
const { faster } = require('../goals.js');
const { stage } = require('../stage.js');

module.exports = {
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
      // The checks decode every tool's picture in our process. Their garbage is no part of our time.
      before: () => globalThis.gc(),
      check,
      expected: check({ png: await desktop.screenshot(), wholeScreen: true }),
    };
  },
};

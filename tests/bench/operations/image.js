'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { PNG } = require('pngjs');
const { atMostTimes } = require('../goals.js');
const { startRig, until } = require('../stage.js');

const [WIDTH, HEIGHT] = [1280, 800];
/** Where a template that is present stands: near the end of the search. */
const MARK = { x: 1150, y: 720 };

/** Each gives the grey of a pixel. The dots are closer together than a template is wide. */
const SCREENS = {
  flat: () => 255,
  checked: (x, y) => ((x + y) % 2) * 255,
  dotted: (x, y) => (x % 59 === 0 && y % 59 === 0 ? 0 : 255),
};

function pngOf(width, height, greyAt) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++)
    png.data.writeUInt32BE(greyAt(at % width, Math.floor(at / width)) * 0x01010100 + 255, at * 4);
  return PNG.sync.write(png);
}

/** `templateAt` draws what is looked for, which is on the screen once if `present`. */
function operation(id, title, screenAt, templateAt, present) {
  const inMark = (x, y) => present && x >= MARK.x && x < MARK.x + 64 && y >= MARK.y && y < MARK.y + 64;
  return {
    id: `image-${id}`,
    title: `getByImage on ${WIDTH}×${HEIGHT}, ${title}, against a screenshot`,
    rounds: 30,
    heavy: true,
    goal: atMostTimes(5),
    async setUp(closing) {
      const { desktop } = await startRig(closing);
      const screen = pngOf(WIDTH, HEIGHT, (x, y) =>
        inMark(x, y) ? templateAt(x - MARK.x, y - MARK.y) : screenAt(x, y),
      );
      const file = path.join(desktop.home, 'screen.png');
      fs.writeFileSync(file, screen);
      const app = await desktop.launch('/usr/bin/python3', {
        args: [path.join(__dirname, '../show-picture.py'), file],
      });
      const isScreen = (png) => PNG.sync.read(png).data.equals(PNG.sync.read(screen).data);
      await until('the picture', async () => isScreen(await desktop.screenshot()));
      const locator = app.getByImage(pngOf(64, 64, templateAt));
      return {
        contenders: {
          Deskwright: async () => ({ count: await locator.count() }),
          'Deskwright, a screenshot': async () => ({ png: await desktop.screenshot() }),
        },
        check: ({ count, png }) => (png ? isScreen(png) : count === Number(present)),
        expected: true,
      };
    },
  };
}

const withFlaw = (greyAt) => (x, y) => (x === 31 && y === 31 ? 255 - greyAt(x, y) : greyAt(x, y));

module.exports = [
  operation('found', 'one match', SCREENS.dotted, (x, y) => (x * y) % 256, true),
  operation('flat', 'flat, no match', SCREENS.flat, withFlaw(SCREENS.flat), false),
  operation('checked', 'a near match at every other pixel', SCREENS.checked, withFlaw(SCREENS.checked), false),
  operation('dotted', 'a blank template among dots', SCREENS.dotted, SCREENS.flat, false),
];

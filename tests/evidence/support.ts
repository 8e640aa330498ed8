import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../support/pictures';
import { checkout } from '../support/inner-run';

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
export const readLines = (...path) =>
  readFileSync(join(...path), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const directoryIn = (output) => /^Evidence: (\/.*)$/m.exec(output)?.[1];

/** An inner configuration with our reporter. */
export const reported = (config = {}) => ({ config: { reporter: [['list'], ['deskwright/reporter']], ...config } });

/** Source for an inner spec: `launch(desktop)` starts the Tk fixture, the quickest, and `press(app)` clicks in it. */
export const withTk = `
const { launchFixture } = require(${JSON.stringify(join(checkout, 'dist/src/runner/cells/fixture-apps'))});
const launch = (desktop) => launchFixture(desktop, 'tk');
async function press(app) {
  const { layout, presses = 0 } = app.journal.state();
  await app.window().mouse.click(layout['click-target'].x + 5 + 10 * presses, layout['click-target'].y + 5);
  await expect(app.journal).toHaveState({ presses: presses + 1 });
}
`;

/** The last frame of a video, as `decode` gives a picture. */
export function lastFrameOf(video) {
  const args = ['-loglevel', 'error', '-i', video, '-vsync', 'passthrough', '-vf', 'reverse', '-frames:v', '1'];
  return decode(execFileSync('ffmpeg', [...args, '-c:v', 'png', '-f', 'image2pipe', '-'], { maxBuffer: Infinity }));
}

export const colorAt = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4).subarray(0, 3)];

/** What part of the pixels of `a` are clearly another colour in `b`. */
export function difference(a, b) {
  let count = 0;
  for (let y = 0; y < a.height; y++) {
    for (let x = 0; x < a.width; x++)
      count += Number(Math.abs(a.data[(y * a.width + x) * 4 + 1] - b.data[(y * b.width + x) * 4 + 1]) > 40);
  }
  return count / (a.width * a.height);
}

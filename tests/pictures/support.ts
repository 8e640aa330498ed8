import { join } from 'node:path';
import { expect } from 'deskwright';
import { PNG } from 'pngjs';
import { decode } from '../support/pictures';

export const board = join(__dirname, 'board.py');

export async function launchBoard(desktop, ...options) {
  const app = await desktop.launch('/usr/bin/python3', { args: [board, ...options] });
  await expect(app.journal).toHaveState({ ready: true });
  return app;
}

/** A part of a PNG, as pngjs holds it. */
export function cut(png, { x, y, width, height }) {
  const part = new PNG({ width, height });
  PNG.bitblt(decode(png), part, x, y, width, height, 0, 0);
  return part;
}

export const encode = (picture, options = {}) => PNG.sync.write(picture, options);

/** Pictures of the board's gems, on white. */
export async function gemsOf(app) {
  const png = await app.window().screenshot();
  const gem = (x) => encode(cut(png, { x, y: 20, width: 31, height: 31 }));
  return { ruby: gem(20), emerald: gem(200), sapphire: gem(260) };
}

import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { findTemplate } from '#src/driver/sight/image-search';
import { templateOf } from '#src/driver/sight/template';

/** A grey frame, from `levelAt(x, y)`. */
function frameOf(width, height, levelAt) {
  const words = Int32Array.from(
    { length: width * height },
    (_, at) => levelAt(at % width, Math.floor(at / width)) * 0x010101,
  );
  return { width, height, pixels: Buffer.from(words.buffer) };
}

const adam7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Writes any kind of PNG, from `samplesAt(x, y)`. */
function pngOf(width, height, samplesAt, { type = 0, depth = 8, interlaced = false, chunks = {} } = {}) {
  const rows = [];
  for (const [left, top, across, down] of interlaced ? adam7 : [[0, 0, 1, 1]]) {
    for (let y = top; y < height && left < width; y += down) {
      let bits = '';
      for (let x = left; x < width; x += across)
        bits += samplesAt(x, y)
          .map((sample) => sample.toString(2).padStart(depth, '0'))
          .join('');
      rows.push(0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));
    }
  }
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const IHDR = [...word(width), ...word(height), depth, type, 0, 0, Number(interlaced)];
  const parts = Object.entries({ IHDR, ...chunks, IDAT: deflateSync(Buffer.from(rows)), IEND: [] }).flatMap(
    ([name, data]) => {
      const body = Buffer.from([...Buffer.from(name), ...data]);
      return [word(data.length), body, word(crc32(body))];
    },
  );
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...parts]);
}

const find = (frame, png) => findTemplate(frame, templateOf({ data: png.toString('base64') }));

test('every kind of PNG serves as a template', () => {
  const on = (x, y) => Number((x * x + 3 * y) % 5 < 2);
  const frame = frameOf(60, 40, (x, y) => (x >= 20 && x < 31 && y >= 10 && y < 19 ? 255 * on(x - 20, y - 10) : 128));
  const kinds = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
  const at = [{ x: 20, y: 10, width: 11, height: 9 }];
  for (const [type, depths] of Object.entries(kinds)) {
    for (const [depth, interlaced] of depths.flatMap((each) => [
      [each, false],
      [each, true],
    ])) {
      const full = 2 ** depth - 1;
      const samples = (bit, level = bit * full) =>
        ({ 0: [level], 2: [level, level, level], 3: [bit], 4: [level, full], 6: [level, level, level, full] })[type];
      const chunks = type === '3' ? { PLTE: [0, 0, 0, 255, 255, 255] } : {};
      const png = pngOf(11, 9, (x, y) => samples(on(x, y)), { type: Number(type), depth, interlaced, chunks });
      expect(find(frame, png), JSON.stringify({ type, depth, interlaced })).toEqual(at);
    }
  }
  const holed = (x, y) => [x === 4 ? 2 : on(x, y)];
  const PLTE = [0, 0, 0, 255, 255, 255, 255, 0, 0];
  expect(find(frame, pngOf(11, 9, holed, { type: 3, chunks: { PLTE } }))).toEqual([]);
  const masked = pngOf(11, 9, holed, { type: 3, chunks: { PLTE, tRNS: [255, 255, 0] } });
  expect(find(frame, Buffer.concat([masked, Buffer.from('\r\n')]))).toEqual(at);
});

test('a template that cannot serve is refused, with the reason', () => {
  const [frame, png] = [frameOf(400, 400, () => 0), pngOf(4, 4, (x) => [x])];
  expect(() => find(frame, png.subarray(0, 50))).toThrow(/cut short/);
  expect(() => find(frame, Buffer.from(png).fill(7, 42, 48))).toThrow(/damaged PNG/);
  expect(() => find(frame, Buffer.from(png).fill(1, 16, 24))).toThrow(/limit is 36 million pixels/);
  expect(() =>
    find(
      frame,
      pngOf(2, 2, () => [0, 0], { type: 4 }),
    ),
  ).toThrow(/no opaque pixel/);
  expect(() =>
    find(
      frame,
      pngOf(1, 1, () => [0]),
    ),
  ).toThrow(/too many places/);
});

test('a soft picture is found at its own place, and a faint one not on a blank', () => {
  const hill = (x, y) => Math.max(0, 200 - 8 * Math.round(Math.hypot(x - 40, y - 40)));
  const png = pngOf(30, 30, (x, y) => [hill(x + 25, y + 25)]);
  expect(find(frameOf(80, 80, hill), png)).toEqual([{ x: 25, y: 25, width: 30, height: 30 }]);
  expect(
    find(
      frameOf(80, 80, () => 245),
      pngOf(8, 8, (x) => [x < 4 ? 240 : 250]),
    ),
  ).toEqual([]);
});

test('the shortcuts of the search miss nothing that a plain one finds', async () => {
  const grid = (most, cell) =>
    fc
      .integer({ min: 1, max: most })
      .chain((width) =>
        fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1, maxLength: most }),
      );
  const [screens, templates] = [
    grid(24, fc.constantFrom(0, 0, 0, 0, 255)),
    grid(4, fc.constantFrom(0, 0, 0, 255, null)),
  ];
  const property = fc.property(screens, templates, (screen, rows) => {
    fc.pre(rows.flat().some((level) => level !== null));
    const [width, height, plain] = [rows[0].length, rows.length, []];
    for (let y = 0; y + height <= screen.length; y++) {
      for (let x = 0; x + width <= screen[0].length; x++) {
        const fits = rows.every((row, down) =>
          row.every((level, across) => level === null || level === screen[y + down][x + across]),
        );
        if (fits && plain.every((other) => Math.abs(other.x - x) >= width || y - other.y >= height))
          plain.push({ x, y, width, height });
      }
    }
    const png = pngOf(width, height, (x, y) => [rows[y][x] ?? 0, rows[y][x] === null ? 0 : 255], { type: 4 });
    return (
      JSON.stringify(
        find(
          frameOf(screen[0].length, screen.length, (x, y) => screen[y][x]),
          png,
        ),
      ) === JSON.stringify(plain)
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { PNG } from 'pngjs';
import { keysOfText, parseChord } from '#src/contract/keys';
import { decodeOwnPng, encodePng } from '#src/contract/png';
import { Refusal } from '#src/contract/refusal';
import { Secrets } from '#src/contract/secrets';
import { Apps } from '#src/driver/apps';
import { Observations } from '#src/driver/observations';
import { Journal } from '#src/oracles/journal';
import { violationsIn } from '#src/oracles/sentinel';

const seeded = { seed: 11, numRuns: 200 };

test('chords go through one key table', () => {
  const chords = {
    'Control+Shift+K': ['Control', 'Shift', 'k'],
    'ctrl+return': ['Control', 'Enter'],
    'ControlOrMeta++': ['Control', '+'],
    'Shift+KeyA': ['Shift', 'a'],
    KP_Enter: ['NumpadEnter'],
    '+': ['+'],
    A: ['A'],
    '😀': ['😀'],
  };
  for (const [chord, keys] of Object.entries(chords)) expect(parseChord([chord]), chord).toEqual(keys);
  for (const chord of ['Control+', 'ab', '']) expect(() => parseChord([chord]), chord).toThrow(/Unknown key/);
});

test('text is typed whole or refused whole', async () => {
  expect(keysOfText('a\r\n\tb')).toEqual(['a', 'Enter', 'Tab', 'b']);
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      try {
        const typed = keysOfText(text).map((key) => ({ Enter: '\n', Tab: '\t' })[key] ?? key);
        return typed.join('') === text.replace(/\r\n?/g, '\n');
      } catch (error) {
        return error instanceof Refusal;
      }
    }),
    seeded,
  );
});

test('a secret is gone from plain text, JSON and URLs', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 2 }), (tail) => {
      const secret = `QZ${tail}`;
      const secrets = new Secrets();
      secrets.add(secret);
      const text = `${secret} ${JSON.stringify(secret)} ?p=${encodeURIComponent(secret)}`;
      expect(secrets.redact(text)).toBe('[redacted] "[redacted]" ?p=[redacted]');
    }),
    seeded,
  );
});

async function expectRoundTrip(frame) {
  const expected = frame.pixels.map((_, at, pixels) => (at % 4 === 3 ? 255 : pixels[at - (at % 4) + 2 - (at % 4)]));
  const png = await encodePng(frame);
  expect([PNG.sync.read(png).data, decodeOwnPng(png).data].map((data) => data.equals(expected))).toEqual([true, true]);
}

test('a frame that is encoded in several pieces decodes to the same pixels', async () => {
  const [width, height] = [701, 599];
  const noise = createHash('shake128', { outputLength: width * height * 4 }).digest();
  // Rows that repeat lie across the joint of the first two pieces.
  await expectRoundTrip({ width, height, pixels: noise.fill(7, width * 4 * 100, width * 4 * 200) });
});

test('an encoded frame decodes to the same pixels', async () => {
  const frames = fc.record({
    width: fc.integer({ min: 1, max: 9 }),
    height: fc.integer({ min: 1, max: 9 }),
    bytes: fc.iterator(fc.constantFrom(0, 0, 1, 128, 255), { minLength: Infinity }),
  });
  await fc.assert(
    fc.property(frames, async ({ width, height, bytes }) => {
      const pixels = Buffer.from(Uint8Array.from(bytes.take(width * height * 4)).buffer);
      await expectRoundTrip({ width, height, pixels });
    }),
    seeded,
  );
});

test('a client keeps its 16 newest snapshots, however many queries it makes', () => {
  const observations = new Observations();
  const publish = (windowId) => `${observations.publish({ windowId, nodes: [{}], windowIds: [windowId] }).id}:0`;
  const tokens = Array.from({ length: 17 }, (_, index) => publish(index + 1));
  for (let queries = 0; queries < 100; queries++) publish(undefined);
  expect(() => observations.resolve(tokens[0])).toThrow(expect.objectContaining({ code: 'stale_token' }));
  expect(tokens.slice(1).map((token) => observations.resolve(token).windowId)).toEqual(
    Array.from({ length: 16 }, (_, index) => index + 2),
  );
});

test('a journal reads the same with a byte-order mark, CRLF and blank lines, and keeps what precedes a cut', ({}, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const file = info.outputPath('journal');
  const journal = new Journal(file);
  const bytes = Buffer.from('\ufeff{"a":1,"b":1}\r\n\r\n{"b":"é"}\r\n{"c":');
  for (const byte of bytes) {
    appendFileSync(file, Buffer.of(byte));
    journal.state();
  }
  expect(journal.events()).toEqual([{ a: 1, b: 1 }, { b: 'é' }]);
  expect(journal.problem()).toMatch(/last line, 4, is cut off/);
  appendFileSync(file, '3}');
  expect([journal.state(), journal.problem()]).toEqual([{ a: 1, b: 'é', c: 3 }, undefined]);
  appendFileSync(file, '\nnot json\n{"a":2}\n');
  expect(() => journal.state()).toThrow(/Line 5 of the journal is not a JSON object/);
});

test('a silence in the heartbeat is a violation, even if it beats again', () => {
  const beats = (...times) => times.map((time) => ({ event: 'heartbeat', time }));
  expect(violationsIn(beats(50, 900, 1000), 0, 990)).toEqual([]);
  expect(violationsIn(beats(50, 4000), 0, 3900)).toMatchObject([{ oracle: 'heartbeat' }]);
  expect(violationsIn([], 0, 0)).toMatchObject([{ oracle: 'heartbeat' }]);
});

test('a pid that another process has taken no longer means its app', () => {
  const launcher = { launches: [], keyOf: (pid) => `${pid}@100` };
  const apps = new Apps({ launcher });
  const app = apps.add({ pid: 7, exit: { code: 0 } });
  expect([apps.find(7), app.running]).toEqual([app, true]);
  launcher.keyOf = (pid) => `${pid}@200`;
  expect([apps.find(7), app.running]).toEqual([undefined, false]);
});

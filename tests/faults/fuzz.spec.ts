import { mkdirSync, writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { Splitter } from '#native/wayland/wire';
import { parseChord } from '#src/contract/keys';
import { Refusal } from '#src/contract/refusal';
import { Journal } from '#src/oracles/journal';
import { parseTemplate } from '#src/runner/snapshots/aria-template';
import { LineTransport } from '#src/server/line-transport';

const madeOf = (...pieces) =>
  fc
    .array(
      fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 8 }, fc.string({ unit: 'binary', maxLength: 2 })),
      { maxLength: 14 },
    )
    .map((parts) => parts.join(''));

/** Each input must be taken, or refused as `isTyped` says. Both must happen, or the inputs prove little. */
async function fuzz(inputs, parse, isTyped = (error) => error instanceof Refusal, numRuns = 3000) {
  const outcomes = new Set();
  const property = fc.property(inputs, (input) => {
    try {
      parse(input);
      outcomes.add('taken');
    } catch (error) {
      if (!isTyped(error)) throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, { seed: 5, numRuns });
  expect(outcomes.size).toBe(2);
}

test('key chords', async () => {
  const chords = madeOf('+', '+', 'Control', 'a', 'Key', 'F', '1', 'constructor', '__proto__', ' ', '\ud800');
  await fuzz(chords, (chord) => expect(parseChord([chord]).map((key) => typeof key)).not.toContain('function'));
});

test('ARIA snapshots', async () => {
  const pieces = [
    '- ',
    '- button',
    '\n- ',
    '\n  - ',
    ' "a"',
    ' /',
    '/',
    '(',
    ':',
    ': ',
    ' [',
    ']',
    'level=',
    'checked',
    '"',
    '\\',
    '&a ',
    '*a',
    '/children',
    '/url',
    'text',
    '{',
    '|',
    '!!',
    '~',
  ];
  await fuzz(
    madeOf(...pieces).map((rest) => `- ${rest}`),
    (text) => parseTemplate(text, 'the snapshot'),
    ({ message, cause }) => /^the snapshot is malformed at line \d/.test(message) && !(cause instanceof TypeError),
  );
});

const json = [
  '{"a":1}\n',
  '{"__proto__":{"polluted":1}}\n',
  '{',
  '}',
  '"a"',
  ':',
  '[',
  ']',
  'null',
  '\n',
  '\r\n',
  '\ufeff',
  '1',
];

test('journals', async ({}, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const file = info.outputPath('journal');
  const read = (text) => {
    writeFileSync(file, text);
    expect(new Journal(file).state().polluted).toBeUndefined();
  };
  await fuzz(madeOf(...json), read, ({ message }) => /^Line \d+ of the journal/.test(message), 500);
});

test('Wayland messages', async () => {
  const bytes = fc
    .uint8Array({ maxLength: 64, max: 12 })
    .map((array) => Buffer.from(array.map((byte, at) => (at % 4 === 3 ? 0 : byte))));
  await fuzz(
    bytes,
    (data) => new Splitter().take(data),
    ({ message }) => message.startsWith('A Wayland message claims'),
  );
});

test('MCP lines', async () => {
  const call = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
  const pieces = [call, call, '{"jsonrpc":"2.0"', ',"id":', ',"method":"a"', ',"params":', ',"result":{}', ...json];
  const read = ([text, cut]) => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const transport = new LineTransport(input, output);
    const heard = [];
    Object.assign(transport, { onmessage: (message) => heard.push(message) });
    void transport.start();
    const bytes = Buffer.from(`${text}\n${call.replace('1', '"last"')}`);
    for (const chunk of [bytes.subarray(0, cut), bytes.subarray(cut)]) input.emit('data', chunk);
    expect(heard.at(-1).id, 'it reads on').toBe('last');
    const answers = (output.read()?.toString().trimEnd().split('\n') ?? []).map((line) => JSON.parse(line).error.code);
    if (answers.length > 0) throw Object.assign(new Error('refused'), { answers });
  };
  const isTyped = ({ answers }) => answers?.every((code) => code === -32_700 || code === -32_600);
  await fuzz(fc.tuple(madeOf(...pieces), fc.nat(80)), read, isTyped, 1000);
});

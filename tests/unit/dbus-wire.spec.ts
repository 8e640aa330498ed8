import { marshall, unmarshall } from 'dbus-native/lib/message';
import { expect, test } from 'deskwright';
import * as fc from 'fast-check';
import { CallWriter } from '#native/atspi/call-writer';
import { ReplyReader } from '#native/atspi/reply-reader';

const seeded = { seed: 11, numRuns: 200 };
const name = fc.stringMatching(/^[A-Za-z]{1,12}$/);
const path = name.map((part) => `/a/${part}`);
const number = fc.integer({ min: -(2 ** 31), max: 2 ** 31 - 1 });
const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const text = fc.string({ unit: 'grapheme' }).filter((it) => !it.includes('\0'));
const reference = fc.tuple(text, path);
const few = (item) => fc.array(item, { maxLength: 4 });

test('a call that we encode ourselves reads back the same through the D-Bus library', async () => {
  const calls = fc.record({
    serial: fc.integer({ min: 1, max: 2 ** 31 }),
    bus: fc.constantFrom(':1.7', ':1.18'),
    path,
    member: fc.constantFrom('Get', 'GetRole'),
    given: fc.oneof(
      fc.constant(['', []]),
      fc.tuple(fc.constant('ii'), fc.tuple(number, number)),
      fc.tuple(fc.constant('ss'), fc.tuple(name, name)),
    ),
  });
  await fc.assert(
    fc.property(few(calls), (list) => {
      const written = [];
      const writer = new CallWriter({ write: (bytes) => written.push(bytes) });
      for (const { serial, bus, given, ...rest } of list) {
        const [signature, body] = given;
        expect(writer.write(serial, { ...rest, bus, face: 'org.a11y.Face', signature, body })).toBe(true);
        writer.flush();
        const message = { ...rest, serial, destination: bus, interface: 'org.a11y.Face' };
        expect(unmarshall(written.at(-1))).toMatchObject({ ...message, ...(signature && { signature, body }) });
      }
    }),
    seeded,
  );
});

/** Each gives a signature, a value to send, and what is to be read. */
const same = (signature, value) => value.map((it) => [signature, it, it]);
const boxed = (type, value) => value.map((it) => ['v', [type, it], it]);
const item = fc.tuple(reference, reference, reference, number, number, few(name), text, word, text, few(word));
const values = fc.oneof(
  same('u', word),
  same('s', text),
  same('b', fc.boolean()),
  same('au', few(word)),
  same('as', few(text)),
  same('a(so)', few(reference)),
  same('(iiii)', fc.tuple(number, number, number, number)),
  boxed('s', text),
  boxed('i', number),
  boxed('(so)', reference),
  few(item).map((items) => [
    'a((so)(so)(so)iiassusau)',
    items,
    items.map(([self, , parent, index, childCount, faces, label, role, description, states]) => ({
      path: self[1],
      parent: parent[1],
      index,
      childCount,
      faces,
      name: label,
      role,
      description,
      states,
    })),
  ]),
);
const encoded = ([signature, value], index) =>
  marshall({ type: 2, serial: 1, replySerial: index + 1, sender: ':1.2', signature, body: [value] });

function readAll(chunks) {
  const read = [];
  const reader = new ReplyReader({
    reply: (serial, value) => read.push([serial, value]),
    message: ({ replySerial, body }) => read.push([replySerial, body?.[0]]),
  });
  for (const chunk of chunks) reader.take(chunk);
  return read;
}

test('replies that the D-Bus library encodes are read back the same, however the stream is cut', async () => {
  await fc.assert(
    fc.property(few(values), fc.integer({ min: 1, max: 300 }), (replies, size) => {
      const stream = Buffer.concat(replies.map(encoded));
      const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, index) =>
        stream.subarray(index * size, (index + 1) * size),
      );
      expect(readAll(chunks)).toEqual(replies.map(([, , wanted], index) => [index + 1, wanted]));
    }),
    seeded,
  );
});

test('a reply whose list claims more than the message holds is refused', () => {
  const bytes = encoded(['au', [1, 2]], 0);
  bytes.writeUInt32LE(2 ** 31, bytes.length - 12);
  expect(() => readAll([Buffer.concat([bytes, bytes])])).toThrow(/ends before its values/);
});

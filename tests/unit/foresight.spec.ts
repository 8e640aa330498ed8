import { expect, test } from '@playwright/test';
import { Foresight } from '#native/atspi/foresight';
import { Progress } from '#src/contract/progress';

/** An app whose every answer is new, and what it has been asked. */
function app() {
  const sent = [];
  const foresight = new Foresight(async ({ member, path }) => sent.push(`${member} ${path}`));
  const read = (kind) => {
    const progress = new Progress(1000);
    foresight.begin(kind, progress);
    return (member, path, under = progress) =>
      foresight.ask({ progress: under, member, path, body: [], optional: true });
  };
  return { sent, read };
}

test("a reading starts with the last one's questions, and gets new answers", async () => {
  const { sent, read } = app();
  const first = read('tree');
  expect([await first('GetState', '/a'), await first('GetState', '/b')]).toEqual([1, 2]);
  const second = read('tree');
  expect(sent.slice(2)).toEqual(['GetState /a', 'GetState /b']);
  expect([await second('GetState', '/b'), await second('GetState', '/c')]).toEqual([4, 5]);
  read('tree');
  expect(sent.slice(5), 'what was not needed is dropped').toEqual(['GetState /b', 'GetState /c']);
});

test('a call outside the reading gets no answer that was asked ahead, and an action is never repeated', async () => {
  const { sent, read } = app();
  const first = read('tree');
  await Promise.all([first('GetState', '/a'), first('DoAction', '/a')]);
  const second = read('tree');
  expect(await second('GetState', '/a', new Progress(1000))).toBe(4);
  expect(sent).toEqual(['GetState /a', 'DoAction /a', 'GetState /a', 'GetState /a']);
});

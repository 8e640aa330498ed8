'use strict';

const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { Progress } = require('#src/contract/progress');
const { faster } = require('../goals.js');
const { stage, until } = require('../stage.js');

const type = (id, title, text, more) => ({
  id,
  title,
  rounds: 10,
  goal: faster(2),
  ...more,
  async setUp(closing) {
    const { rig, desktop, app, pid, peersDoing } = await stage('tk', closing);
    const { x, y } = app.journal.state().layout['text-field'];
    await app.window().mouse.click(x + 5, y + 5);
    const typed = () => app.journal.state().text ?? '';
    const withEffect = async (typing) => {
      await typing;
      await until('the last character', () => typed().length >= text.length, 3000);
    };
    const xdotool = () => promisify(execFile)('xdotool', ['type', '--delay', '0', text], { env: desktop.env });
    async function bareKeys() {
      const [keys, progress] = [[...text], new Progress(5000)];
      const gesture = await rig.host.backend.input.begin({ delivery: 'foreground', targets: [], covers: [] }, progress);
      await gesture.prepare(keys, progress);
      for (const key of keys) for (const down of [true, false]) gesture.key(key, down);
      await gesture.finish();
    }
    return {
      pid,
      bare: id === 'type-ascii' && (() => withEffect(bareKeys())),
      async before() {
        for (const key of ['Home', 'Control+k']) await app.keyboard.press(key);
        await until('an empty field', () => typed() === '');
      },
      contenders: {
        Deskwright: () => withEffect(app.keyboard.type(text)),
        ...peersDoing((ask) => withEffect(ask('type', text))),
        xdotool: () => withEffect(xdotool()),
      },
      check: typed,
      expected: text,
    };
  },
});

module.exports = [
  type('type-ascii', '200 ASCII characters as keys into Tk', 'The quick brown fox jumps over 13 dogs. '.repeat(5)),
  type(
    'type-foreign',
    '200 characters from outside the layout',
    'Съешь же ещё этих мягких булок, 你好世界 żół'.repeat(5),
    { rounds: 5, heavy: true },
  ),
];

'use strict';

const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { stage, until } = require('../stage.js');

const text = 'The quick brown fox jumps over 13 dogs. '.repeat(5);

module.exports = {
  id: 'type-tk',
  title: '200 characters as keys into Tk',
  rounds: 10,
  async setUp(closing) {
    const { desktop, app, peersDoing } = await stage('tk', closing);
    const { x, y } = app.journal.state().layout['text-field'];
    await app.window().mouse.click(x + 5, y + 5);
    const typed = () => app.journal.state().text ?? '';
    const withEffect = async (typing) => {
      await typing;
      await until('the last character', () => typed().length >= text.length);
    };
    const xdotool = () => promisify(execFile)('xdotool', ['type', '--delay', '0', text], { env: desktop.env });
    return {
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
};

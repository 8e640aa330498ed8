'use strict';

const { execFile } = require('node:child_process');
const { setTimeout: delay } = require('node:timers/promises');
const { promisify } = require('node:util');
const { expect } = require('deskwright');
const { atMostTimes } = require('../goals.js');
const { stage, until } = require('../stage.js');

module.exports = {
  id: 'wake',
  title: "From an app's change to a waiting assertion's passing",
  rounds: 15,
  heavy: true,
  goal: atMostTimes(2),
  async setUp(closing) {
    const { app, desktop } = await stage('gtk3', closing);
    const field = app.getByRole('textbox', { name: 'Name' });
    await field.click();
    let text = '';
    async function afterChange() {
      text += 'a';
      const passing = expect(field)
        .toHaveValue(text)
        .then(() => performance.now());
      // The assertion is to be well into its wait, and at no fixed point of its polling.
      await delay(400 + 13 * text.length);
      const typing = promisify(execFile)('xdotool', ['key', 'a'], { env: desktop.env });
      await until('the key', () => app.journal.state().text === text);
      const changed = performance.now();
      await typing;
      return { ms: (await passing) - changed };
    }
    return {
      contenders: { Deskwright: afterChange, 'Deskwright, one query': () => expect(field).toHaveValue(text) },
      check: () => app.journal.state().text === text,
      expected: true,
    };
  },
};

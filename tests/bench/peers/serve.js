'use strict';

const fs = require('node:fs');
const { createInterface } = require('node:readline');

/** The app's `pid`, and its window's `window_id` and `bounds`. */
const target = JSON.parse(process.argv[2]);

/** An action may give a function, which makes its result after the clock has stopped. */
async function serve(actions) {
  const answers = fs.createWriteStream('', { fd: 3 });
  for await (const line of createInterface(process.stdin)) {
    const { action, argument } = JSON.parse(line);
    const started = performance.now();
    try {
      const result = await actions[action](argument);
      answers.write(`${JSON.stringify({ ms: performance.now() - started, ...result?.() })}\n`);
    } catch (error) {
      answers.write(`${JSON.stringify({ error: error.message })}\n`);
    }
  }
  process.exit();
}

module.exports = { serve, target };

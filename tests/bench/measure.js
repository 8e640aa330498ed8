'use strict';

const { isDeepStrictEqual } = require('node:util');
const { Undo } = require('#src/contract/undo');

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * An operation is `{ id, title, rounds, target, setUp(closing) }`; `target` is the least ratio that we aim at.
 * With `mostOverhead`, our first contender is to take at most that many times as long as our second.
 * With `mostExtraMs`, each of our others is to take at most that much longer than our first.
 * `setUp` gives `{ contenders, expected, before, check }`:
 * - `contenders` maps names to functions that do the work once; ours start with "Deskwright". One that works in
 *   another process gives `{ ms }`, its own time, with whatever else it has to tell.
 * - `before()` runs ahead of each sample, and `check(outcome)` after it, both off the clock.
 * - `check` must give `expected`. A contender that fails once gets no figure.
 */
async function measure({ id, title, rounds, target, mostOverhead, mostExtraMs, setUp }, { quick }) {
  const closing = new Undo();
  try {
    const bench = await setUp(closing);
    const contenders = Object.keys(bench.contenders).map((name) => ({
      name,
      ours: name.startsWith('Deskwright'),
      samples: [],
    }));
    // Round 0 warms up. Each round starts with another contender, so that none always follows the same one.
    for (let round = 0; round <= (quick ? Math.ceil(rounds / 5) : rounds); round++) {
      const first = round % contenders.length;
      for (const contender of [...contenders.slice(first), ...contenders.slice(0, first)]) {
        if (contender.error) continue;
        await bench.before?.();
        try {
          const ms = await sample(bench, contender.name);
          if (round > 0) contender.samples.push(ms);
        } catch (error) {
          contender.error = error.message;
        }
      }
    }
    for (const contender of contenders) if (!contender.error) contender.median = median(contender.samples);
    const overhead = mostOverhead && contenders[0].median / contenders[1].median;
    const extraMs = mostExtraMs && Math.max(...contenders.slice(1).map((each) => each.median)) - contenders[0].median;
    return { id, title, target, contenders, ratio: ratioOf(contenders), mostOverhead, overhead, mostExtraMs, extraMs };
  } finally {
    await closing.run();
  }
}

async function sample({ contenders, check, expected }, name) {
  const started = performance.now();
  const outcome = await contenders[name]();
  const ms = outcome?.ms ?? performance.now() - started;
  const result = await check(outcome);
  if (!isDeepStrictEqual(result, expected))
    throw new Error(`gave ${JSON.stringify(result)}, not ${JSON.stringify(expected)}`);
  return ms;
}

/** How many times as fast as the fastest peer our first contender is. */
function ratioOf(contenders) {
  const own = contenders.find(({ ours }) => ours).median;
  const peers = contenders.flatMap(({ ours, median: ms }) => (ours ? [] : (ms ?? [])));
  return own && peers.length > 0 ? Math.min(...peers) / own : undefined;
}

module.exports = { measure };

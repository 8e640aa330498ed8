'use strict';

const fs = require('node:fs');
const { isDeepStrictEqual } = require('node:util');
const { Undo } = require('#src/contract/undo');

/** By nearest rank. */
function percentile(values, part) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * part) - 1];
}

/** How long a process's main thread has had the processor. */
const busyMs = (pid) => (pid ? parseInt(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6 : 0);

/**
 * An operation is `{ id, title, rounds, heavy, goal, setUp(closing) }`. `--quick` leaves out one that is `heavy`.
 * One that is a `grid` names its contenders "Deskwright, ROW, WAY", and is a column of the table of verbs.
 * `goal` is one of those in goals.js. `setUp` gives `{ contenders, expected, before, check, pid }`:
 * - `contenders` maps names to functions that do the work once; ours start with "Deskwright". One that works in
 *   another process gives `{ ms }`, its own time, with whatever else it has to tell.
 * - `before(name)` runs ahead of each sample, and `check(outcome, name)` after it, both off the clock.
 * - `check` must give `expected`. A contender that fails once gets no figure.
 * - `pid` is the app's, whose own time is then taken too. A contender that starts its own app gives `{ appMs }`.
 * - `bare` does our protocol calls and nothing else. Its time is the floor; without it, the app's own is.
 */
async function measure({ id, title, grid, rounds, goal, setUp }, { quick }) {
  const closing = new Undo();
  try {
    const bench = await setUp(closing);
    if (bench.bare) bench.contenders.bare = bench.bare;
    const contenders = Object.keys(bench.contenders).map((name) => ({
      name,
      ours: name.startsWith('Deskwright'),
      samples: [],
    }));
    // Each round starts with another contender, so that none always follows the same one.
    for (let round = 0; round <= (quick ? Math.ceil(rounds / 5) : rounds); round++) {
      const first = grid ? 0 : round % contenders.length;
      for (const contender of [...contenders.slice(first), ...contenders.slice(0, first)]) {
        if (contender.error) continue;
        await bench.before?.(contender.name);
        await sample(bench, contender.name).then(
          (taken) => contender.samples.push(taken),
          (error) => (contender.error = error.message),
        );
      }
    }
    const summed = contenders.map(sumUp);
    if (bench.bare) summed[0].floor = summed.pop().median;
    return { id, title, grid, contenders: summed, ratio: ratioOf(summed), goal: goal?.(summed, ratioOf(summed)) };
  } finally {
    await closing.run();
  }
}

async function sample({ contenders, check, expected, pid }, name) {
  const [busy, started] = [busyMs(pid), performance.now()];
  const outcome = await contenders[name]();
  const [ms, appMs] = [outcome?.ms ?? performance.now() - started, outcome?.appMs ?? busyMs(pid) - busy];
  const result = name === 'bare' ? expected : await check(outcome, name);
  if (!isDeepStrictEqual(result, expected))
    throw new Error(`gave ${JSON.stringify(result)}, not ${JSON.stringify(expected)}`);
  return { ms, appMs };
}

/** The first sample is the cold one, and counts in no other figure. */
function sumUp({ samples: [cold, ...warm], ...contender }) {
  if (contender.error) return contender;
  const [samples, app] = [warm.map(({ ms }) => ms), warm.map(({ appMs }) => appMs)];
  const floor = percentile(app, 0.5) || undefined;
  return {
    ...contender,
    cold: cold.ms,
    median: percentile(samples, 0.5),
    p95: percentile(samples, 0.95),
    floor,
    samples,
  };
}

/** How many times as fast as the fastest peer our first contender is. */
function ratioOf(contenders) {
  const own = contenders.find(({ ours }) => ours).median;
  const peers = contenders.flatMap(({ ours, median: ms }) => (ours ? [] : (ms ?? [])));
  return own && peers.length > 0 ? Math.min(...peers) / own : undefined;
}

module.exports = { busyMs, measure };

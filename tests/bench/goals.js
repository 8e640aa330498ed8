// What an operation aims at. A goal takes the contenders and our ratio to the fastest peer, and gives `{ text, met }`.
'use strict';

const { milliseconds, times } = require('./report.js');

const nearFloor = 1.2;

/** That many times as fast as the fastest peer; or, where the app's own time rules that out, close to that time. */
const faster = (target) => (contenders, ratio) => {
  const { median, floor } = contenders[0];
  if (ratio >= target || !floor || floor <= (median * ratio) / target)
    return { text: `${target}×`, met: ratio >= target };
  return {
    text: `${target}× is below the floor; ${times(median / floor)} the floor`,
    met: median / floor <= nearFloor,
  };
};

/** Our first contender takes at most that many times as long as the second. */
const atMostTimes =
  (most) =>
  ([first, second]) => {
    const overhead = first.median / second.median;
    return { text: `${times(overhead)} as long, at most ${most}×`, met: overhead <= most };
  };

/** Each other contender takes at most that much longer than the first. */
const atMostMore =
  (most) =>
  ([first, ...others]) => {
    const extra = Math.max(...others.map(({ median }) => median)) - first.median;
    return { text: `${milliseconds(extra)} ms more, at most ${most} ms`, met: extra <= most };
  };

const atMostMs =
  (most) =>
  ([{ median }]) => ({ text: `at most ${milliseconds(most)} ms`, met: median <= most });

module.exports = { faster, atMostTimes, atMostMore, atMostMs };

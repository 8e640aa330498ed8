'use strict';

const fs = require('node:fs');
const { atMostTimes, faster } = require('../goals.js');
const { journey, scratch, wholeTest } = require('../journey.js');
const { stage } = require('../stage.js');

function check({ clicks, folder, recorded }) {
  const names = fs.readdirSync(folder);
  const turns = names.filter((name) => name.startsWith('turn-')).length;
  const whole = turns === clicks && names.includes('recording.mp4');
  return { clicks, recordedAsAsked: recorded ? whole : turns === 0 };
}

const checked = (clicks) => ({ check, expected: { clicks, recordedAsAsked: true } });

/** `timing` gives what the benchmark is to see of an outcome: without `ms`, it times the whole contender. */
const onAndOff = (id, title, mostOverhead, timing) => ({
  id,
  title,
  rounds: 5,
  heavy: true,
  goal: atMostTimes(mostOverhead),
  setUp(closing) {
    const newFolder = scratch(closing);
    const contender = (evidence) => async () => timing(await wholeTest(evidence, 50, newFolder()));
    return { contenders: { 'Deskwright, on': contender('on'), 'Deskwright, off': contender('off') }, ...checked(50) };
  },
});

module.exports = [
  onAndOff(
    'evidence-actions',
    'The actions of a 50-click journey, with evidence on and off',
    1.3,
    (outcome) => outcome,
  ),
  onAndOff('evidence-test', 'That journey as a whole test, from its desktop to its last file', 2, (outcome) => ({
    ...outcome,
    ms: undefined,
  })),
  {
    id: 'evidence-journey',
    title: 'The actions of a 50-click journey with evidence on, against peers with none',
    rounds: 3,
    heavy: true,
    goal: faster(2),
    async setUp(closing) {
      const newFolder = scratch(closing);
      const { app, peer } = await stage('buttons', closing);
      const byPeer = (which) => async () => ({
        ...(await journey(app, 50, (name) => peer(which)('click', name))),
        folder: newFolder(),
      });
      return {
        contenders: {
          Deskwright: () => wholeTest('on', 50, newFolder()),
          xa11y: byPeer('xa11y'),
          dogtail: byPeer('dogtail'),
        },
        ...checked(50),
      };
    },
  },
  {
    id: 'evidence-peer',
    // Fifty take the peer minutes.
    title: 'Ten clicks of a 50-click journey, with turns and video being recorded',
    rounds: 3,
    heavy: true,
    goal: faster(5),
    async setUp(closing) {
      const newFolder = scratch(closing);
      const { app, peer } = await stage('buttons', closing);
      const ask = peer('cua-driver');
      const contenders = {
        Deskwright: () => wholeTest('on', 10, newFolder()),
        async 'cua-driver'() {
          const folder = newFolder();
          await ask('record', folder);
          const outcome = await journey(app, 10, (name) => ask('click', name));
          await ask('record');
          return { ...outcome, folder, recorded: true };
        },
      };
      return { contenders, ...checked(10) };
    },
  },
];

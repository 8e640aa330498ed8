'use strict';

const { faster } = require('../goals.js');
const { stage, until } = require('../stage.js');

const click = (appName, title, rounds, target, name, reset) => ({
  id: `click-${appName}`,
  title,
  rounds,
  heavy: appName === 'table',
  goal: faster(target),
  async setUp(closing) {
    const { app, pid, peersDoing } = await stage(appName, closing);
    const clicks = () => app.journal.state().clicks ?? 0;
    let earlier;
    const withEffect = async (clicking) => {
      await clicking;
      await until('the click', () => clicks() > earlier);
    };
    return {
      pid,
      async before() {
        await reset?.(app);
        earlier = clicks();
      },
      contenders: {
        Deskwright: () => withEffect(app.getByRole('button', { name, exact: true }).click()),
        ...peersDoing((ask) => withEffect(ask('click', name))),
      },
      check: () => ({ clicked: app.journal.state().clicked, times: clicks() - earlier }),
      expected: { clicked: name, times: 1 },
    };
  },
});

/** So that every sample finds the button out of view, and a real click has to scroll to it. */
async function scrollToTop(app) {
  await app.keyboard.press('Control+Home');
  const { height } = await app.window().bounds();
  await until('the top of the page', async () => (await app.getByTestId('button-1').boundingBox()).y > 10 * height);
}

module.exports = [
  click('buttons', 'Find, click, see the effect: GTK 3, the 50th of 100 buttons', 30, 2, 'Button 50'),
  click('table', 'Find, click, see the effect: a button below the 1,000-row table', 3, 30, 'Button 1', scrollToTop),
];

// Each verb and matcher on each toolkit: through a locator, the typed driver with a token in hand, and a locator over MCP.
'use strict';

const { stage, until } = require('../stage.js');
const { inForm, inLargePage, inEditor } = require('../verbs.js');

// Tk has no accessibility actions.
const { invoke: _, ...inTk } = inForm;

const operation = (name, title, table) => ({
  id: `verbs-${name}`,
  title,
  grid: true,
  rounds: 3,
  heavy: true,
  async setUp(closing) {
    const [own, remote] = await Promise.all([stage(name, closing), stage(name, closing, { driver: 'mcp' })]);
    const ways = Object.entries(table).flatMap(
      ([verb, [control, effect, byLocator, tool, argumentsOf = () => ({}), prepare]]) => {
        const located = ({ app, desktop }, wanted) => byLocator(control(app), wanted, app, desktop);
        const direct = ({ desktop }, wanted, element_token) =>
          desktop.driver[tool]({ element_token, ...argumentsOf(wanted) });
        return [['locator', own, located], ...(tool ? [['driver', own, direct]] : []), ['MCP', remote, located]].map(
          ([way, staged, act]) => [`Deskwright, ${verb}, ${way}`, { staged, act, control, effect, prepare }],
        );
      },
    );
    let [now, wanted, token] = [];
    const holds = () => Object.entries(wanted).every(([key, value]) => now.staged.app.journal.state()[key] === value);
    const timed = () => now.act(now.staged, wanted, token).then(() => until('the effect', holds, 3000));
    return {
      async before(contender) {
        now = new Map(ways).get(contender);
        const { app, rig } = now.staged;
        await now.prepare?.(app);
        const { search } = now.control(app);
        token = (await search.needed(search.startWait(), [])).element_token;
        wanted = now.effect(app.journal.state());
        // A click waits until it cannot be taken for part of the last one's series. That wait is not the verb's time.
        if (/dblclick|setChecked|setValue|mouse\.(click|down)/.test(contender))
          await rig.context.progress().pause(1040 - (performance.now() - (now.staged.pressed ?? -Infinity)));
      },
      contenders: Object.fromEntries(ways.map(([contender]) => [contender, timed])),
      check(_, contender) {
        if (/click|setChecked|setValue|mouse\.down/.test(contender)) now.staged.pressed = performance.now();
        return holds();
      },
      expected: true,
    };
  },
});

module.exports = [
  ...Object.entries({ gtk3: 'GTK 3', gtk4: 'GTK 4', qt: 'Qt', electron: 'Electron', tk: 'Tk' }).map(([name, title]) =>
    operation(name, title, name === 'tk' ? inTk : inForm),
  ),
  operation('table', '7,000 nodes', inLargePage),
  operation('geany', 'Geany', inEditor),
  operation('mousepad', 'Mousepad', inEditor),
  operation('featherpad', 'FeatherPad', inEditor),
];

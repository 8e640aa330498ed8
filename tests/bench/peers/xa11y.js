'use strict';

const { App, inputSim, screenshot } = require('@crowecawcaw/xa11y');
const { serve, target } = require('./serve.js');

let found;
const app = () => (found ??= App.byPid(target.pid));
const namesIn = (node) => [node.name ?? '', ...node.children.flatMap(namesIn)];
const input = inputSim();

void serve({
  async tree() {
    const tree = await (await app()).tree();
    return () => ({ names: namesIn(tree) });
  },
  async click(name) {
    // With first(), the search stops at the match.
    await (await app()).locator(`button[name="${name}"]`).first().press();
  },
  async type(text) {
    await input.typeText(text);
  },
  async picture() {
    const png = (await screenshot({ region: target.bounds })).toPng();
    return () => ({ png: png.toString('base64') });
  },
});

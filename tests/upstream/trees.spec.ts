import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'deskwright';
import { isAlive, identify } from '#native/linux/procfs';
import { eventsOf } from '../support/fixture-apps';
import { mainWindow, regression, treeOf } from './regression';

const ax = { targeting: 'ax' };
const labelsOf = ({ elements }) => elements.map(({ label }) => label);

regression(
  [5070],
  { ...ax, action: 'no accessibility bus', fault: 'a missing bus reads as an empty tree', symptom: /names the bus/ },
  async ({ driver, app, desktop }) => {
    const { accessibilityAddress } = desktop.context.session.driver.host;
    const question = ['org.freedesktop.DBus.GetConnectionUnixProcessID', 'string:org.freedesktop.DBus'];
    const answer = execFileSync('dbus-send', [
      `--bus=${accessibilityAddress}`,
      '--print-reply=literal',
      '--dest=org.freedesktop.DBus',
      '/',
      ...question,
    ]);
    const bus = identify(Number(/uint32 (\d+)/.exec(answer.toString())[1]));
    process.kill(bus.pid, 'SIGKILL');
    await expect.poll(() => isAlive(bus), { intervals: [10] }).toBe(false);

    // Until the end of the bus has been noticed, the app's own socket still gives a true tree.
    async function readUntilNoTree() {
      const reading = await driver.call('get_window_state', { ...mainWindow(app), include_screenshot: false });
      return reading.structuredContent.elements?.length > 1 ? readUntilNoTree() : reading;
    }
    const { structuredContent } = await Promise.race([
      readUntilNoTree(),
      delay(10_000, { structuredContent: { message: 'No answer' } }, { ref: false }),
    ]);
    expect(`${structuredContent.message ?? structuredContent.degraded}`, 'the answer names the bus').toMatch(
      /accessibility bus|AT-SPI|a11y/i,
    );
  },
);

regression(
  [5074],
  { ...ax, app: 'electron', action: 'first walk', fault: 'the page is not waited for', symptom: /is whole/ },
  async ({ driver, app }) => {
    const first = await treeOf(driver, app);
    expect(labelsOf(first), 'the first walk is whole').toEqual(expect.arrayContaining(['Click target', 'Open child']));
    expect(first.truncated).toBe(false);
  },
);

regression(
  [4375],
  { ...ax, action: 'walk over budget', fault: 'a cut tree is not marked', symptom: /is marked/ },
  async ({ driver, app }) => {
    const [whole, part] = [await treeOf(driver, app), await treeOf(driver, app, { max_elements: 12 })];
    expect(part.truncated, 'the part is marked').toBe(true);
    expect(part.elements.length).toBeGreaterThan(0);
    expect(part.elements.length).toBeLessThanOrEqual(12);
    expect(labelsOf(whole)).toEqual(expect.arrayContaining(labelsOf(part)));
  },
);

regression(
  [4292],
  { ...ax, action: 'label, text and value', fault: 'text stands in for the label', symptom: /"label": "Name"/ },
  async ({ driver, app }) => {
    await app.getByLabel('Name').fill('Ada');
    await app.getByLabel('Password').fill('hunter2 hunter2');
    await app.getByLabel('Volume').setValue(37);
    const tree = await treeOf(driver, app);
    const shown = tree.elements.map(({ label, text, value }) => ({ label, content: value ?? text }));
    expect(shown).toEqual(
      expect.arrayContaining([
        { label: 'Name', content: 'Ada' },
        { label: 'Volume', content: 37 },
      ]),
    );
    expect(JSON.stringify(tree)).not.toMatch(/hunter2|[●•*]{15}/);
  },
);

regression(
  [4283],
  {
    ...ax,
    action: 'idle client',
    expected: 'delivered',
    fault: 'tokens outlive their session',
    symptom: /the old token/,
  },
  async ({ driver, target, journal, app }) => {
    const old = await target('ok-button');
    await driver.startSession({ idle_timeout_ms: 50 });
    // Idleness is the passing of time.
    await delay(500);
    expect((await driver.call('click', old)).structuredContent, 'the old token').toMatchObject({
      code: 'stale_token',
      sent: false,
    });
    await driver.click(await target('click-target'));
    await expect(journal).toHaveState({ activations: 1 });
    expect(eventsOf(app, 'ok')).toEqual([]);
  },
);

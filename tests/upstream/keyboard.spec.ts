import { expect } from 'deskwright';
import { drain, eventsOf } from '../support/fixture-apps';
import { regression, windowOf } from './regression';

/** More than there are spare keycodes, so that some are lent while the app is paused. */
const foreign = String.fromCodePoint(...Array.from({ length: 40 }, (_, index) => 0x4e00 + index * 7));
const delivered = { expected: 'delivered' };

regression(
  [3761],
  { ...delivered, action: 'last character', fault: 'the last key stays in a buffer', symptom: /"text": "abcde"/ },
  async ({ driver, target, journal }) => {
    await driver.typeText({ ...(await target('text-field')), text: 'abcdef' });
    await expect(journal).toHaveState({ text: 'abcdef' });
  },
);

regression(
  [3761],
  { ...delivered, action: 'held key', fault: 'a press goes out only with its release', symptom: /while it is held/ },
  async ({ driver, target, journal, app }) => {
    let released = false;
    const pressed = driver
      .pressKey({ ...windowOf(await target('canvas')), key: 'F5', hold_ms: 600 })
      .finally(() => (released = true));
    await Promise.race([pressed, expect(journal).toHaveState({ last_key: 'F5' })]);
    const early = !released;
    await pressed;
    await expect(journal).toHaveState({ released_key: 'F5' });
    const heldMs = eventsOf(app, 'key_up').at(-1).key_time - eventsOf(app, 'key_down')[0].key_time;
    // The app notes when it handled each event, which a busy machine delays.
    expect(early && heldMs > 100, 'the key is down while it is held').toBe(true);
  },
);

regression(
  [3658],
  { ...delivered, action: 'every enter submits', fault: "the keypad's Enter is not known", symptom: /"submits": 2/ },
  async ({ driver, target, journal }) => {
    const field = await target('text-field');
    await driver.click(field);
    for (const key of ['Enter', 'Return', 'NumpadEnter']) await driver.pressKey({ ...windowOf(field), key });
    await expect(journal).toHaveState({ submits: 3 });
  },
);

const impatient = 'the keymap is restored without waiting';

regression(
  [5139],
  {
    ...delivered,
    args: ['--pause-on-key=3000'],
    action: 'foreign text in a paused app',
    fault: impatient,
    symptom: /Received: .*"text": "a /,
  },
  async ({ driver, target, journal }) => {
    await driver.typeText({ ...(await target('text-field')), text: `a ${foreign}` });
    await expect(journal).toHaveState({ text: `a ${foreign}` });
  },
);

regression(
  [5158],
  {
    args: ['--pause-on-key=7000'],
    action: 'foreign text in a longer pause',
    fault: impatient,
    symptom: /does not pass for delivered/,
  },
  async ({ driver, target, journal, app }) => {
    const field = await target('text-field');
    const { isError, structuredContent } = await driver.call('type_text', { ...field, text: `a ${foreign}.` });
    await expect(journal).toHaveState({ released_key: expect.anything() }, { timeout: 15_000 });
    await drain(app);
    const doubts = isError && structuredContent.sent !== false && structuredContent.effect === 'unverifiable';
    expect(doubts || journal.state().text === `a ${foreign}.`, 'lost text does not pass for delivered').toBe(true);
    expect(eventsOf(app, 'key_down').filter(({ last_key }) => last_key === 'a')).toHaveLength(1);
  },
);

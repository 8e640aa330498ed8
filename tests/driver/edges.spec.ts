// Promises of the driver that no ordinary journey comes near.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'deskwright';
import { testOptions } from '#src/runner/options';
import { Rig } from '#src/runner/rig';
import { newMark, processesWith } from '../faults/support';
import { test, tokenOf } from '../support/direct';
import { drain, eventsOf, launchFixture, middleOf } from '../support/fixture-apps';
import { showPage } from '../support/page';
import { runOn } from '../support/person';

test('a rebuilt element is taken for the observed one only if it has no rival', async ({ desktop, driver }) => {
  const ok = `<button style="position:fixed;top:80px" onclick="document.title='Pressed ' + ++presses">OK</button>`;
  const app = await showPage(
    desktop,
    `<script>let presses = 0, copies = 0; const ok = ${JSON.stringify(ok)}</script>
    <button onclick="box.innerHTML = ok.repeat(++copies); this.nextSibling.data = 'Round ' + copies">Rebuild</button>-
    <div id="box">${ok}</div>`,
  );
  async function clickAfterRound(round) {
    const element_token = await tokenOf(driver, app, 'button', 'OK');
    await app.getByRole('button', { name: 'Rebuild' }).click();
    await app.getByText(`Round ${round}`).waitFor();
    return driver.click({ element_token });
  }
  await clickAfterRound(1);
  await expect(app).toHaveTitle('Pressed 1');
  await expect(clickAfterRound(2)).rejects.toMatchObject({ code: 'element_changed', sent: false });
});

test('text for the field at a point goes to no dialog that the click opened', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  const typeAt = (id, text) => {
    const [x, y] = middleOf(app, id);
    return driver.typeText({ window_id: app.window().id, x, y, text });
  };
  await typeAt('text-field', 'here');
  await expect(app.journal).toHaveState({ text: 'here' });
  await expect(typeAt('modal-button', ' \n')).rejects.toThrow(/Modal dialog/);
  await expect(app.getByRole('button', { name: 'Confirm' })).toBeVisible();
  expect(app.journal.state().modal).toBe('open');
});

test('a repeated picture says whether its window is covered or only unchanged', async ({ desktop, driver }) => {
  const { pid } = await desktop.launch('xlogo');
  const freshness = async () =>
    (await driver.getWindowState({ pid, include_accessibility_tree: false })).screenshot.freshness;
  expect(await freshness()).toBe('changed');
  await expect.poll(freshness).toBe('unchanged');
  await (await desktop.launch('xlogo')).window().maximize();
  expect(await freshness()).toBe('covered');
});

test('a drag with a modifier that the modifier map lacks sends nothing', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'gtk3');
  await runOn(desktop, 'xmodmap', '-e', 'clear control');
  const [x, y] = middleOf(app, 'canvas');
  const drag = { pid: app.pid, from_x: x, from_y: y, to_x: x + 30, to_y: y, modifier: ['Control'] };
  await expect(driver.drag(drag)).rejects.toMatchObject({ code: 'unsupported', sent: false });
  await drain(app);
  expect(eventsOf(app, 'canvas_down')).toEqual([]);
});

test('two options of one name are a refusal, and a pasted value leaves the clipboard as it was', async ({
  desktop,
}) => {
  const app = await showPage(
    desktop,
    `<select aria-label="Fruit" onchange="document.title='Changed'"><option>Fig<option>Pear<option>Pear</select>
    <textarea aria-label="Notes" oninput="document.title=JSON.stringify(value)"></textarea>`,
  );
  await expect(app.getByLabel('Fruit').selectOption('Pear')).rejects.toMatchObject({
    code: 'ambiguous_option',
    sent: false,
  });
  await expect(app).toHaveTitle('Page');
  await desktop.clipboard.write('mine');
  await app.getByLabel('Notes').fill('a\tb');
  await expect(app).toHaveTitle(String.raw`"a\tb"`);
  expect(await desktop.clipboard.read()).toBe('mine');
});

test('calls for one app run in the order in which they were made', async ({ desktop, driver }) => {
  const app = await launchFixture(desktop, 'qt');
  await app.getByLabel('Name').focus();
  await Promise.all([
    driver.typeText({ pid: app.pid, text: 'slow ', delay_ms: 30 }),
    driver.typeText({ pid: app.pid, text: 'quick ' }),
    driver.pressKey({ pid: app.pid, key: 'x' }),
  ]);
  await expect(app.journal).toHaveState({ text: 'slow quick x' });
});

test('the transcript has the names of environment variables, and not their values', async ({ desktop }, info) => {
  await desktop.launch('xlogo', { env: { API_KEY: 'hunter2' } });
  const transcript = () => readFileSync(info.outputPath('tool-calls.jsonl'), 'utf8');
  await expect.poll(transcript).toContain('API_KEY');
  expect(transcript()).not.toContain('hunter2');
});

test('a service that the session bus started ends with the desktop', async () => {
  const [rig, mark] = [await Rig.start(testOptions.parse({})), newMark()];
  try {
    const services = `${rig.desktop.env.XDG_DATA_HOME}/dbus-1/services`;
    mkdirSync(services, { recursive: true });
    const exec = `/usr/bin/setsid /bin/sh -c "sleep 600; :" ${mark}`;
    writeFileSync(`${services}/test.Stays.service`, `[D-BUS Service]\nName=test.Stays\nExec=${exec}\n`);
    await runOn(rig.desktop, 'dbus-send', '--dest=test.Stays', '--type=method_call', '/', 'test.Stays.Start');
    await expect.poll(() => processesWith(mark)).not.toEqual([]);
  } finally {
    await rig.stop();
  }
  expect(processesWith(mark)).toEqual([]);
});

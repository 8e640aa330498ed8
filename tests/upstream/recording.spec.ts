import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'deskwright';
import { descendantsOf } from '#native/linux/procfs';
import { digestsOf, filesIn } from '#src/evidence/records';
import { problemOfVideo } from '#src/evidence/run/decode';
import { regression } from './regression';

const folderOf = (desktop) => join(desktop.home, 'recording');
const turnsIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('turn-'));

/** What comes late has no event, so time is given for it to come. */
async function expectFinal(folder) {
  const digests = () => digestsOf(folder, filesIn(folder));
  const atFirst = digests();
  await delay(600);
  expect(digests(), 'the files are final').toEqual(atFirst);
}

regression(
  [3632],
  { action: "recording of another's action", fault: 'a recording hears every session', symptom: /only its owner/ },
  async ({ driver, target, journal, desktop }) => {
    const output_dir = folderOf(desktop);
    for (const session of ['owner', 'other']) await driver.startSession({ session });
    await driver.startRecording({ session: 'owner', output_dir, record_video: false });
    await driver.click({ ...(await target('ok-button')), session: 'other' });
    await driver.click({ ...(await target('click-target')), session: 'owner' });
    await expect(journal).toHaveState({ ok_clicks: 1, activations: 1 });
    await driver.stopRecording({ session: 'owner' });
    expect(turnsIn(output_dir), "it holds only its owner's action").toHaveLength(1);
  },
);

regression(
  [4215],
  { action: 'late capture', expected: 'delivered', fault: 'a capture lands after the stop', symptom: /are final/ },
  async ({ driver, target, desktop }) => {
    const output_dir = folderOf(desktop);
    await driver.startRecording({ output_dir, record_video: false });
    await driver.click(await target('click-target'));
    await driver.stopRecording();
    await expectFinal(output_dir);
    expect(turnsIn(output_dir)).toHaveLength(1);
  },
);

regression(
  [3714],
  { action: 'death of the encoder', fault: "the encoder's exit is not looked at", symptom: /is an error/ },
  async ({ driver, desktop }) => {
    const output_dir = folderOf(desktop);
    await driver.startRecording({ output_dir, record_video: true });
    const writesThere = ({ pid }) =>
      existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(output_dir);
    process.kill(descendantsOf(process.pid).find(writesThere).pid, 'SIGKILL');
    expect((await driver.call('stop_recording')).isError, 'its death is an error').toBe(true);
  },
);

regression(
  [4238],
  { action: 'short video', fault: 'the encoder is not waited for', symptom: /decodes at once|are final/ },
  async ({ driver, desktop }) => {
    const output_dir = folderOf(desktop);
    await driver.startRecording({ output_dir, record_video: true });
    await delay(120);
    await driver.stopRecording();
    const [problem] = await Promise.all([problemOfVideo(join(output_dir, 'recording.mp4')), expectFinal(output_dir)]);
    expect(problem, 'the video decodes at once').toBeUndefined();
  },
);

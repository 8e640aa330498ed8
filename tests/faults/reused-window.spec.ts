import { expect } from 'deskwright';
import { test } from '../support/direct';
import { launchGtk } from '../support/scripted-apps';
import { commandOf } from './support';

const renamedOnSignal = `import signal
content = Gtk.Label(); GLib.unix_signal_add(0, signal.SIGUSR1, lambda: window.set_title("Renamed"))`;

test('a window is followed though it has the id of one that the window manager listed after its end', async ({
  desktop,
  driver,
  rig,
}) => {
  const ids = async () => (await driver.listWindows({})).windows.map(({ window_id }) => window_id);
  const first = await launchGtk(desktop, 3, renamedOnSignal);
  const earlier = await ids();
  const manager = rig.host.processes.find(({ pid }) => commandOf(pid).startsWith('openbox')).pid;
  process.kill(manager, 'SIGSTOP');
  try {
    process.kill(first.pid);
    await expect.poll(() => rig.host.backend.windows.list()).toEqual([]);
  } finally {
    process.kill(manager, 'SIGCONT');
  }

  const second = await launchGtk(desktop, 3, renamedOnSignal);
  expect(await ids()).toEqual(earlier);
  await expect(second.getByRole('window')).toBeVisible();
  process.kill(second.pid, 'SIGUSR1');
  await expect(second).toHaveTitle('Renamed');
});

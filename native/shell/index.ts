import { createClient } from 'dbus-native';
import type { Changes } from '../../src/contract/changes';
import { Progress } from '../../src/contract/progress';
import { messageOf, Refusal } from '../../src/contract/refusal';
import type { NotificationBackend, TrayBackend } from '../../src/contract/shell';
import type { Undo } from '../../src/contract/undo';
import { NotificationServer } from './notifications';
import { TrayHost } from './tray';

const answerMs = 20_000;

export interface Shell {
  tray: TrayBackend;
  notifications: NotificationBackend;
}

/** Offers a tray and notifications on a session bus. Apps look for both only once, so they must be there first. */
export async function serveShell(busAddress: string, changes: Changes, closing: Undo): Promise<Shell> {
  const bus = createClient({ busAddress });
  // A lost bus fails every call, and the desktop reports its death.
  bus.connection.on('error', () => {});
  closing.add(() => void bus.connection.stream.destroy());
  const [tray, notifications] = [new TrayHost(bus, changes), new NotificationServer(bus, changes)];
  const unavailable = (cause: unknown): never => {
    throw new Refusal(
      'desktop_unavailable',
      `The session bus is of no use: ${messageOf(cause)}. Run "npx deskwright doctor".`,
    );
  };
  const serving = Promise.all([tray.serve(), notifications.serve()]).catch(unavailable);
  await new Progress(answerMs).race(serving, () => unavailable('it does not answer'));
  return { tray, notifications };
}

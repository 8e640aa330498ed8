// What `tree` and `codegen` have in common.
import { Undo } from '../contract/undo';
import { startDesktop } from '../desktop';
import type { App } from '../driver/apps';
import { Driver } from '../driver/driver';
import { Session } from '../driver/session';
import { desktopOfFlags, type DesktopFlags, whenSignalled } from './flags';

export interface Launched {
  driver: Driver;
  app: App;
  closing: Undo;
  signalled: Promise<void>;
}

/** Runs `body` with an app on a desktop of its own, and ends both. */
export async function withLaunched(
  [name, ...args]: string[],
  flags: DesktopFlags,
  body: (launched: Launched) => Promise<void>,
): Promise<void> {
  const [signalled, closing] = [whenSignalled(), new Undo()];
  await closing.unlessFails(async () => {
    const host = await startDesktop(desktopOfFlags(flags));
    closing.add(() => host.stop());
    const session = new Session(new Driver(host));
    closing.add(() => session.end());
    const launch = await Promise.race([
      session.run('launch_app', { name: name!, additional_arguments: args }),
      signalled,
    ]);
    if (launch)
      await body({ driver: session.driver, app: session.driver.apps.require(launch.pid), closing, signalled });
  });
  await closing.run();
}

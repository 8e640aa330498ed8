import { AtspiBackend } from '../../native/atspi';
import { SessionBuses } from '../../native/atspi/session';
import { serveShell, type Shell } from '../../native/shell';
import { allOrFirstFailure } from '../contract/undo';
import type { Parts } from './kind';

export interface Buses {
  accessibility: AtspiBackend;
  address: string;
  /** The tray and notifications are served only on a bus that this process has started. */
  shell?: Shell;
}

/** Starts a session bus, and through it the accessibility bus. Once `display` has started, `env` names it to their services. */
export async function startBuses(parts: Parts, display: Promise<void>): Promise<Buses> {
  const { services, env, changes, closing } = parts;
  const address = env.DBUS_SESSION_BUS_ADDRESS!;
  const args = ['--session', '--nofork', '--nosyslog', `--address=${address}`, '--print-address=3'];
  await services.startAndListen('dbus-daemon', args, env, 'the session bus (dbus-daemon)');
  const [buses, shell] = await allOrFirstFailure(joinBuses(parts, display), serveShell(address, changes, closing));
  const [bus, registry] = await buses.accessibility.servicePids();
  services.adopt(bus, 'the accessibility bus');
  services.adopt(registry, 'the accessibility registry');
  return { ...buses, shell };
}

/** Connects to the session bus that `env` names, and to its accessibility bus. */
export async function joinBuses({ env, changes, closing, owns }: Parts, display?: Promise<void>): Promise<Buses> {
  const buses = new SessionBuses(env.DBUS_SESSION_BUS_ADDRESS!);
  closing.add(() => buses.close());
  const bus = await buses.openAccessibilityBus();
  await display?.then(() => buses.setActivationEnvironment(env));
  const accessibility = new AtspiBackend(bus, changes, owns);
  closing.add(() => accessibility.close());
  await accessibility.listen();
  return { accessibility, address: bus.address };
}

// The X11 desktop of whoever runs the tests. Nothing is started for it, and nothing of it is changed for good.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { connectX11 } from '../../native/x11';
import { XConnection } from '../../native/x11/connection';
import { X11Observer } from '../../native/x11/observer';
import { desktopOptions, type DesktopSettings } from '../contract/desktop';
import { messageOf, Refusal } from '../contract/refusal';
import type { Kind } from './kind';
import { ownWindowsOnly } from './own-windows';
import { libraryRequirements } from './requirements';
import { takeTurn } from './turns';

const supported =
  'The desktopKind native needs an X11 session on Linux. x11 and wayland start a private desktop anywhere on Linux.';

const unavailable = (why: string): Refusal => new Refusal('desktop_unavailable', `${why} ${supported}`);

function assertUsable(settings: DesktopSettings): void {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_SESSION_TYPE, DBUS_SESSION_BUS_ADDRESS } = process.env;
  if (WAYLAND_DISPLAY || XDG_SESSION_TYPE === 'wayland')
    throw unavailable('This is a Wayland session, where no program may drive the windows of another.');
  if (!DISPLAY) throw unavailable('There is no display: DISPLAY is not set.');
  if (!DBUS_SESSION_BUS_ADDRESS) throw unavailable('There is no session bus: DBUS_SESSION_BUS_ADDRESS is not set.');
  if (settings.keyboardLayout !== desktopOptions.parse({}).keyboardLayout)
    throw new Refusal('invalid_arguments', 'keyboardLayout would change a native desktop. Leave it out, or use x11.');
}

export const nativeDesktop: Kind = {
  shared: true,
  requirements: () => libraryRequirements,

  async check(settings) {
    assertUsable(settings);
    const display = process.env.DISPLAY!;
    const x = await XConnection.open({ display }).catch((error: unknown) => {
      const cause = messageOf(error).replace(/ See desktop\.log.*/, '');
      throw unavailable(`${cause} Check that it runs, and that the X authority (XAUTHORITY) lets this user in.`);
    });
    x.close();
  },

  async start({ env, closing }) {
    const { DISPLAY, XAUTHORITY = join(homedir(), '.Xauthority'), DBUS_SESSION_BUS_ADDRESS } = process.env;
    Object.assign(env, { XDG_SESSION_TYPE: 'x11', DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS });
    closing.add(await takeTurn(DISPLAY!));
  },

  async connect({ env, changes, closing, owns }) {
    const address = { display: env.DISPLAY! };
    const { backend, complete } = await connectX11({ address, guestWith: owns }, changes, closing);
    if (!(await backend.windows.manager())) throw unavailable('The display has no window manager that follows EWMH.');
    return { backend: ownWindowsOnly(backend, owns), complete, observe: () => X11Observer.open(address, owns) };
  },
};

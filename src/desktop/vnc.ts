// A desktop's picture and input over RFB. No server listens on a port: each is reached only through this process.
import type { Duplex } from 'node:stream';
import type { DesktopHost } from '../contract/desktop';
import { Progress } from '../contract/progress';
import { Refusal } from '../contract/refusal';
import { launchLinked, newSocketPath, tryToConnect } from './linked';
import { type Requirement, watching } from './requirements';

export interface VncServer {
  program: Requirement;
  /** One client's connection. The server ends with it. */
  open(host: DesktopHost): Promise<Duplex>;
}

const startMs = 10_000;

export const x11vnc: VncServer = {
  program: watching.x11,
  async open({ launcher, folder, env }) {
    // It keeps the clipboard to the desktop, and the keys' repeat as it is.
    const args = [
      '-inetd',
      '-quiet',
      '-nopw',
      '-norc',
      '-nosel',
      '-repeat',
      '-noxrecord',
      '-nowf',
      '-wait',
      '10',
      '-defer',
      '10',
      '-display',
      env.DISPLAY!,
    ];
    const { launch, stream } = await launchLinked(launcher, folder, { command: 'x11vnc', args, env: {}, cwd: '/' });
    return stream.once('close', () => void launch.end());
  },
};

export const wayvnc: VncServer = {
  program: watching.wayland,
  async open({ launcher, folder, backend }) {
    const socket = newSocketPath(folder);
    const launch = await launcher.launch({
      command: 'wayvnc',
      args: ['--unix-socket', socket],
      env: {},
      cwd: '/',
      oracle: true,
    });
    const stream = await backend.changes.poll(new Progress(startMs), async () => !launch.exit && tryToConnect(socket));
    if (!stream) throw new Refusal('desktop_unavailable', 'wayvnc did not start.');
    return stream.once('close', () => void launch.end());
  },
};

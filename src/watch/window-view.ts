import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import type { DesktopHost } from '../contract/desktop';
import { Progress } from '../contract/progress';
import { Undo } from '../contract/undo';
import { newSocketPath } from '../desktop/linked';
import { watching } from '../desktop/requirements';
import { ProcessScope } from '../process/scope';

const graceMs = 500;

export function canOpenWindow(): boolean {
  return Boolean(process.env.DISPLAY) && watching.window.present();
}

export interface WindowView {
  /** Resolves once the window has gone, with whether it had shown the desktop. */
  closed: Promise<boolean>;
  close(): Promise<void>;
}

/** Shows a desktop in a window on the caller's own display. No clipboard passes between the two. */
export async function openWindow(host: DesktopHost, takesInput: boolean): Promise<WindowView> {
  const closing = new Undo();
  const socket = newSocketPath(host.folder);
  let connected = false;
  const bridge = createServer((viewer) => {
    connected = true;
    viewer.on('error', () => {});
    host.vnc!.open().then(
      (server) => pipeline(viewer, server, viewer, () => {}),
      () => viewer.destroy(),
    );
  });
  await once(bridge.listen(socket), 'listening');
  closing.add(() => bridge.close());
  const scope = new ProcessScope([]);
  closing.add(() => scope.end(graceMs));
  const off = [
    'AcceptClipboard',
    'SendClipboard',
    'SendPrimary',
    'SetPrimary',
    'RemoteResize',
    'AlertOnFatalError',
    'ReconnectOnError',
  ];
  const log = join(host.folder, 'viewer.log');
  const pid = await closing.unlessFails(() =>
    scope.start({
      command: watching.window.name,
      args: [...off.map((name) => `-${name}=0`), `-ViewOnly=${Number(!takesInput)}`, socket],
      // It would save its settings in the caller's own HOME.
      env: {
        XAUTHORITY: join(process.env.HOME ?? '', '.Xauthority'),
        ...(process.env as Record<string, string>),
        HOME: host.folder,
      },
      cwd: '/',
      stdout: log,
      stderr: log,
    }),
  );
  const closed = scope.changes.until(new Progress(Infinity), () => scope.exitOf(pid)).then(() => connected);
  return { closed, close: () => closing.run() };
}

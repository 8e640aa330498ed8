// A private Xvfb with openbox.
import { existsSync } from 'node:fs';
import { connectX11 } from '../../native/x11';
import { unknownLayout } from '../../native/x11/keymap';
import { X11Observer } from '../../native/x11/observer';
import { spyOn } from '../../native/x11/spy';
import { Refusal } from '../contract/refusal';
import { allOrFirstFailure } from '../contract/undo';
import { addressIn, writeAuthority } from './authority';
import { reserveDisplayNumber, socketOfDisplay } from './display-number';
import { ownEnvironment } from './environment';
import type { Display, Kind, Parts } from './kind';
import { openboxConfiguration } from './openbox';
import { compositorProgram, desktopRequirements } from './requirements';
import { x11vnc } from './vnc';

export const x11Desktop: Kind = {
  vnc: x11vnc,
  requirements: ({ compositor }) => [...desktopRequirements, ...(compositor ? [compositorProgram] : [])],

  async start(parts) {
    const { settings, services, folders, env, closing } = parts;
    const number = await reserveDisplayNumber(closing);
    // A server that is killed leaves its socket.
    services.scope.guard(socketOfDisplay(number));
    env.XDG_SESSION_TYPE = 'x11';
    env.XAUTHORITY = writeAuthority(folders);
    const { width, height } = settings.desktopSize;
    const screen = ['-screen', '0', `${width}x${height}x24`, '-dpi', String(96 * settings.desktopScale)];
    // With -displayfd the server says when it is ready, and makes no lock file.
    const server = ['-displayfd', '3', '-auth', env.XAUTHORITY, '-nolisten', 'tcp', '-noreset', '-s', '0'];
    const listening = services.startAndListen('Xvfb', [`:${number}`, ...server, ...screen], env);
    await allOrFirstFailure(
      listening.then(() => (env.DISPLAY = `:${number}`)),
      startOpenbox(number, parts),
    );
    const layout = settings.keyboardLayout;
    if (layout !== 'us' && !(await services.run('setxkbmap', ['-layout', layout], env))) throw unknownLayout(layout);
  },

  async connect({ settings, services, folders, env, changes, closing }): Promise<Display> {
    const address = addressIn(env);
    const copyLayoutTo = async (device: number): Promise<void> => {
      if (await services.run('setxkbmap', ['-device', String(device)], env)) return;
      throw new Refusal('background_unavailable', 'The second keyboard did not take the layout. See desktop.log.');
    };
    const x11 = await connectX11({ address, copyLayoutTo }, changes, closing);
    const { windows } = x11.backend;
    await services.ready('openbox', async () => (await windows.managerAnswers()) || undefined);
    if (settings.compositor && !(await windows.compositor())) {
      const args = ['--config', '/dev/null', '--backend', 'xrender', '--no-vsync'];
      await services.start('picom', args, ownEnvironment(env, folders));
      await services.ready('picom', () => windows.compositor());
    }
    return { ...x11, spy: (listener) => spyOn(address, listener), observe: () => X11Observer.open(address) };
  },
};

/** The server listens long before it is ready, and keeps early clients waiting, so openbox can load meanwhile. */
async function startOpenbox(number: number, { services, folders, env }: Parts): Promise<void> {
  // A server that cannot write to the sockets' folder makes no file there.
  await services.poll('Xvfb', () => existsSync(socketOfDisplay(number)) || 'DISPLAY' in env || undefined);
  const configuration = folders.write('openbox.xml', openboxConfiguration);
  const own = { ...ownEnvironment(env, folders), DISPLAY: `:${number}` };
  await services.start('openbox', ['--sm-disable', '--config-file', configuration], own);
}

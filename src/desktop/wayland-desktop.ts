// A private headless Sway, with Xwayland for X11 apps.
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { connectWayland } from '../../native/wayland';
import { SwayObserver } from '../../native/wayland/observer';
import type { DesktopSettings } from '../contract/desktop';
import { Refusal } from '../contract/refusal';
import { allOrFirstFailure } from '../contract/undo';
import { holderOf } from '../process/remove-files';
import { fixedGSettings } from './appearance';
import { addressIn, writeAuthority } from './authority';
import { socketOfDisplay } from './display-number';
import { ownEnvironment } from './environment';
import type { Folders } from './folders';
import type { Kind, Parts } from './kind';
import { tryToConnect } from './linked';
import { commonRequirements, waylandRequirements } from './requirements';
import { wayvnc } from './vnc';

/** The display numbers among which Sway takes the lowest that has no lock. */
const displayNumbers = Array.from({ length: 33 }, (_, number) => number);
const lockOf = (number: number): string => `/tmp/.X${number}-lock`;

/** Sway refuses to run as root. As nobody it keeps one power: to enter the desktop's folder, which nobody else can. */
const asNobody = [
  '--reuid=65534',
  '--regid=65534',
  '--clear-groups',
  '--securebits=+no_setuid_fixup',
  '--inh-caps=+dac_override',
  '--ambient-caps=+dac_override',
];

function configurationOf({ desktopSize: { width, height } }: DesktopSettings): string {
  return `output * mode --custom ${width}x${height}@60Hz
swaybg_command -
swaynag_command -
default_border none
default_floating_border none
floating_minimum_size 1 x 1
floating_maximum_size ${width} x ${height}
focus_follows_mouse no
mouse_warping none
focus_on_window_activation focus
popup_during_fullscreen ignore
input * repeat_delay 660
for_window [shell=".*"] floating enable, border none
for_window [class="DeskwrightSentinel"] fullscreen enable
`;
}

const socketsIn = (runtime: string): { compositor: string; sway: string; tap: string } => ({
  compositor: `${runtime}/sway/wayland-1`,
  sway: `${runtime}/sway/ipc`,
  tap: `${runtime}/sway/tap`,
});

export const waylandDesktop: Kind = {
  vnc: wayvnc,
  requirements: () => [...commonRequirements, ...waylandRequirements],

  async check({ desktopScale }) {
    if (desktopScale > 1) throw new Refusal('invalid_arguments', 'desktopScale works only with the desktopKind x11.');
  },

  async start(parts) {
    const { services, folders, env } = parts;
    const sockets = socketsIn(env.XDG_RUNTIME_DIR!);
    mkdirSync(dirname(sockets.compositor));
    Object.assign(env, {
      XDG_SESSION_TYPE: 'wayland',
      WAYLAND_DISPLAY: 'wayland-0',
      SWAYSOCK: sockets.sway,
      XAUTHORITY: writeAuthority(folders),
      // Where Qt's Wayland plug-in is not installed, its apps go through Xwayland.
      QT_QPA_PLATFORM: 'wayland;xcb',
      QT_WAYLAND_DISABLE_WINDOWDECORATION: '1',
      ELECTRON_OZONE_PLATFORM_HINT: 'auto',
    });
    const tap = [
      require.resolve('../../native/wayland/tap/main'),
      `${env.XDG_RUNTIME_DIR}/wayland-0`,
      sockets.compositor,
      sockets.tap,
    ];
    await allOrFirstFailure(
      allOrFirstFailure(startSway(parts), services.startAndListen(process.execPath, tap, {}, 'the Wayland tap')),
      fixedGSettings(folders, services, env),
    );
  },

  async connect({ settings, env, changes, closing }) {
    const sockets = socketsIn(env.XDG_RUNTIME_DIR!);
    const host = { sockets, xwayland: addressIn(env), screen: settings.desktopSize, layouts: settings.keyboardLayout };
    return { ...(await connectWayland(host, changes, closing)), observe: () => SwayObserver.open(sockets.sway) };
  },
};

async function startSway({ settings, services, folders, env }: Parts): Promise<void> {
  const { DISPLAY: _x11, WAYLAND_DISPLAY: _wayland, ...rest } = ownEnvironment(env, folders);
  const own = {
    ...rest,
    XDG_RUNTIME_DIR: dirname(env.SWAYSOCK!),
    WLR_BACKENDS: 'headless',
    WLR_RENDERER: 'pixman',
    WLR_LIBINPUT_NO_DEVICES: '1',
    WLR_XWAYLAND: xwaylandWithCookie(folders),
  };
  for (const lock of protectStrangersDisplays()) services.scope.guard({ lock, holder: process.pid, protects: [] });
  // It takes no part of a graphics card, whichever the machine has.
  const command = ['sway', '--unsupported-gpu', '--config', folders.write('sway.conf', configurationOf(settings))];
  const [program, ...args] = process.getuid!() === 0 ? ['setpriv', ...asNobody, ...command] : command;
  const pid = await services.start(program!, args, own, { name: 'Sway' });
  const number = await services.poll('Sway', () => displayNumbers.find((each) => holderOf(lockOf(each)) === pid));
  // A Sway that is killed leaves both.
  services.scope.guard({ lock: lockOf(number), holder: pid, protects: [socketOfDisplay(number)] });
  env.DISPLAY = `:${number}`;
  (await services.poll('Sway', () => tryToConnect(env.SWAYSOCK!))).destroy();
}

/** Without a cookie, Xwayland lets in whoever has its user id, and no one else. */
function xwaylandWithCookie(folders: Folders): string {
  const script = folders.write('xwayland', '#!/bin/sh\nexec Xwayland "$@" -auth "$XAUTHORITY"\n');
  chmodSync(script, 0o700);
  return script;
}

/**
 * Sway replaces the socket of a display that has no lock, as one that a container shares with its host has not. So each
 * gets a lock for as long as this desktop runs. Gives those.
 */
function protectStrangersDisplays(): string[] {
  if (mkdirSync(dirname(socketOfDisplay(0)), { recursive: true })) chmodSync(dirname(socketOfDisplay(0)), 0o1777);
  return displayNumbers.flatMap((number) => {
    try {
      if (!existsSync(socketOfDisplay(number))) return [];
      writeFileSync(lockOf(number), `${String(process.pid).padStart(10)}\n`, { flag: 'wx', mode: 0o444 });
      return lockOf(number);
    } catch {
      return [];
    }
  });
}

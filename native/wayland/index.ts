import type { AccessibilityBackend } from '../../src/contract/accessibility';
import type { Backend } from '../../src/contract/backend';
import type { Changes } from '../../src/contract/changes';
import type { Size } from '../../src/contract/geometry';
import type { Undo } from '../../src/contract/undo';
import type { AtspiBackend } from '../atspi';
import { withTk } from '../tk/router';
import type { DisplayAddress } from '../x11/connection';
import { waylandCapture } from './capture';
import { WaylandClient } from './client';
import { WaylandClipboard } from './clipboard';
import { WaylandInput } from './input';
import { Screencopy } from './screencopy';
import { Sway } from './sway';
import { WaylandWindows } from './windows';
import { Xwayland } from './xwayland';

export interface WaylandHost {
  sockets: { compositor: string; sway: string; tap: string };
  xwayland: DisplayAddress;
  screen: Size;
  layouts: string;
}

export interface WaylandBackends {
  backend: Pick<Backend, 'windows' | 'input' | 'capture' | 'clipboard'>;
  complete(accessibility: AtspiBackend): AccessibilityBackend;
}

/** Connects to a Sway. `closing` gets the steps that disconnect. */
export async function connectWayland(host: WaylandHost, changes: Changes, closing: Undo): Promise<WaylandBackends> {
  const { sockets, screen } = host;
  const owned = <Part extends { close(): void }>(part: Part): Part => (closing.add(() => part.close()), part);
  const compositor = owned(await WaylandClient.open(sockets.compositor));
  const sway = owned(new Sway(sockets.sway));
  const xwayland = new Xwayland(host.xwayland, changes, closing);
  const windows = new WaylandWindows({ sway, compositor, xwayland, changes, screen, tapSocket: sockets.tap });
  owned(windows.tap);
  const seat = compositor.bind('wl_seat', 1);
  const backend = {
    windows,
    input: owned(new WaylandInput(compositor, seat, windows, host.layouts)),
    capture: waylandCapture(owned(new Screencopy(compositor, screen)), windows, xwayland),
    clipboard: new WaylandClipboard(compositor, seat),
  };
  await Promise.all([sway.follow(windows.outdate), compositor.sync()]);
  const complete = (accessibility: AtspiBackend): AccessibilityBackend => {
    windows.isModal = (window) => accessibility.isModal(window);
    return withTk(accessibility, () => xwayland.parts?.tk);
  };
  return { backend, complete };
}

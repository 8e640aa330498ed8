import type { Changes } from '../../src/contract/changes';
import type { Undo } from '../../src/contract/undo';
import { TkBackend } from '../tk';
import { X11Capture } from '../x11/capture';
import { type DisplayAddress, XConnection } from '../x11/connection';
import { X11Windows } from '../x11/windows';

export interface XParts {
  x: XConnection;
  windows: X11Windows;
  capture: X11Capture;
  tk: TkBackend;
}

/** The X11 apps of a Wayland desktop. Xwayland starts with its first client, so it is joined only once it has a window. */
export class Xwayland {
  parts: XParts | undefined;
  #joining: Promise<XParts> | undefined;

  constructor(
    readonly address: DisplayAddress,
    readonly changes: Changes,
    readonly closing: Undo,
  ) {}

  join(): Promise<XParts> {
    return (this.#joining ??= this.#join());
  }

  async #join(): Promise<XParts> {
    const x = await XConnection.open(this.address);
    this.closing.add(() => x.close());
    const windows = await X11Windows.open(x, this.changes);
    const capture = new X11Capture(x, windows);
    this.closing.add(() => capture.close());
    return (this.parts = { x, windows, capture, tk: new TkBackend(x, this.changes) });
  }
}

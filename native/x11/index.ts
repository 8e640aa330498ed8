import type { Changes } from '../../src/contract/changes';
import type { Undo } from '../../src/contract/undo';
import { X11Capture } from './capture';
import { X11Clipboard } from './clipboard';
import { XConnection } from './connection';
import { type InputHost, X11Input } from './input';
import { X11Windows } from './windows';

export interface X11Backends {
  windows: X11Windows;
  input: X11Input;
  capture: X11Capture;
  clipboard: X11Clipboard;
}

/** Connects to a display. `closing` gets the steps that disconnect. */
export async function connectX11(host: InputHost, changes: Changes, closing: Undo): Promise<X11Backends> {
  const open = async (): Promise<XConnection> => {
    const connection = await XConnection.open(host.address);
    closing.add(() => connection.close());
    return connection;
  };
  const x = await open();
  const windows = await X11Windows.open(x, changes);
  const capture = new X11Capture(x, windows);
  closing.add(() => capture.close());
  const input = await X11Input.open(x, windows, host);
  closing.add(() => input.close());
  return { windows, input, capture, clipboard: new X11Clipboard(await open()) };
}

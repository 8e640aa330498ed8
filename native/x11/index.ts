import type { AccessibilityBackend } from '../../src/contract/accessibility';
import type { Changes } from '../../src/contract/changes';
import type { Undo } from '../../src/contract/undo';
import { TkBackend } from '../tk';
import { withTk } from '../tk/router';
import { X11Capture } from './capture';
import { X11Clipboard } from './clipboard';
import { XConnection } from './connection';
import { type InputHost, X11Input } from './input';
import { changeProperty } from './requests';
import { X11Windows } from './windows';

export interface X11Backends {
  backend: { windows: X11Windows; input: X11Input; capture: X11Capture; clipboard: X11Clipboard };
  /** Adds Tk's widgets, which are read through the display. */
  complete: (accessibility: AccessibilityBackend) => AccessibilityBackend;
  /** Names the accessibility bus on the root window, as a desktop session does. Qt 5 joins no bus that is not. */
  announceBus(address: string): Promise<void>;
}

/** Connects to a display. `closing` gets the steps that disconnect. */
export async function connectX11(host: InputHost, changes: Changes, closing: Undo): Promise<X11Backends> {
  const open = async (): Promise<XConnection> => {
    const connection = await XConnection.open(host.address);
    closing.add(() => connection.close());
    return connection;
  };
  const x = await open();
  const windows = await X11Windows.open(x, changes, host.guestWith);
  const capture = new X11Capture(x, windows, !host.guestWith);
  closing.add(() => capture.close());
  const input = await X11Input.open(x, windows, host);
  closing.add(() => input.close());
  const announceBus = (address: string): Promise<void> => {
    const data = Buffer.from(address);
    x.send(changeProperty, 0, x.root, x.atoms.AT_SPI_BUS, x.atoms.STRING, 8, data.length, data);
    return x.sync();
  };
  const tk = new TkBackend(x, changes);
  const backend = { windows, input, capture, clipboard: new X11Clipboard(await open(), host.guestWith) };
  return { backend, complete: (accessibility) => withTk(accessibility, () => tk), announceBus };
}

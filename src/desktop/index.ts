import { type DesktopHost, type DesktopOptions, desktopOptions } from '../contract/desktop';
import { validate } from '../contract/validation';
import { startX11Desktop } from './x11-desktop';

export async function startDesktop(options: DesktopOptions = {}): Promise<DesktopHost> {
  return startX11Desktop(validate(desktopOptions, options, 'desktop options'));
}

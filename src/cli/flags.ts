// The flags that choose a desktop.
import { resolve } from 'node:path';
import { desktopOptions, type DesktopSettings } from '../contract/desktop';
import { Refusal } from '../contract/refusal';
import { validate } from '../contract/validation';

export interface DesktopFlags {
  desktopSize?: string;
  desktopScale?: string;
  homeTemplate?: string;
}

export function desktopOfFlags({
  desktopSize,
  desktopScale = '1',
  homeTemplate,
  ...others
}: DesktopFlags): DesktopSettings {
  const scale = validate(desktopOptions.shape.desktopScale, Number(desktopScale), '--desktop-scale');
  const usual = desktopOptions.parse({}).desktopSize;
  const [, width, height] =
    /^(\d+)[x×](\d+)$/i.exec(desktopSize ?? `${usual.width * scale}x${usual.height * scale}`) ?? [];
  if (!width)
    throw new Refusal('invalid_arguments', 'Invalid --desktop-size. Give it as WIDTHxHEIGHT, such as 1280x800.');
  const options = {
    ...others,
    desktopScale: scale,
    desktopSize: { width: Number(width), height: Number(height) },
    homeTemplate: homeTemplate && resolve(homeTemplate),
  };
  return validate(desktopOptions, options, 'desktop options');
}

export function whenSignalled(): Promise<void> {
  return new Promise((done) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => done());
  });
}

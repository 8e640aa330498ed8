// What `serve` and `mcp` have in common.
import { resolve } from 'node:path';
import { z } from 'zod';
import { desktopOptions } from '../contract/desktop';
import { Refusal } from '../contract/refusal';
import { Secrets } from '../contract/secrets';
import { Undo } from '../contract/undo';
import { validate } from '../contract/validation';
import { openTranscript } from '../server/call-log';
import { ServedDesktop, type Serving } from '../server/served-desktop';

export interface DesktopFlags {
  idleTimeout?: string;
  desktopSize?: string;
  desktopScale?: string;
  homeTemplate?: string;
}

export interface ServingFlags extends DesktopFlags {
  socket?: string;
  transcript?: string;
}

const idleSeconds = z.string().trim().min(1).transform(Number).pipe(z.number().min(0).max(1_000_000)).default(900);

export function desktopOf(flags: DesktopFlags, serving: Serving): ServedDesktop {
  const { idleTimeout, desktopSize, desktopScale = '1', homeTemplate, ...others } = flags;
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
  const idleMs = validate(idleSeconds, idleTimeout, '--idle-timeout') * 1000;
  return new ServedDesktop(validate(desktopOptions, options, 'desktop options'), idleMs || undefined, serving);
}

interface Lifetime {
  serving: Serving;
  /** Runs when the server has ended, for whatever reason. */
  closing: Undo;
  signalled: Promise<void>;
}

export async function runServer(
  transport: string,
  transcriptFile: string | undefined,
  serve: (lifetime: Lifetime) => Promise<void>,
): Promise<void> {
  const signalled = new Promise<void>((done) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => done());
  });
  const closing = new Undo();
  const secrets = new Secrets();
  const transcript = transcriptFile === undefined ? undefined : openTranscript(transcriptFile, secrets);
  closing.add(() => transcript?.close());
  await closing.unlessFails(() => serve({ serving: { transport, secrets, transcript }, closing, signalled }));
  await closing.run();
}

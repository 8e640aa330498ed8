// What `serve` and `mcp` have in common.
import { z } from 'zod';
import { Secrets } from '../contract/secrets';
import { Undo } from '../contract/undo';
import { validate } from '../contract/validation';
import { openTranscript } from '../server/call-log';
import { ServedDesktop, type Serving } from '../server/served-desktop';
import { type DesktopFlags, desktopOfFlags, whenSignalled } from './flags';

export interface ServingFlags extends DesktopFlags {
  idleTimeout?: string;
  socket?: string;
  transcript?: string;
}

const idleSeconds = z.string().trim().min(1).transform(Number).pipe(z.number().min(0).max(1_000_000)).default(900);

export function desktopOf({ idleTimeout, ...flags }: ServingFlags, serving: Serving): ServedDesktop {
  const idleMs = validate(idleSeconds, idleTimeout, '--idle-timeout') * 1000;
  return new ServedDesktop(desktopOfFlags(flags), idleMs || undefined, serving);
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
  const signalled = whenSignalled();
  const closing = new Undo();
  const secrets = new Secrets();
  const transcript = transcriptFile === undefined ? undefined : openTranscript(transcriptFile, secrets);
  closing.add(() => transcript?.close());
  await closing.unlessFails(() => serve({ serving: { transport, secrets, transcript }, closing, signalled }));
  await closing.run();
}

// The X authority of a private display.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { cookieProtocol, type DisplayAddress } from '../../native/x11/connection';
import type { Folders } from './folders';

const cookieBytes = 16;

/** One entry, for any address and any display number. It ends with a new cookie. Gives the file's path. */
export function writeAuthority(folders: Folders): string {
  const anyFamily = Buffer.of(0xff, 0xff);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from(cookieProtocol), randomBytes(cookieBytes)];
  const entry = [anyFamily, ...fields.flatMap((field) => [Buffer.of(0, field.length), field])];
  return folders.write('Xauthority', Buffer.concat(entry));
}

export function addressIn({ DISPLAY, XAUTHORITY }: Record<string, string>): DisplayAddress {
  return { display: DISPLAY!, cookie: readFileSync(XAUTHORITY!).subarray(-cookieBytes) };
}

import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryBase } from '../desktop/folders';
import { findProgram } from '../desktop/requirements';

/** Hands a page to the person's browser, where they have a display. The browser is theirs, and stays. Gives whether it did. */
export function openInBrowser(page: string): boolean {
  const opener = findProgram('xdg-open');
  if (!opener || !(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)) return false;
  spawn(opener, [page.startsWith('http:') ? forwardTo(page) : page], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
  return true;
}

/** Every user can read a command line, so an address with a secret goes in a private file. */
function forwardTo(url: string): string {
  const folder = mkdtempSync(join(temporaryBase(), 'deskwright-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, 'live.html'), `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`);
  return join(folder, 'live.html');
}

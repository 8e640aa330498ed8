import { mkdtempSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { z } from 'zod';
import type { Launch } from '../contract/processes';
import type { WindowRecord } from '../contract/records';
import { messageOf, Refusal } from '../contract/refusal';
import { App } from './app';
import type { Context } from './context';
import { stopCaretBlinking } from './electron-caret';
import { launchOptions } from './options';

export const electronOptions = launchOptions.extend({ executablePath: z.string().optional() });
export type ElectronLaunchOptions = z.input<typeof electronOptions>;
export type Started = [context: Context, pid: number, windows: WindowRecord[], launch: Launch];

/**
 * Playwright insists on starting Electron itself, but then the desktop would not own it. So it is given this in place
 * of Electron: it repeats what the real one has written, debugger addresses included, and ends with it.
 */
const relay = '#!/bin/sh\nexec tail -n +1 -f -s 0.05 --pid="$ELECTRON_PID" -- "$ELECTRON_STDERR" >&2\n';

export function projectElectron(): string {
  try {
    return createRequire(join(process.cwd(), 'package.json'))('electron') as string;
  } catch (error) {
    throw new Refusal(
      'launch_failed',
      `Give executablePath, or install the package "electron" in this project. ${messageOf(error).split('\n')[0]}`,
    );
  }
}

/** The switches that Playwright connects by, and the one that gives the app a tree even where a script starts it. */
export function withDebugging(args: string[]): string[] {
  return ['--inspect=0', '--remote-debugging-port=0', '--force-renderer-accessibility', ...args];
}

/** An Electron app, with both its halves: pages through Playwright, and all that is native through locators. */
export class ElectronApp extends App {
  /** Playwright's handle, for `evaluate` in the main process and for further pages. */
  readonly electron: ElectronApplication;

  /** @internal */
  static async attach(
    started: Started,
    tmpdir: string,
    { timeout = 30_000, waitForWindow = true }: ElectronLaunchOptions,
  ): Promise<ElectronApp> {
    const [, pid, , launch] = started;
    const folder = mkdtempSync(join(tmpdir, 'playwright-'));
    const executablePath = join(folder, 'relay');
    writeFileSync(executablePath, relay, { mode: 0o700 });
    const env = { PATH: '/usr/bin:/bin', ELECTRON_PID: String(pid), ELECTRON_STDERR: launch.files.stderr };
    try {
      const electron = await _electron.launch({ executablePath, env, timeout, artifactsDir: folder });
      if (waitForWindow) await electron.firstWindow({ timeout });
      await stopCaretBlinking(electron);
      return new ElectronApp(started, electron);
    } catch (error) {
      await launch.end();
      throw new Refusal(
        'launch_failed',
        `Playwright could not connect to ${launch.command}. It must be an Electron app that allows --inspect. ${messageOf(error)}`,
      );
    }
  }

  private constructor(started: Started, electron: ElectronApplication) {
    super(...started);
    this.electron = electron;
  }

  /** The page of its oldest open window. */
  page(): Page {
    const [page] = this.electron.windows();
    if (!page) throw new Error('The app has no page open. Wait for one with app.electron.firstWindow().');
    return page;
  }
}

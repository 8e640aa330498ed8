import type { ElectronApplication } from '@playwright/test';

interface Contents {
  insertCSS(css: string, options: { cssOrigin: 'user' }): Promise<string>;
  on(event: 'dom-ready', listener: () => void): void;
}

interface Electron {
  app: { on(event: 'web-contents-created', listener: (event: unknown, contents: Contents) => void): void };
  webContents: { getAllWebContents(): Contents[] };
}

/** Unlike Chromium, Electron ignores the desktop's setting for the caret. A user style sheet stops it in every page. */
export async function stopCaretBlinking(electron: ElectronApplication): Promise<void> {
  await electron.evaluate(({ app, webContents }: Electron) => {
    // A page that has closed meanwhile needs no style.
    const style = (contents: Contents): void =>
      void contents.insertCSS('* { caret-animation: manual }', { cssOrigin: 'user' }).catch(() => {});
    const follow = (contents: Contents): void => contents.on('dom-ready', () => style(contents));
    app.on('web-contents-created', (_, contents) => follow(contents));
    for (const contents of webContents.getAllWebContents()) {
      follow(contents);
      style(contents);
    }
  });
}

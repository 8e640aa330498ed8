import type { DesktopHost } from '../contract/desktop';
import type { Progress } from '../contract/progress';
import { type Showing, WebView } from './web-view';
import { canOpenWindow, openWindow, type WindowView } from './window-view';

/** A worker's desktops are shown one after another at one address. */
let shared: Promise<WebView> | undefined;

async function webView(): Promise<WebView> {
  return (shared ??= WebView.start().then((view) => {
    console.log(`Watch the desktop at ${view.url}`);
    return view;
  }));
}

/** Shows a test's desktop live: in a window where there is a display, and else in a browser. It takes input only in a pause. */
export class Watch {
  readonly #host: DesktopHost;
  readonly #running: Showing;
  #window: WindowView | undefined;
  #web: WebView | undefined;

  /** Gives nothing for a desktop that is in plain sight already. */
  static async start(host: DesktopHost): Promise<Watch | undefined> {
    if (!host.vnc) return undefined;
    host.vnc.check();
    const watch = new Watch(host);
    if (canOpenWindow()) watch.#window = await openWindow(host, false);
    else await watch.#showOnWeb();
    return watch;
  }

  private constructor(host: DesktopHost) {
    this.#host = host;
    this.#running = { screen: host.vnc!.open, status: 'The test is running.' };
  }

  /** Resolves when the person resumes. */
  async pause(progress: Progress): Promise<void> {
    if (this.#window) {
      await this.#window.close();
      this.#window = await openWindow(this.#host, true);
      console.log('The test is paused. Close the window to resume it.');
      const wasShown = await progress.race(this.#window.closed, () => true);
      await this.#window.close();
      this.#window = wasShown ? await openWindow(this.#host, false) : undefined;
      if (wasShown) return;
    }
    const web = await this.#showOnWeb();
    console.log(`The test is paused. Resume it at ${web.url}`);
    const resumed = new Promise<unknown>((press) =>
      web.show({
        ...this.#running,
        status: 'The test is paused.',
        takesInput: true,
        buttons: [{ label: 'Resume', press }],
      }),
    );
    await progress.race(resumed, () => {});
    web.show(this.#running);
  }

  async stop(): Promise<void> {
    this.#web?.show({ status: 'Waiting for the next test.' });
    await this.#window?.close();
  }

  async #showOnWeb(): Promise<WebView> {
    this.#web = await webView();
    this.#web.show(this.#running);
    return this.#web;
  }
}

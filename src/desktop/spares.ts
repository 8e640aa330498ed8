import type { DesktopHost, DesktopOptions } from '../contract/desktop';
import { startDesktop } from '.';

/** Once two desktops in a row have been alike, starts the next while the last is in use. Each is new when it is taken. */
export class Spares {
  #last: string | undefined;
  #spare: Promise<DesktopHost | undefined> | undefined;

  async take(options: DesktopOptions): Promise<DesktopHost> {
    const wanted = JSON.stringify([options, process.env]);
    const alike = wanted === this.#last;
    const spare = await this.#spare;
    const fits = alike && spare && !spare.fault;
    if (!fits) await this.close();
    this.#spare = undefined;
    const host = fits ? spare : await startDesktop(options);
    this.#last = wanted;
    // A hook may change a template between tests. If the spare fails, the next test meets that failure for itself.
    if (alike && !host.shared && options.homeTemplate === undefined)
      this.#spare = startDesktop(options).catch(() => undefined);
    return host;
  }

  async close(): Promise<void> {
    const spare = this.#spare;
    this.#spare = undefined;
    await (await spare)?.stop();
  }
}

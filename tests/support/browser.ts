import { findProgram } from '#src/desktop/requirements';

/** Options under which Playwright's `page` is the system's Chromium. */
export const inChromium = {
  launchOptions: { executablePath: findProgram('chromium'), args: ['--disable-background-networking'] },
};

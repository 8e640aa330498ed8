/** What each of our options is where it is not set. */
export const defaults = {
  desktopKind: 'x11',
  desktopDisposable: false,
  desktopSize: { width: 1280, height: 800 },
  desktopScale: 1,
  desktopLocale: undefined,
  keyboardLayout: 'us',
  compositor: false,
  homeTemplate: undefined,
  delivery: 'auto',
  evidence: 'on',
  driver: undefined,
  appLaunch: undefined,
} as const;

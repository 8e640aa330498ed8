import type { DesktopSettings } from '../contract/desktop';
import { fixedAppearance } from './appearance';
import type { Folders } from './folders';

/** Variables that tie a program to the caller's session, or that would make it behave as on the caller's desktop. */
const ofCallersDesktop = [
  /^(DISPLAY|XAUTHORITY|WINDOWID|WINDOWPATH|SESSION_MANAGER|ICEAUTHORITY|SWAYSOCK|I3SOCK|GDMSESSION|XENVIRONMENT)$/,
  /^(WAYLAND|WLR|HYPRLAND|NIRI|DBUS|AT_SPI|ATSPI|DESKTOP|GNOME|KDE|MATE|CINNAMON|PULSE|PIPEWIRE|XCURSOR|XKB_DEFAULT)_/,
  /^XDG_(?!DATA_DIRS$)/,
  /^(GDK_(?!PIXBUF)|GTK\d?_|GSK_|CLUTTER_|DCONF_|GSETTINGS_BACKEND$|NO_AT_BRIDGE$|UBUNTU_MENUPROXY$)/,
  /^QT_(?!PLUGIN_PATH$|QPA_PLATFORM_PLUGIN_PATH$|API$)/,
  /^(XMODIFIERS|\w+_IM_MODULES?|IBUS_\w+|FCITX_\w+|INPUT_METHOD)$/,
  /^(MOZ_ENABLE_WAYLAND|ELECTRON_OZONE_PLATFORM_HINT|NIXOS_OZONE_WL|SDL_VIDEO_?DRIVER|EGL_PLATFORM|SAL_USE_VCLPLUGIN)$/,
  /^(SSH_AUTH_SOCK|SSH_AGENT_PID|GPG_AGENT_INFO|NOTIFY_SOCKET|LANG|LANGUAGE|LC_\w+)$/,
  // Editors and the test runner set these for their own child processes.
  /^(ELECTRON_RUN_AS_NODE|FORCE_COLOR|DEBUG_COLORS|DESKWRIGHT_(JOURNAL|DESKTOP))$/,
];

const accessibilityOn = {
  ACCESSIBILITY_ENABLED: '1',
  GNOME_ACCESSIBILITY: '1',
  QT_ACCESSIBILITY: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  QTWEBENGINE_ENABLE_LINUX_ACCESSIBILITY: '1',
  ATSPI_DBUS_IMPLEMENTATION: 'dbus-daemon',
};

/** The caller's environment, less all that belongs to the caller's desktop, plus what points to the private one. */
export function privateEnvironment(folders: Folders, { desktopScale }: DesktopSettings): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !ofCallersDesktop.some((pattern) => pattern.test(name)),
  );
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    ...folders.xdg,
    ...accessibilityOn,
    ...fixedAppearance(folders),
    // Chromium and Java follow GTK. Tk goes by the display's resolution, which Qt must not count a second time.
    ...(desktopScale > 1 && { GDK_SCALE: `${desktopScale}`, QT_SCALE_FACTOR: `${desktopScale}`, QT_FONT_DPI: '96' }),
    // It does not start as root with its sandbox on. Other users keep the sandbox.
    ...(process.getuid?.() === 0 && { QTWEBENGINE_DISABLE_SANDBOX: '1' }),
    HOME: folders.home,
    LANG: 'C.UTF-8',
    // There is no graphics card, and GTK 4's own software renderer is much faster than emulated OpenGL.
    GSK_RENDERER: 'cairo',
    // Portals and GVfs would mount file systems inside the desktop's folder.
    GTK_USE_PORTAL: '0',
    GIO_USE_VFS: 'local',
    GVFS_DISABLE_FUSE: '1',
  };
}

/** The desktop's own programs keep their files out of the app's HOME. */
export function ownEnvironment(env: Record<string, string>, folders: Folders): Record<string, string> {
  return { ...env, XDG_CACHE_HOME: folders.path('cache'), XDG_DATA_HOME: folders.path('data') };
}

/** Launches a few lines of Python. What they print is the app's word. */
const launch = (desktop, script) => desktop.launch('/usr/bin/python3', { args: ['-u', '-c', script] });

/** `body` builds `window`. */
export const launchQt = (desktop, version, body) =>
  launch(
    desktop,
    `from PyQt${version}.QtCore import *; from PyQt${version}.QtGui import *; from PyQt${version}.QtWidgets import *
app = QApplication([])
${body}
window.show(); app.exec()`,
  );

/** `body` builds `content`, which fills `window`. */
export const gtkScript = (
  version,
  body,
) => `import gi; gi.require_version("Gtk", "${version}.0"); from gi.repository import Gio, GLib, Gtk
window = Gtk.Window(title="Widgets", default_width=500, default_height=400)
${body}
${version === 3 ? 'window.add(content); window.show_all()' : 'window.set_child(content); window.present()'}
GLib.MainLoop().run()`;

export const launchGtk = (desktop, version, body) => launch(desktop, gtkScript(version, body));

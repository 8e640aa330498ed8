"""A Qt app with a tray item and no window. Each handler prints a line."""

import sys

from PyQt6.QtGui import QColor, QIcon, QPixmap
from PyQt6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

# Qt gives no other kind of message a default action.
CLICKABLE = QSystemTrayIcon.MessageIcon.Critical


def say(*words):
    print(*words, flush=True)


app = QApplication(sys.argv)
app.setApplicationName(sys.argv[1])
pixmap = QPixmap(16, 16)
pixmap.fill(QColor("red"))
tray = QSystemTrayIcon(QIcon(pixmap))
tray.setToolTip(f"{sys.argv[1]} is idle")
tray.activated.connect(lambda reason: say(reason.name))
tray.messageClicked.connect(lambda: say("message clicked"))

menu = QMenu()
menu.addAction("&Sync now...", lambda: tray.showMessage("Synced", "3 files", CLICKABLE))
pause = menu.addAction("Pause")
pause.setCheckable(True)
pause.toggled.connect(lambda on: say("paused", on))
menu.addAction("Upgrade").setEnabled(False)
menu.addSeparator()
recent = menu.addMenu("Recent")
recent.aboutToShow.connect(lambda: recent.isEmpty() and recent.addAction("a b.txt", lambda: say("recent")))
menu.addAction("Hide", tray.hide)
menu.addAction("Quit", app.quit)
tray.setContextMenu(menu)
tray.show()
app.exec()

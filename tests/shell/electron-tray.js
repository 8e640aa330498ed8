// An Electron app with a tray item and no window. Each handler prints a line.
'use strict';

const { app, Menu, nativeImage, Notification, Tray } = require('electron');

const kept = [];

function notify() {
  const notification = new Notification({ title: 'Grüße <b>', body: 'From Electron' });
  notification.on('click', () => console.log('notification clicked')).show();
  kept.push(notification);
}

void app.whenReady().then(() => {
  const tray = new Tray(nativeImage.createFromBitmap(Buffer.alloc(1024, 255), { width: 16, height: 16 }));
  tray.setToolTip('Electron tray');
  tray.on('click', () => console.log('clicked'));
  const more = { label: 'More', submenu: [{ label: 'Notify…', click: notify }] };
  tray.setContextMenu(Menu.buildFromTemplate([more, { label: 'Quit', click: () => app.quit() }]));
  kept.push(tray);
});

import { writeFileSync } from 'node:fs';
import { fixtureApps } from '#src/runner/cells/fixture-apps';

/** Shows a page in Electron, with no menu bar. */
export async function showPage(desktop, html) {
  writeFileSync(`${desktop.home}/page.html`, `<meta charset="utf-8"><title>Page</title>${html}`);
  const main = `const { app, BrowserWindow, Menu } = require('electron');
Menu.setApplicationMenu(null);
app.whenReady().then(() => new BrowserWindow({ width: 900, height: 700 }).loadFile(__dirname + '/page.html'));`;
  writeFileSync(`${desktop.home}/main.js`, main);
  return desktop.launch(fixtureApps.electron.command()[0], { args: [`${desktop.home}/main.js`] });
}

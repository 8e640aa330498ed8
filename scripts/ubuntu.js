// Where Ubuntu differs. Its Chromium is a snap, which cannot enter a private desktop's folder or a container.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { root, run, runTool } = require('./run.js');

const release = fs.existsSync('/etc/os-release') ? fs.readFileSync('/etc/os-release', 'utf8') : '';

function isUbuntu() {
  return /^ID(_LIKE)?=.*ubuntu/m.test(release);
}

function isPackagedHere(name) {
  if (name === 'python3-pyqt6' && /^UBUNTU_CODENAME=jammy$/m.test(release)) {
    console.error('Ubuntu 22.04 has no python3-pyqt6. The tests of the Qt fixture will fail.');
    return false;
  }
  return name !== 'chromium' || !isUbuntu();
}

/** Puts Playwright's Chromium where npm scripts and npx find it as `chromium`. */
function provideChromiumOnUbuntu() {
  const browser = require('@playwright/test').chromium.executablePath();
  if (!fs.existsSync(browser)) {
    console.log("Installing Playwright's build of Chromium, since Ubuntu's is a snap");
    if (!runTool('playwright', ['install', '--no-shell', 'chromium'])) {
      return console.error('Going on without Chromium. The tests that need it will fail.');
    }
  }
  // Since 23.10, AppArmor denies user namespaces to programs that have no profile, and the sandbox is built on them.
  const sandboxWorks = process.getuid() === 0 || run('unshare', ['--map-root-user', 'true'], { stdio: 'ignore' });
  if (!sandboxWorks) {
    console.log('User namespaces are restricted here, so Chromium and Electron show our test pages with no sandbox.');
    process.env.ELECTRON_DISABLE_SANDBOX = '1';
  }
  const command = `'${browser.replaceAll("'", "'\\''")}'${sandboxWorks ? '' : ' --no-sandbox --test-type'}`;
  fs.writeFileSync(path.join(root, 'node_modules/.bin/chromium'), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
}

module.exports = { isPackagedHere, isUbuntu, provideChromiumOnUbuntu };

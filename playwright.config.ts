import { defineConfig } from 'deskwright';

export default defineConfig({
  testDir: 'tests',
  outputDir: 'artifacts/test-results',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  reporter: [
    ['list'],
    ['html', { outputFolder: 'artifacts/report', open: 'never' }],
    ['json', { outputFile: 'artifacts/results.json' }],
    // Playwright looks for a reporter in node_modules, where a checkout does not find itself.
    [require.resolve('deskwright/reporter')],
  ],
  // The build is plain JavaScript already.
  build: { external: ['**/dist/**'] },
  // DESKTOP_KIND=wayland runs any test on the other private desktop.
  use: { actionTimeout: 15_000, desktopKind: process.env.DESKTOP_KIND },
  projects: [
    // `npm test` runs the first, and `npm run test:full` the second.
    { name: 'quick', grepInvert: /@full/ },
    { name: 'full', grep: /@full/ },
  ],
});

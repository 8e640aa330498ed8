import { join } from 'node:path';
import { defineConfig } from '../../runner/config';
import { currentLane } from './lane';

const { directory, scratch, desktop, workers, timeoutMs, projects, root } = currentLane();

export = defineConfig({
  testDir: __dirname,
  testMatch: 'lane-cells.js',
  outputDir: join(scratch, 'results'),
  build: { external: ['**/*.js'] },
  captureGitInfo: { commit: false, diff: false },
  fullyParallel: true,
  workers,
  retries: 0,
  timeout: 60_000,
  globalTimeout: timeoutMs,
  reporter: [[require.resolve('../../../reporters/evidence'), { laneDirectory: directory }]],
  use: desktop,
  metadata: { deskwrightRoot: root },
  projects: projects.map(({ name, driver, cells }) => ({
    name,
    use: { driver },
    grep: new RegExp(` (${cells.join('|')})$`),
  })),
});

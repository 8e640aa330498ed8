// `npm run upstream` runs the cells on each driver that it is given, and on ours with each cell's fault planted.
import { defineConfig } from 'deskwright';

const drivers = JSON.parse(process.env.UPSTREAM_DRIVERS ?? '[]');

export default defineConfig({
  outputDir: '../../artifacts/upstream-results',
  fullyParallel: true,
  workers: 2,
  build: { external: ['**/dist/**'] },
  reporter: [
    ['json', { outputFile: '../../artifacts/upstream.json' }],
    [require.resolve('deskwright/reporter'), { outputFolder: '../../artifacts' }],
  ],
  use: { actionTimeout: 15_000 },
  projects:
    drivers.length > 0
      ? drivers.map((driver) => ({ name: driver, use: { driver } }))
      : [{ name: 'sound' }, { name: 'planted' }],
});

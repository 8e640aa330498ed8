// `npm run soak` gives it a number of repeats, and a loaded processor.
import { availableParallelism } from 'node:os';
import { defineConfig } from 'deskwright';

export default defineConfig({
  testMatch: 'journeys.ts',
  outputDir: '../../artifacts/test-results',
  fullyParallel: true,
  workers: availableParallelism() + 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  build: { external: ['**/dist/**'] },
  reporter: [['dot'], ['json', { outputFile: '../../artifacts/results.json' }]],
  use: { actionTimeout: 30_000, evidence: 'retain-on-failure' },
});

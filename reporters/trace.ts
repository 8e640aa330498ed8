import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter';

/** Puts the desktop's pictures into Playwright's traces. `defineConfig` adds it. */
class TraceReporter implements Reporter {
  printsToStdio(): boolean {
    return false;
  }

  onTestEnd(_test: TestCase, result: TestResult): void {
    if (!result.attachments.some(({ name }) => name === 'trace')) return;
    (require('./trace-pictures') as typeof import('./trace-pictures')).addPicturesToTrace(result);
  }
}

export = TraceReporter;

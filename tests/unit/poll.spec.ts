import { spawnSync } from 'node:child_process';
import { expect, test } from 'deskwright';

test('an error in the handling of what a socket brought is reported as any uncaught error is', () => {
  const script = `
    const [read, write] = require('#native/linux/libc').createPipe();
    require('node:fs').writeSync(write, 'x');
    require('#native/linux/poll').poll(read, () => {
      throw new Error('from the ' + 'listener');
    });`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', script], { cwd: __dirname, timeout: 20_000 });
  expect([status, stderr.toString()]).toEqual([1, expect.stringContaining('Error: from the listener')]);
});

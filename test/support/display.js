import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';

// A display has one keyboard focus and one clipboard, so test files that run side by side each get their own.
if (process.env.VIEWFINDER_TEST_XVFB) {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.env.DISPLAY = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
  afterAll(() => (xvfb.kill(), once(xvfb, 'exit')));
}

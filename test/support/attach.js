import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { appEnv } from './app.js';
import { freePort, scratchFolder } from './system.js';

/** Starts a `viewfinder` command as a user would, in a fresh home, and attaches to it over its debugging port. */
export async function attachTo(command, argv) {
  const port = await freePort();
  const launchedAt = Date.now();
  const cwd = scratchFolder();
  const child = spawn(command, [`--remote-debugging-port=${port}`, ...argv], {
    cwd,
    env: appEnv({ VIEWFINDER_HOME: cwd }),
  });
  const exited = once(child, 'exit');
  const quit = () => (child.kill(), exited);
  onTestFinished(quit);

  let said = '';
  const address = await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => /ws:\S+/.test((said += text)) && resolve(/ws:\S+/.exec(said)[0]));
    void exited.then(() => reject(new Error(said)));
  });
  const [context] = (await chromium.connectOverCDP(address, { noDefaults: true })).contexts();
  const findWindow = () => context.pages().find((page) => page.url().endsWith('/index.html'));
  await expect.poll(findWindow, { interval: 20 }).toBeDefined();
  const frames = () =>
    context
      .pages()
      .flatMap((page) => page.frames())
      .filter((frame) => frame.url().endsWith('mcp-view.invalid/'));
  return { page: findWindow(), context, frames, launchedAt, pid: child.pid, quit };
}

// Starts Electron on the built app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findElectron } from './runtime.js';
import { ensureLibraries, hasDisplay, isRoot, SetupError } from './system.js';

export const root = join(import.meta.dirname, '..');

/**
 * @param {string[]} argv the arguments of the `viewfinder` command
 * @returns {Promise<number>} the exit code
 */
export async function launch(argv) {
  const parser = join(root, 'out/main/arguments.js');
  if (!existsSync(parser)) throw new SetupError('The app is not built. Run: npm run build');
  const invocation = (await import(pathToFileURL(parser).href)).parseArguments(argv, process.cwd());
  if (invocation.form === 'exit') return invocation.code;

  const electron = findElectron().path;
  ensureLibraries(electron);
  requireDisplay();

  // Chromium refuses to start its sandbox as root.
  const switches = isRoot ? ['--no-sandbox'] : [];
  if (invocation.debuggingPort !== undefined) switches.push(`--remote-debugging-port=${invocation.debuggingPort}`);
  // The arguments travel in the environment, where Chromium cannot mistake them for its own switches.
  const env = { ...process.env, VIEWFINDER_ARGV: JSON.stringify(argv), ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [...switches, root], { env, stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  const [code] = await once(child, 'exit');
  return code ?? 2;
}

export function requireDisplay() {
  if (hasDisplay) return;
  throw new SetupError(
    'There is no display to open a window on. Run this in a desktop session, forward one with `ssh -X`, ' +
      'or use a virtual one: xvfb-run -a npm start',
  );
}

// Starts Electron on the built app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { findElectron } from './runtime.js';
import { ensureLibraries, hasDisplay, isPackaged, isRoot, SetupError } from './system.js';

export const root = join(import.meta.dirname, '..');

/** The app starts its own lines on stderr with this. */
const OWN_LINE = '\x1e';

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

  // Chromium refuses to start its sandbox as root.
  const switches = isRoot ? ['--no-sandbox'] : [];
  // The arguments travel in the environment, where Chromium cannot mistake them for its own switches.
  const env = { ...process.env, VIEWFINDER_ARGV: JSON.stringify(argv), ELECTRON_RUN_AS_NODE: undefined };
  if (invocation.form === 'check') return check(electron, switches, env);

  requireDisplay();
  if (invocation.debuggingPort !== undefined) switches.push(`--remote-debugging-port=${invocation.debuggingPort}`);
  return (await exitOf(spawn(electron, [...switches, root], { env, stdio: 'inherit' }))) ?? 2;
}

/**
 * Runs `check` with no display, in a folder that is removed afterwards, and keeps Chromium's chatter off stderr.
 * @param {string} electron
 * @param {string[]} switches
 * @param {NodeJS.ProcessEnv} env
 */
async function check(electron, switches, env) {
  const scratch = mkdtempSync(join(tmpdir(), 'viewfinder-'));
  const headless = process.platform === 'linux' ? ['--ozone-platform=headless', '--disable-gpu'] : [];
  const child = spawn(electron, [...switches, ...headless, ...(isPackaged ? [] : [root])], {
    env: { ...env, VIEWFINDER_SCRATCH: scratch },
    stdio: ['pipe', 'inherit', 'pipe'],
    // In a group of its own, Ctrl-C reaches it through us, and does not kill its helpers under it.
    detached: process.platform !== 'win32',
  });
  /** @type {string[]} */
  let chatter = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    if (line.startsWith(OWN_LINE)) console.error(line.slice(1));
    else chatter = [...chatter.slice(-9), line];
  });
  const code = await exitOf(child);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  if (code === null) throw new SetupError(`Electron stopped unexpectedly:\n${chatter.join('\n')}`);
  return code;
}

/**
 * Passes signals on to a child until it has gone.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number | null>} null when a signal ended it
 */
async function exitOf(child) {
  /** @type {number | null} */
  let interrupted = null;
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => {
      interrupted = 128 + constants.signals[signal];
      child.kill(signal);
    });
  }
  const [code] = await once(child, 'close');
  return code ?? interrupted;
}

export function requireDisplay() {
  if (hasDisplay) return;
  throw new SetupError(
    'There is no display to open a window on. Run this in a desktop session, forward one with `ssh -X`, ' +
      'or use a virtual one: xvfb-run -a npm start',
  );
}

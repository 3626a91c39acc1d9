// The environment and the executable that a stdio server is started with.
import { spawn } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import type { Launch, StdioTarget } from '../../shared/servers';
import { ConnectionError } from './failure';

const LOGIN_SHELL_DEADLINE_MS = 5000;
/** Variables that describe Viewfinder's own process, and would mislead another. */
const OWN_VARIABLE =
  /^(ELECTRON_|VIEWFINDER_|CHROME_DESKTOP$|NODE_ENV_ELECTRON|npm_(package|lifecycle)_|npm_config_local_prefix$)/;

let searchPath: Promise<string> | undefined;

export function inheritedEnv(): Record<string, string> {
  const kept = Object.entries(process.env).filter(([name]) => !OWN_VARIABLE.test(name) && !/^path$/i.test(name));
  return Object.fromEntries(kept) as Record<string, string>;
}

/**
 * The login shell's PATH, which an app started from the desktop lacks. Folders that only our own PATH has come
 * first: they are what a terminal added, such as an active virtual environment.
 */
export function commandPath(): Promise<string> {
  searchPath ??= loginPath().then((login) => {
    const own = (process.env.PATH ?? '').split(delimiter).filter((folder) => !login.includes(folder));
    return [...new Set([...own, ...login])].filter(Boolean).join(delimiter);
  });
  return searchPath;
}

function loginPath(): Promise<string[]> {
  if (process.platform === 'win32') return Promise.resolve([]);
  return new Promise((settle) => {
    // Detached, because an interactive shell would otherwise take over our terminal.
    const shell = spawn(process.env.SHELL ?? userInfo().shell ?? '/bin/sh', ['-ilc', 'echo; /usr/bin/env'], {
      env: { ...inheritedEnv(), PATH: process.env.PATH },
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    const deadline = setTimeout(() => {
      shell.kill('SIGKILL');
      settle([]);
    }, LOGIN_SHELL_DEADLINE_MS);
    const finish = (folders: string[]): void => {
      clearTimeout(deadline);
      settle(folders);
    };
    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      const path = /^PATH=(.*)\n/m.exec((output += text))?.[1];
      if (path !== undefined) finish(path.split(delimiter));
    });
    shell.on('error', () => finish([])).on('close', () => finish([]));
  });
}

/** Commands run without a shell, so `~` is expanded here. */
export function expandHome(word: string): string {
  return word.replace(/^~(?=$|[\\/])/, () => homedir());
}

export async function prepareLaunch(target: StdioTarget): Promise<Launch & { args: string[] }> {
  const cwd = resolve(expandHome(target.cwd ?? '.'));
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    throw new ConnectionError({ title: 'The working folder does not exist', detail: cwd });
  }
  const command = expandHome(target.command);
  // Our own runtime is not looked up, and needs nothing from a shell.
  const path = command === process.execPath ? (process.env.PATH ?? '') : await commandPath();
  const env = { ...inheritedEnv(), PATH: path, ...target.env };

  const file = /[\\/]/.test(command) ? resolve(cwd, command) : undefined;
  const executable = await which(file ?? command, { path: env.PATH, nothrow: true });
  if (executable) return { executable, args: target.verbatim ? target.args : target.args.map(expandHome), cwd, env };

  if (existsSync(file ?? resolve(cwd, command))) {
    throw new ConnectionError({
      title: `${target.command} cannot be run as a command`,
      detail: file ?? resolve(cwd, command),
      hint: 'Put its interpreter in front, as in "node server.js", or make it executable and give its path.',
    });
  }
  throw new ConnectionError({
    title: `Command not found: ${target.command}`,
    detail: file ? `There is no file ${file}` : `Looked in:\n${env.PATH.split(delimiter).join('\n')}`,
    hint: 'Check the spelling, install it, or give its full path.',
  });
}

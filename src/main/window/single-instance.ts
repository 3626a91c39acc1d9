// Two instances cannot share one home, so a second hands its command line to the first.
// It goes in a file: Electron's own way is limited to 32 KiB, and drops the last byte of some objects. The first
// instance then seems not to answer, and is killed.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { at } from '../../shared/json';
import type { WindowInvocation } from '../cli/arguments';

const noteOf = (pid: unknown): string => join(app.getPath('userData'), `launch-${Number(pid)}.json`);

/** @returns false when another instance has been handed the invocation */
export function claimHome(invocation: WindowInvocation): boolean {
  const note = noteOf(process.pid);
  mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
  writeFileSync(note, JSON.stringify(invocation), { mode: 0o600 });
  const isFirst = app.requestSingleInstanceLock({ pid: String(process.pid) });
  if (isFirst) rmSync(note);
  return isFirst;
}

export function onSecondLaunch(take: (invocation: WindowInvocation) => void): void {
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const note = noteOf(at(data, 'pid'));
    if (!existsSync(note)) return take({ form: 'window' });
    const invocation = JSON.parse(readFileSync(note, 'utf8')) as WindowInvocation;
    rmSync(note);
    take(invocation);
  });
}

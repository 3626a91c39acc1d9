import { existsSync, mkdtempSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { app } from 'electron';

enableCompileCache();
const { parseArguments } = await import('./cli/arguments');

// The launcher passes the arguments in the environment. Started any other way, they are among Chromium's.
const { VIEWFINDER_ARGV, VIEWFINDER_HOME, VIEWFINDER_SCRATCH } = process.env;
const ownArguments = (): string[] =>
  process.argv.slice(
    process.defaultApp ? process.argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) + 1 : 1,
  );
const invocation = parseArguments(
  VIEWFINDER_ARGV ? (JSON.parse(VIEWFINDER_ARGV) as string[]) : ownArguments(),
  process.cwd(),
);

// `check` leaves the window's data alone.
if (invocation.form === 'check')
  app.setPath('userData', VIEWFINDER_SCRATCH ?? mkdtempSync(resolve(tmpdir(), 'viewfinder-')));
else if (VIEWFINDER_HOME) app.setPath('userData', resolve(VIEWFINDER_HOME));
// A View's policy is the subject under test, so Electron's advice about it would only be noise in the log.
process.env.ELECTRON_DISABLE_SECURITY_WARNINGS = '1';

// A View's relative URLs point at its own origin, which no name server should be asked about.
const resolverRules = [app.commandLine.getSwitchValue('host-resolver-rules'), 'MAP *.invalid ~NOTFOUND'];
app.commandLine.appendSwitch('host-resolver-rules', resolverRules.filter(Boolean).join(', '));

// Under a long flood V8 would grow its young generation to many times what is alive in it.
setFlagsFromString('--semi-space-growth-factor=1');

// The conda-forge runtime has no GL library. Its GPU process would keep failing, and can leave a window unpainted.
if (process.platform === 'linux' && !existsSync(resolve(process.execPath, '../libGLESv2.so'))) {
  app.commandLine.appendSwitch('disable-gpu');
  app.commandLine.appendSwitch('disable-software-rasterizer');
}

if (invocation.form === 'exit') app.exit(invocation.code);
else if (invocation.form === 'check') void (await import('./cli/check')).runCheck(invocation);
else void (await import('./window/run')).runWindow(invocation);
flushCompileCache();
